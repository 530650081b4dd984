/** Checks requests against valibot schemas as Druid binds JSON: scalars coerce, and unknown fields are ignored. */
import * as v from 'valibot';
import { formatDouble, parseDouble } from './double.js';
import { DruidError, FieldError, invalidInput, nearestName, notSupported, suggest } from './errors.js';
import { isJsonLong, isJsonObject, type Json, stringifyJson, WholeDouble } from './json.js';
import { doubleToLong, parseLong } from './long.js';
import { type ColumnType, type Long, parseColumnType } from './types.js';
import type { Warn } from './warnings.js';

/** Valibot passes no context to a schema, and parsing is synchronous, so the state of the current parse lives here. */
let current: { warn: Warn; depth: number } | undefined;

export const MAX_REQUEST_DEPTH = 200;
const LONGEST_VALUE_SHOWN = 80;

/** Throws an error that names the field and the value. `root` names the whole input, such as `query`. */
export function parseRequest<S extends v.GenericSchema>(schema: S, input: unknown, root: string, warn: Warn) {
  const outer = current;
  current = { warn, depth: 0 };
  try {
    const result = v.safeParse(schema, input, { abortEarly: true });
    if (result.success) return result.output;
    const [issue] = result.issues;
    const path = pathOf(issue);
    if (path === '' && issue.input instanceof FieldError) throw issue.input;
    throw invalidInput(path || root, describeIssue(issue));
  } finally {
    current = outer;
  }
}

/** Raises a portability warning from inside a schema. */
export const warnWhileParsing: Warn = (code, message) => current?.warn(code, message);

function pathOf(issue: v.BaseIssue<unknown>): string {
  const steps = (issue.path ?? []).map(({ key }) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return steps.join('').replace(/^\./, '');
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.input === undefined || issue.input === null) return 'this field is required';
  if (issue.type === 'array') return `expected a list but got ${show(issue.input)}`;
  if (issue.type === 'object') return `expected an object but got ${show(issue.input)}`;
  return issue.message;
}

/** A value as an error message quotes it. */
export function show(value: unknown): string {
  const json = stringifyJson(value);
  return json.length > LONGEST_VALUE_SHOWN ? `${json.slice(0, LONGEST_VALUE_SHOWN)}...` : json;
}

/** A pipe step that converts a value. A mistake that `convert` throws is reported at this field. */
export function converted<Input, Output>(convert: (input: Input) => Output) {
  return v.rawTransform<Input, Output>(({ dataset, addIssue, NEVER }) => {
    try {
      return convert(dataset.value);
    } catch (error) {
      if (!(error instanceof DruidError) || error.code !== 'invalidInput') throw error;
      addIssue(error instanceof FieldError ? { message: error.message, input: error } : { message: error.message });
      return NEVER;
    }
  });
}

/** A schema that takes any spelling that `read` understands. `Input` is the spelling shown to TypeScript users. */
function scalar<Input, Output>(expected: string, read: (input: unknown) => Output | null | undefined) {
  return v.pipe(
    v.custom<Input>(() => true),
    converted((input: Input) => {
      const output = read(input);
      if (output === null || output === undefined)
        throw invalidInput('', `expected ${expected} but got ${show(input)}`);
      return output;
    }),
  );
}

function readText(input: unknown): string | undefined {
  if (typeof input === 'string') return input;
  if (isJsonLong(input) || typeof input === 'boolean') return String(input);
  const number = readDouble(input);
  return number === null ? undefined : formatDouble(number);
}

function readDouble(input: unknown): number | null {
  if (typeof input === 'number' || typeof input === 'bigint') return Number(input);
  if (typeof input === 'string') return parseDouble(input.trim());
  return input instanceof WholeDouble ? input.value : null;
}

function readLong(input: unknown): Long | null {
  if (typeof input === 'bigint' || typeof input === 'string') return parseLong(String(input).trim());
  const number = readDouble(input);
  return number === null ? null : doubleToLong(number);
}

function readFlag(input: unknown): boolean | undefined {
  if (isJsonLong(input)) return input !== 0;
  const word = readText(input)?.toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}

export const text = scalar<string, string>('a string', readText);
/** Text that users often give as a number or a boolean, such as a filter's value. */
export const textOrScalar = scalar<string | number | bigint | boolean, string>('a string', readText);
export const flag = scalar<boolean, boolean>('true or false', readFlag);
export const double = scalar<number, number>('a number', readDouble);
export const long = scalar<number | bigint, Long>('a whole number', readLong);
export const json = v.pipe(
  v.unknown(),
  v.transform((input) => (input ?? null) as Json),
);

export function integer(least = Number.NEGATIVE_INFINITY) {
  const expected = Number.isFinite(least) ? `a whole number of at least ${least}` : 'a whole number';
  return scalar<number, number>(expected, (input) => {
    const value = readLong(input);
    return value !== null && value >= least ? Number(value) : null;
  });
}

export const columnType = scalar<string, ColumnType>('a type such as STRING, LONG or ARRAY<DOUBLE>', (input) =>
  typeof input === 'string' ? parseColumnType(input) : undefined,
);

/** One of `words`, in any case. */
export function oneOf<const Word extends string>(words: readonly Word[]) {
  return scalar<Word, Word>(`one of ${words.join(', ')}`, (input) =>
    words.find((word) => typeof input === 'string' && word.toLowerCase() === input.toLowerCase()),
  );
}

/** An object of any keys. Unlike valibot's record, it keeps `__proto__` and `constructor`. */
export function mapOf<S extends v.GenericSchema>(value: S) {
  return v.pipe(
    v.custom<Record<string, v.InferInput<S>>>(
      isJsonObject,
      (issue) => `expected an object but got ${show(issue.input)}`,
    ),
    v.transform((input) => new Map(Object.entries(input))),
    v.map(v.string(), value),
  );
}

