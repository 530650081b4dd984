import { useState } from 'preact/hooks';
import { messageOf } from '../../src/base/errors.js';

/** A change that the user asks of the server, and why it last failed. */
export function useAction(act: () => Promise<void>): { start: () => void; error?: string } {
  const [error, setError] = useState<string>();
  const start = () => {
    setError(undefined);
    act().catch((failure) => setError(messageOf(failure)));
  };
  return { start, error };
}
