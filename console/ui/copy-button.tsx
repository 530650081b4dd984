import copy from 'clipboard-copy';
import { Check, Copy, type LucideIcon, X } from 'lucide-preact';
import { useEffect, useState } from 'preact/hooks';
import { Button } from './button.js';

const FEEDBACK_MILLIS = 1500;

interface CopyButtonProps {
  readonly text: () => string;
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly isIconOnly?: boolean;
}

export function CopyButton({ text, label, icon = Copy, isIconOnly }: CopyButtonProps) {
  const [feedback, setFeedback] = useState<{ icon: LucideIcon; words: string }>();
  useEffect(() => {
    const timer = feedback && setTimeout(() => setFeedback(undefined), FEEDBACK_MILLIS);
    return () => clearTimeout(timer);
  }, [feedback]);
  const copyText = () =>
    copy(text()).then(
      () => setFeedback({ icon: Check, words: 'Copied' }),
      () => setFeedback({ icon: X, words: 'The browser did not allow copying' }),
    );
  return (
    <>
      <Button icon={feedback?.icon ?? icon} tone="quiet" title={label} onClick={copyText}>
        {!isIconOnly && label}
      </Button>
      <span class="visually-hidden" role="status">
        {feedback?.words}
      </span>
    </>
  );
}
