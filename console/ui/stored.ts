import { effect, type Signal, signal } from '@preact/signals';

/** A signal that outlives the page. `toKeep` chooses what of its value is written down. */
export function storedSignal<T>(name: string, initial: T, toKeep: (value: T) => T = (value) => value): Signal<T> {
  const key = `mini-druid.${name}`;
  const stored = signal<T>(ifStorageWorks(() => JSON.parse(localStorage.getItem(key) ?? 'null')) ?? initial);
  effect(() => {
    const text = JSON.stringify(toKeep(stored.value));
    ifStorageWorks(() => localStorage.setItem(key, text));
  });
  return stored;
}

/** A browser's storage may be full or turned off. The console then only forgets. */
function ifStorageWorks<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
