import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/base/errors.js';
import { Button } from './button.js';
import { ErrorNotice } from './notices.js';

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
  const [error, setError] = useState<string>();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  const confirm = () => onConfirm().then(close, (failure) => setError(messageOf(failure)));
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <div class="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
        <ErrorNotice>{error}</ErrorNotice>
        <div class="row end">
          <Button takesFocus onClick={close}>
            Keep it
          </Button>
          <Button tone="danger" onClick={confirm}>
            {action}
          </Button>
        </div>
      </div>
    </dialog>
  );
}
