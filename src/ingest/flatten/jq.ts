/** jq programs. A plain path is followed directly. jq itself, as WebAssembly, runs any other on a batch of records. */
import { invalidInput, messageOf } from '../../base/errors.js';
import { type Json, stringifyJson } from '../../base/json.js';
import { parseJson } from '../../base/parse-json.js';
import { show } from '../../base/schema.js';
import { isTimeout, withinMillis } from '../../base/time-limit.js';
import { type Format, flatteningOf } from '../spec/spec.js';
import loadJq from './load-jq.cjs';
import { type BatchExtractor, eachRecord, extractorOf, type Step } from './steps.js';

const STEP = /\.([A-Za-z_]\w*)|\."([^"\\]*)"|\.?\["([^"\\]*)"\]|\.?\[(-?\d+)\]/gy;
const MILLIS_PER_BATCH = 2000;
const MILLIS_PER_CHARACTER = 0.001;

/** The library loads a file from its own folder, so it is not part of a worker's script. */
export function needsJqLibrary(format: Format): boolean {
  return flatteningOf(format)?.fields.some((field) => field.type === 'jq' && !stepsOf(field.expr)) ?? false;
}

/** A field is the program's first result, or null if it has none. */
export async function compileJq(program: string): Promise<BatchExtractor> {
  const steps = stepsOf(program);
  if (steps) return eachRecord(extractorOf(steps));
  const jq = await loadJq();
  // For each record this writes one line: a list of the result, or the text of an error.
  const guarded = `try [limit(1; ${program}\n)] catch tostring`;
  const run = (input: string) => {
    const { exitCode } = process;
    try {
      const millis = MILLIS_PER_BATCH + input.length * MILLIS_PER_CHARACTER;
      return withinMillis(millis, () => jq.raw(input, guarded, ['--compact-output']));
    } catch (error) {
      if (isTimeout(error)) throw error;
      throw invalidInput('', `jq cannot run ${show(program)}: ${/error: (.*)/.exec(messageOf(error))?.[1] ?? error}`);
    } finally {
      // The library sets it as jq itself would.
      process.exitCode = exitCode;
    }
  };
  run('null');
  return (records) => {
    const lines = run(records.map(stringifyJson).join('\n'))?.trimEnd().split('\n') ?? [];
    if (lines.length !== records.length) throw invalidInput('', `${show(program)} halts, or reads other records`);
    return lines
      .map((line) => parseJson(line))
      .map((result): Json | Error => (Array.isArray(result) ? (result[0] ?? null) : new Error(String(result))));
  };
}

/** Absent unless the whole program is a path such as `.items[0]."unit price"`. */
function stepsOf(program: string): Step[] | undefined {
  const path = program.trim();
  const matches = [...path.matchAll(STEP)];
  if (!path.startsWith('.') || matches.map(([whole]) => whole).join('') !== path) return undefined;
  return matches.map(([, name, quoted, bracketed, index]) => name ?? quoted ?? bracketed ?? Number(index));
}
