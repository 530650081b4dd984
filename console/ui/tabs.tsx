import type { TargetedKeyboardEvent } from 'preact';

interface TabsProps<Name extends string> {
  readonly label: string;
  readonly names: readonly Name[];
  readonly selected: Name;
  readonly onSelect: (name: Name) => void;
}

const STEPS = new Map([
  ['ArrowLeft', -1],
  ['ArrowRight', 1],
]);

export function Tabs<Name extends string>({ label, names, selected, onSelect }: TabsProps<Name>) {
  const move = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>) => {
    const step = STEPS.get(key);
    if (step === undefined) return;
    const index = (names.indexOf(selected) + step + names.length) % names.length;
    onSelect(names[index]);
    currentTarget.querySelectorAll('button')[index].focus();
  };
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          aria-selected={name === selected}
          tabIndex={name === selected ? 0 : -1}
          onClick={() => onSelect(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}
