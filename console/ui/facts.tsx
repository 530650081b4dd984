import type { ComponentChildren } from 'preact';

interface FactProps {
  readonly label: string;
  readonly note?: string;
  readonly children: ComponentChildren;
}

/** One figure in a `<dl class="facts">`. */
export function Fact({ label, note, children }: FactProps) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>
        {children}
        {note && <small>{note}</small>}
      </dd>
    </div>
  );
}
