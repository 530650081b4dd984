/** The state of the Query view, which lasts while other views show, and what any view can ask of it. */
import { signal } from '@preact/signals';
import { messageOf } from '../../src/base/errors.js';
import { Editor } from '../editor/editor.js';
import { navigate } from '../shell/route.js';
import { counted, formatDuration } from '../ui/format.js';
import { storedSignal } from '../ui/stored.js';
import { type Answer, execute } from './execute.js';
import { mayBeStored, remember } from './history.js';
import { type QueryRequest, requestOf } from './request.js';

export interface Success {
  readonly request: QueryRequest;
  readonly answer: Answer;
  /** From sending the request to having read the answer. */
  readonly millis: number;
}

/** `id` differs for every run. */
export type Outcome = { readonly id: number } & (Success | { readonly error: string } | { readonly isCancelled: true });
export type ResultTab = 'Table' | 'Chart' | 'Plan' | 'Response';

export const draft = storedSignal('draft', '', (text) => (mayBeStored(text) ? text : ''));
export const editor = new Editor(draft);
export const outcome = signal<Outcome | undefined>(undefined);
export const running = signal<AbortController | undefined>(undefined);
export const resultTab = signal<ResultTab>('Table');

let runCount = 0;

/** Runs the editor's text, in place of any query that is still running. */
export async function run(): Promise<void> {
  const text = draft.value;
  if (text.trim() === '') return;
  cancel();
  const id = ++runCount;
  const controller = new AbortController();
  running.value = controller;
  editor.markError();
  const result = await attempt(text, controller.signal);
  if (id !== runCount) return;
  running.value = undefined;
  outcome.value = { id, ...result };
  if ('error' in result && draft.value === text) editor.markError(result.error);
  remember({ text, time: Date.now(), outcome: summaryOf(outcome.value), hasFailed: 'error' in result });
}

/** The server stops a query whose client has left. */
export function cancel(): void {
  running.value?.abort();
}

export function openInEditor(text: string): void {
  navigate('query');
  editor.replaceAll(text);
  editor.focus();
  if (!running.value) outcome.value = undefined;
}

export function openAndRun(text: string, tab: ResultTab): void {
  openInEditor(text);
  resultTab.value = tab;
  void run();
}

export function summaryOf(outcome: Outcome): string {
  if ('error' in outcome) return 'Failed';
  if ('isCancelled' in outcome) return 'Cancelled';
  const { answer, millis } = outcome;
  if ('taskId' in answer) return 'Submitted as a task';
  return `${answer.isCut ? 'First ' : ''}${counted(answer.table.rows.length, 'row')} in ${formatDuration(millis)}`;
}

async function attempt(text: string, signal: AbortSignal) {
  try {
    const request = requestOf(text);
    const startedAt = performance.now();
    const answer = await execute(request, signal);
    return { request, answer, millis: performance.now() - startedAt };
  } catch (error) {
    return signal.aborted ? { isCancelled: true as const } : { error: messageOf(error) };
  }
}
