import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/base/errors.js';
import { poll } from '../api/poll.js';

export interface Remote<T> {
  /** The latest that came, which may be for an earlier key. */
  readonly value?: T;
  readonly error?: string;
  /** Whether the first answer for the present key is still to come. */
  readonly isLoading: boolean;
}

interface Repeat<T> {
  readonly pauseMillis: number;
  readonly until?: (value: T) => boolean;
}

/** Something from the server. It is read again when `key` changes, and with `repeat` also as time passes. */
export function useRemote<T>(
  key: unknown,
  read: (signal: AbortSignal, previous?: T) => Promise<T>,
  repeat?: Repeat<T>,
): Remote<T> {
  const [state, setState] = useState<{ key: unknown; value?: T; error?: string }>();
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let value: T | undefined;
    const step = async () => {
      try {
        value = await read(signal, value);
        if (!signal.aborted) setState({ key, value });
        return repeat !== undefined && !repeat.until?.(value);
      } catch (error) {
        if (!signal.aborted) setState((before) => ({ key, value: before?.value, error: messageOf(error) }));
        return repeat !== undefined;
      }
    };
    void poll(step, repeat?.pauseMillis ?? 0, signal);
    return () => controller.abort();
  }, [key]);
  return { value: state?.value, error: state?.error, isLoading: state === undefined || state.key !== key };
}