/** An object with these fields. Others are ignored, with a warning when one looks like a misspelling. */
export function object<const Entries extends v.ObjectEntries>(
  entries: Entries,
): v.LazySchema<v.ObjectSchema<Entries, undefined>> {
  const schema = v.object(entries);
  const known = Object.keys(entries);
  return v.lazy((input) => {
    if (!isJsonObject(input)) return refuse(`expected an object but got ${show(input)}`) as unknown as typeof schema;
    for (const key in input) {
      if (key === 'type' || Object.hasOwn(entries, key)) continue;
      const meant = nearestName(key, known);
      if (meant === undefined || meant in input) continue;
      warnWhileParsing('misspelled-field', `The field "${key}" is ignored; did you mean "${meant}"?`);
    }
    return schema;
  });
}

function refuse(problem: string) {
  return v.never(problem);
}

type Variants = Record<string, v.GenericSchema>;
type Tagged<Key extends string, Tag, Default> = Tag extends Default ? { [K in Key]?: Tag } : { [K in Key]: Tag };
type InputOf<Key extends string, V extends Variants, Default> = {
  [Tag in keyof V]: Tagged<Key, Tag, Default> & v.InferInput<V[Tag]>;
}[keyof V];

/** What a user writes for one of `V`, for a recursive type that cannot be inferred whole. */
export type VariantInput<V extends Variants> = InputOf<'type', V, never>;

/** One variant for `byType`: its entry in the reference, its fields, and what they lower to. */
export function variant<const Entries extends v.ObjectEntries, Output>(
  description: string,
  entries: Entries,
  lower: (fields: v.InferOutput<v.ObjectSchema<Entries, undefined>>) => Output,
): v.SchemaWithPipe<
  readonly [
    v.LazySchema<v.ObjectSchema<Entries, undefined>>,
    v.RawTransformAction<v.InferOutput<v.ObjectSchema<Entries, undefined>>, Output>,
    v.DescriptionAction<Output, string>,
  ]
> {
  return v.pipe(object(entries), converted(lower), v.description(description));
}

export interface VariantOptions<Key extends string, Default> {
  /** What a message calls one of these, such as `filter`. */
  noun: string;
  key?: Key;
  /** The variant that a missing key stands for. */
  defaultType?: Default;
  /** The name under which Druid itself writes the default variant, as in its request log. */
  legacyType?: string;
  /** Variants that Druid has and mini-druid lacks. */
  unsupported?: readonly string[];
  /** Whether Druid has a `javascript` variant, which it refuses by default. */
  hasJavaScript?: boolean;
}

/** The options that each set of variants was declared with, for the generated reference. */
export const OPTIONS_OF_VARIANTS = new WeakMap<Variants, VariantOptions<string, unknown>>();

/** Druid's polymorphic objects: the field `type` (or `key`) chooses among `variants`. */
export function byType<V extends Variants, Key extends string = 'type', Default extends keyof V = never>(
  options: VariantOptions<Key, Default>,
  variants: V,
): v.GenericSchema<InputOf<Key, V, Default>, v.InferOutput<V[keyof V]>> {
  const { noun, key = 'type', defaultType, legacyType, unsupported = [], hasJavaScript } = options;
  OPTIONS_OF_VARIANTS.set(variants, options);
  const choose = (input: unknown): v.GenericSchema => {
    if (!isJsonObject(input)) return refuse(`expected an object but got ${show(input)}`);
    const tag = input[key] === legacyType ? defaultType : (input[key] ?? defaultType);
    if (typeof tag === 'string' && Object.hasOwn(variants, tag)) return variants[tag];
    if (typeof tag === 'string' && unsupported.includes(tag)) throw notSupported(`The ${noun} "${tag}"`);
    if (tag === 'javascript' && hasJavaScript) return refuse('JavaScript is disabled; use an expression instead');
    const problem = tag === undefined ? `this needs a "${key}"` : `there is no ${noun} ${show(tag)}`;
    return refuse(`${problem}; ${suggest(typeof tag === 'string' ? tag : '', Object.keys(variants))}`);
  };
  return v.pipe(v.unknown(), nest(1), v.lazy(choose), nest(-1)) as v.GenericSchema as v.GenericSchema<never, never>;
}

/** Counts how deep the parse is, so that a request cannot overflow the stack here or in the engine. */
function nest(step: 1 | -1) {
  const problem = `the request is nested more than ${MAX_REQUEST_DEPTH} deep`;
  return v.check<unknown, string>(() => {
    if (current) current.depth += step;
    return (current?.depth ?? 0) <= MAX_REQUEST_DEPTH;
  }, problem);
}

/** A field with a short form, such as a bare string, beside its full form. */
export function shortOrFull<Short extends v.GenericSchema, Full extends v.GenericSchema>(short: Short, full: Full) {
  return v.lazy((input): Short | Full => (isJsonObject(input) ? full : short));
}

type DeepReadonly<T> = T extends object ? { readonly [Key in keyof T]: DeepReadonly<T[Key]> } : T;

/** The public type of a request. It is read-only, so that a part of one may be declared `as const`. */
export type PublicType<S extends v.GenericSchema> = DeepReadonly<v.InferInput<S>>;

/** A list, or one item that stands for a list of one. */
export function oneOrMany<S extends v.GenericSchema>(item: S) {
  const many = v.array(item);
  const one = v.pipe(
    item,
    v.transform((only): v.InferOutput<S>[] => [only]),
  );
  return v.lazy((input) => (Array.isArray(input) ? many : one));
}
