/** The options of an instance: their meaning, their checks and their defaults. */
import { statSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { invalidInput, suggest } from '../base/errors.js';
import { DEFAULT_LIMITS, type Limits } from '../base/limits.js';
import { show } from '../base/schema.js';
import type { PortabilityWarning } from '../base/warnings.js';

export interface OpenOptions {
  /** The folder that keeps the data, which is created if need be. Without one, the data lives in memory. */
  dataDir?: string;
  /** The most threads that one query or task uses, the calling one included. By default, one per usable core. */
  threads?: number;
  /** The budget for columns and working space, in bytes or as text such as `512MB`. By default, half the memory. */
  memoryLimit?: number | string;
  /** Turns every portability warning into an error. */
  strict?: boolean;
  /** Replaces some of the default limits. */
  limits?: Partial<Limits>;
  /** The local folder that stands in for each prefix of an object store or HDFS: `{ 's3://bucket/logs': './logs' }`. */
  inputMap?: Readonly<Record<string, string>>;
  /** Hears of each request that works here, and that a real Druid would refuse, misread or approximate. */
  onWarning?: (warning: PortabilityWarning) => void;
}

export interface Settings {
  readonly dataDir: string | undefined;
  readonly threads: number;
  readonly memoryLimitBytes: number;
  readonly strict: boolean;
  readonly limits: Limits;
  readonly inputMap: ReadonlyMap<string, string>;
  readonly onWarning: OpenOptions['onWarning'];
}

const OPTION_NAMES: (keyof OpenOptions)[] = [
  'dataDir',
  'threads',
  'memoryLimit',
  'strict',
  'limits',
  'inputMap',
  'onWarning',
];
const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i;

export function settingsOf(options: OpenOptions): Settings {
  checkOptionNames('options', options, OPTION_NAMES);
  const { dataDir, threads, memoryLimit, strict = false, limits = {}, onWarning } = options;
  if (dataDir !== undefined && (typeof dataDir !== 'string' || dataDir === '')) {
    throw invalidInput('dataDir', `expected the path of a folder but got ${show(dataDir)}`);
  }
  return {
    dataDir: dataDir === undefined ? undefined : resolve(dataDir),
    threads: threads === undefined ? availableParallelism() : positiveInteger('threads', threads),
    // The other half is left to JavaScript's heaps and the rest of the program.
    memoryLimitBytes: memoryLimit === undefined ? Math.floor(usableMemoryBytes() / 2) : bytesOfSize(memoryLimit),
    strict,
    limits: withDefaultLimits(limits),
    inputMap: checkedInputMap(options.inputMap ?? {}),
    onWarning,
  };
}

/** A misspelled option must not pass: `datadir` would quietly keep the data in memory. */
export function checkOptionNames(field: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null) {
    throw invalidInput(field, `expected an object but got ${show(options)}; its fields are ${known.join(', ')}`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw invalidInput(field, `there is no ${show(unknown)}; ${suggest(unknown, known)}`);
}

function withDefaultLimits(limits: Partial<Limits>): Limits {
  checkOptionNames('limits', limits, Object.keys(DEFAULT_LIMITS));
  const given = Object.entries(limits).filter(([, value]) => value !== undefined);
  const checked = given.map(([name, value]) => [name, positiveInteger(name, value)]);
  return { ...DEFAULT_LIMITS, ...Object.fromEntries(checked) };
}

function checkedInputMap(inputMap: Readonly<Record<string, string>>): Map<string, string> {
  const entries = Object.entries(inputMap).map(([prefix, folder]) => {
    if (!/^\w{2,}:\/\//.test(prefix)) {
      throw invalidInput('inputMap', `expected a prefix such as s3://bucket/logs but got ${show(prefix)}`);
    }
    if (typeof folder !== 'string' || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
      throw invalidInput('inputMap', `there is no folder ${show(folder)} to stand in for ${prefix}`);
    }
    return [prefix, resolve(folder)] as const;
  });
  return new Map(entries);
}

function positiveInteger(field: string, value: number): number {
  if (Number.isSafeInteger(value) && value >= 1) return value;
  throw invalidInput(field, `expected a whole number of at least 1 but got ${show(value)}`);
}

/** Units are powers of 1,024, as in Java's `-Xmx` and Docker's `--memory`. */
function bytesOfSize(size: number | string): number {
  const [, amount, unit] = SIZE.exec(String(size).trim()) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0));
  if (bytes >= 2 ** 20) return bytes;
  throw invalidInput('memoryLimit', `expected a size of at least 1MB, such as 512MB or 2GB, but got ${show(size)}`);
}

/** In a container, this is less than the machine has. */
function usableMemoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}
