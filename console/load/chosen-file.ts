/** The state of the Load view, which lasts while other views show. */
import { computed, signal } from '@preact/signals';
import { messageOf } from '../../src/base/errors.js';
import { refreshCatalog } from '../api/catalog.js';
import { pause } from '../api/poll.js';
import { type Loaded, type LoadOptions, loadFile, type Preview, previewFile } from '../api/uploads.js';
import { navigate } from '../shell/route.js';

type LoadState = { readonly isLoading?: true; readonly error?: string; readonly loaded?: Loaded };

const TYPING_PAUSE_MILLIS = 300;
/** Giving one of each pair takes away the other. */
const RIVALS = [
  ['append', 'replace'],
  ['timeColumn', 'noTime'],
];

/** `id` differs each time that a file is chosen. */
export const chosen = signal<{ readonly file: File; readonly id: number } | undefined>(undefined);
export const options = signal<LoadOptions>({});
export const loadState = signal<LoadState>({});
/** What the server calls the datasource when it is given no name. */
export const defaultName = signal<string | undefined>(undefined);
export const dataSourceName = computed(() => options.value.name ?? defaultName.value);

let choiceCount = 0;

/** Without a file, the view goes back to asking for one. */
export function chooseFile(file?: File): void {
  chosen.value = file && { file, id: ++choiceCount };
  options.value = {};
  defaultName.value = undefined;
  loadState.value = {};
  navigate('load');
}

/** An empty value leaves the choice to the server. */
export function setOption(name: string, value: string): void {
  const dropped = RIVALS.find((pair) => pair.includes(name)) ?? [name];
  // Agreeing to change one datasource is not agreeing to change another.
  const outdated = name === 'name' ? [name, 'append', 'replace'] : dropped;
  const kept = Object.entries(options.value).filter(([other]) => !outdated.includes(other));
  options.value = Object.fromEntries(value === '' ? kept : [...kept, [name, value]]);
  loadState.value = {};
}

export async function previewChosenFile(file: File, given: LoadOptions, signal: AbortSignal): Promise<Preview> {
  // The name changes with each key, and each preview sends the whole file.
  if ('name' in given) await pause(TYPING_PAUSE_MILLIS);
  const preview = await previewFile(file, given, signal);
  if (!('name' in given) && chosen.value?.file === file) defaultName.value = preview.dataSource;
  return preview;
}

export async function loadChosenFile(): Promise<void> {
  const choice = chosen.value;
  const name = dataSourceName.value;
  if (!choice || name === undefined || loadState.value.isLoading) return;
  loadState.value = { isLoading: true };
  const state = await loadFile(choice.file, { ...options.value, name }).then(
    (loaded) => ({ loaded }),
    (error) => ({ error: messageOf(error) }),
  );
  await refreshCatalog();
  if (chosen.value === choice) loadState.value = state;
}
