/** Errors, warnings, and what stands where there is nothing to show. */
import { CircleAlert, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import type { PortabilityWarning } from '../../src/base/warnings.js';

export function ErrorNotice({ children }: { children: ComponentChildren }) {
  if (!children) return null;
  return (
    <div class="notice error" role="alert">
      <CircleAlert />
      <p>{children}</p>
    </div>
  );
}

export function WarningNotice({ children }: { children: ComponentChildren }) {
  return (
    <div class="notice warning" role="note">
      <TriangleAlert />
      <p>{children}</p>
    </div>
  );
}

export function PortabilityWarnings({ warnings }: { warnings: readonly PortabilityWarning[] }) {
  return (
    <>
      {warnings.map(({ code, message }) => (
        <WarningNotice key={message}>
          <strong>Portability warning:</strong> {message} <span class="badge">{code}</span>
        </WarningNotice>
      ))}
    </>
  );
}

interface EmptyProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon class="empty-icon" />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** It fades in late, so that a quick answer causes no flicker. */
export function Waiting({ children }: { children: ComponentChildren }) {
  return (
    <div class="waiting" role="status">
      <LoaderCircle class="spinning" />
      {children}
    </div>
  );
}
