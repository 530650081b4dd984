/** What many function definitions share. */
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';
import type { ColumnType, Long, Value } from '../../base/types.js';
import type { Range } from '../../segment/vector.js';
import { type Argument, constantOf, type Implementation, MANY } from '../definition.js';

export const INT_RANGE: Range = { min: -(2 ** 31), max: 2 ** 31 - 1 };
/** The result of counting or finding characters or elements: spread it into an implementation. */
export const COUNT = { type: 'LONG', range: { min: 0, max: INT_RANGE.max } } as const;

/** A public function's name and arity, read from its usage: `f(a, b[, c])` takes 2 or 3, and `f(a, ...)` 1 or more. */
export function documented(usage: string, summary: string) {
  const [name, parameters] = usage.split('(');
  const countNames = (text: string) => text.match(/\w+/g)?.length ?? 0;
  const most = parameters.includes('...') ? MANY : countNames(parameters);
  return { name, arity: [countNames(parameters.split('[')[0]), most], doc: { usage, summary } } as const;
}

/** Druid finds a wrong type when it meets a value of that type, so a column of nulls is no mistake. */
export function failing(name: string, problemWith: (firstValue: string) => string): Implementation {
  const run = (value: Value) => {
    throw invalidInput(name, problemWith(show(value)));
  };
  return { type: 'DOUBLE', run };
}

export function alwaysNull(type: ColumnType): Implementation {
  return { type, run: () => null };
}

/** A position or a length, as Druid reads one: null is 0, and only the low 32 bits count. */
export function toInt(value: Long | null): number {
  return typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : (value ?? 0) | 0;
}

export function constantText(argument: Argument, role: string): string {
  const text = constantOf(argument, role);
  if (typeof text === 'string') return text;
  throw invalidInput('', `the ${role} must be a string in single quotes, not ${show(text)}`);
}

/** The same for an argument that may be null or left out. */
export function optionalText(argument: Argument | undefined, role: string): string | null {
  return argument === undefined || argument.constant === null ? null : constantText(argument, role);
}

/**
 * For arguments that are costly to prepare and rarely change between rows, such as a pattern or a period: `prepare`
 * runs again only when they differ from those of the row before.
 */
export function rememberLast<Settings extends Value[], Prepared>(prepare: (...settings: Settings) => Prepared) {
  let last: { settings: Settings; prepared: Prepared } | undefined;
  return (...settings: Settings): Prepared => {
    let same = 0;
    while (same < settings.length && last?.settings[same] === settings[same]) same++;
    if (!last || same < settings.length) last = { settings, prepared: prepare(...settings) };
    return last.prepared;
  };
}
