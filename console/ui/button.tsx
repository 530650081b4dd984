import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';

interface ButtonProps {
  readonly icon?: LucideIcon;
  readonly tone?: 'primary' | 'danger' | 'quiet';
  /** The tooltip. It also names a button that has only an icon. */
  readonly title?: string;
  readonly disabled?: boolean;
  /** For a button that stays on or off. */
  readonly pressed?: boolean;
  /** When its dialog opens. */
  readonly takesFocus?: boolean;
  readonly onClick: () => void;
  readonly children?: ComponentChildren;
}

export function Button({ icon: Icon, tone, title, disabled, pressed, takesFocus, onClick, children }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${tone ?? ''} ${children ? '' : 'icon-only'}`}
      title={title}
      aria-label={children ? undefined : title}
      aria-pressed={pressed}
      disabled={disabled}
      autofocus={takesFocus}
      onClick={() => onClick()}
    >
      {Icon && <Icon />}
      {children && <span class="button-label">{children}</span>}
    </button>
  );
}
