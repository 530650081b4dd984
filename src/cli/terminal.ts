/** What the CLI tells the user. Notes go to standard error, so that standard output holds only the result. */
import type { PortabilityWarning } from '../base/warnings.js';
import { formatCount } from '../database/describe-load.js';
import type { IngestProgress } from '../ingest/report.js';
import { printable } from '../server/json-text.js';

const CLEAR_LINE = '\r\x1b[K';
const BAR_WIDTH = 24;
/** A quick load shows no bar at all. */
const MILLIS_BEFORE_BAR = 500;
const MILLIS_BETWEEN_DRAWS = 100;
const MOST_WARNINGS_REMEMBERED = 10_000;

let isBarShown = false;
const notedWarnings = new Set<string>();

export function say(line: string): void {
  clearBar();
  process.stdout.write(`${printable(line)}\n`);
}

export function note(line: string): void {
  clearBar();
  process.stderr.write(`${printable(line)}\n`);
}

/** Notes each warning once, however many requests raise it. */
export function noteWarning({ code, message }: PortabilityWarning): void {
  if (notedWarnings.has(message)) return;
  if (notedWarnings.size === MOST_WARNINGS_REMEMBERED) notedWarnings.clear();
  notedWarnings.add(message);
  note(`Portability warning (${code}): ${message}`);
}

/** A listener that draws a load's progress, on a terminal only. The next line of output takes its place. */
export function progressBar(): (progress: IngestProgress) => void {
  let nextDrawAt = performance.now() + MILLIS_BEFORE_BAR;
  return ({ bytesRead, totalBytes, rowsRead }) => {
    if (performance.now() < nextDrawAt || !process.stderr.isTTY) return;
    nextDrawAt = performance.now() + MILLIS_BETWEEN_DRAWS;
    const share = totalBytes > 0 ? Math.min(1, bytesRead / totalBytes) : 0;
    const bar = '#'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '.');
    process.stderr.write(`${CLEAR_LINE}[${bar}] ${Math.floor(share * 100)}%, ${formatCount(rowsRead)} rows`);
    isBarShown = true;
  };
}

function clearBar(): void {
  if (isBarShown) process.stderr.write(CLEAR_LINE);
  isBarShown = false;
}

/** Prints a result, and asks for no more of it than the reader has taken. Tells whether the reader is still there. */
export async function print(text: AsyncIterable<string> | Iterable<string>): Promise<boolean> {
  const write = (chunk: string) => new Promise((done) => process.stdout.write(chunk, done));
  for await (const chunk of text) {
    // JSON and CSV may leave control characters unescaped, which a terminal would obey.
    const writeError = await write(process.stdout.isTTY ? chunk.split('\n').map(printable).join('\n') : chunk);
    if (writeError) return false;
  }
  return true;
}
