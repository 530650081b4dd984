import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from './button.js';
import { ErrorNotice } from './notices.js';
import { useAction } from './use-action.js';

interface ConfirmProps {
  readonly title: string;
  /** The words on the button that does it. */
  readonly action: string;
  readonly onConfirm: () => Promise<void>;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

/** Asks before something is destroyed. The focus starts on the button that keeps it. */
export function Confirm({ title, action, onConfirm, onClose, children }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const confirm = useAction(() => onConfirm().then(close));
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div class="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
        <ErrorNotice>{confirm.error}</ErrorNotice>
        <div class="row end">
          <Button takesFocus onClick={close}>
            Keep it
          </Button>
          <Button tone="danger" onClick={confirm.start}>
            {action}
          </Button>
        </div>
      </div>
    </dialog>
  );
}
