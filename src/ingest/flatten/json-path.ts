/**
 * JSONPath in Druid's dialect. A path to one value is followed directly. For any other, the library finds the places
 * that match, and their values are then taken from the record itself, so that they stay exact.
 */
import type * as JsonPathly from 'jsonpathly';
import { sumOf } from '../../base/collections.js';
import { invalidInput, messageOf, notSupported } from '../../base/errors.js';
import { getField, isJsonObject, type Json, jsonDouble, toPlainJson } from '../../base/json.js';
import { show } from '../../base/schema.js';
import { withinMillis } from '../../base/time-limit.js';
import { type Extractor, extractorOf, follow, type Step } from './steps.js';

type Library = typeof JsonPathly;
type Subscript = NonNullable<NonNullable<ReturnType<Library['parse']>>['next']>;

const FUNCTION_CALL = /^(.*)\.(\w+)\(([^()]*)\)$/s;
/** A string, a regular expression or a decimal number, in which a dot is no step. */
const LITERAL = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|=~\s*\/(?:\\.|[^/\\])*\/|\d+\.\d+/;
/** The dots before a name or a bracket. */
const DOTTED_STEP = /(\.\.?)([^.[\]\s()*'"\\=<>!&|,]*)/;
const TOKEN = new RegExp(`${LITERAL.source}|${DOTTED_STEP.source}`, 'g');
const STANDARD_NAME = /^([a-z_]\w*)?$/i;
const USES_REGEX = /=~|\b(match|search)\(/;
const MOST_MILLIS_PER_RECORD = 1000;
const MOST_PLACES_CACHED = 10_000;

const mean = (numbers: number[]) => sumOf(numbers, Number) / numbers.length;

const FUNCTIONS: Readonly<Record<string, (value: Json) => Json>> = {
  min: ofNumbers((numbers) => numbers.reduce((a, b) => Math.min(a, b))),
  max: ofNumbers((numbers) => numbers.reduce((a, b) => Math.max(a, b))),
  sum: ofNumbers((numbers) => sumOf(numbers, Number)),
  avg: ofNumbers(mean),
  stddev: ofNumbers((numbers) => Math.sqrt(Math.max(0, mean(numbers.map((x) => x * x)) - mean(numbers) ** 2))),
  length: (value) => (Array.isArray(value) || isJsonObject(value) ? Object.keys(value).length : null),
  first: (value) => follow(value, [0]) ?? null,
  last: (value) => follow(value, [-1]) ?? null,
};

function ofNumbers(reduce: (numbers: number[]) => number) {
  return (value: Json): Json => {
    const elements = Array.isArray(value) ? value.map(toPlainJson) : [];
    const numbers = elements.filter((element) => ['number', 'bigint'].includes(typeof element)).map(Number);
    return numbers.length === 0 ? null : jsonDouble(reduce(numbers));
  };
}

export async function compileJsonPath(expression: string): Promise<Extractor> {
  const library = await import('jsonpathly');
  const [, written = expression.trim(), name, args] = FUNCTION_CALL.exec(expression.trim()) ?? [];
  const path = standardSpelling(written);
  const subscripts = subscriptsOf(library, path, expression);
  const single = singleValueExtractor(subscripts);
  const matches = matcherOf(library, path);
  if (name === undefined) return single ?? matches;

  const apply = args.trim() === '' ? getField(FUNCTIONS, name) : undefined;
  if (!apply) throw notSupported(`The JSONPath function ${name}(${args})`);
  if (single) return (record) => apply(single(record));
  // A function takes all that a deep scan finds at once, and the matches of any other path one by one.
  const isDeep = subscripts.some(({ type }) => type === 'dotdot');
  return (record) => (isDeep ? apply(matches(record)) : matches(record).map(apply));
}

/** Druid also takes a path without its `$`, a dot before a bracket, and names such as `@time`, `x-y` or `1` after a dot. */
function standardSpelling(path: string): string {
  const rooted = path.startsWith('$') ? path : `$.${path}`;
  return rooted.replace(TOKEN, (whole, dots: string | undefined, name: string, at: number) => {
    if (dots === '.' && name === '' && rooted[at + 1] === '[') return '';
    if (dots === undefined || STANDARD_NAME.test(name)) return whole;
    return `${dots === '..' ? dots : ''}['${name}']`;
  });
}

function subscriptsOf({ parse }: Library, path: string, written = path): Subscript['value'][] {
  const subscripts: Subscript['value'][] = [];
  try {
    for (let next = parse(path)?.next; next; next = next.next) subscripts.push(next.value);
  } catch (error) {
    throw invalidInput('', `${show(written)} is not a JSONPath such as $.order.items[0]: ${messageOf(error)}`);
  }
  return subscripts;
}

/** Absent if the subscripts can match more than one value. */
function stepsOf(subscripts: readonly Subscript['value'][]): Step[] | undefined {
  const steps = subscripts.map(({ type, value }) => {
    if (type === 'bracketMember') return value.value;
    return type === 'dot' && value.type !== 'wildcard' ? String(value.value) : undefined;
  });
  return steps.every((step) => step !== undefined) ? steps : undefined;
}

/** Several names in the last bracket pick an object with those fields. */
function singleValueExtractor(subscripts: readonly Subscript['value'][]): Extractor | undefined {
  const steps = stepsOf(subscripts);
  if (steps) return extractorOf(steps);
  const parent = stepsOf(subscripts.slice(0, -1));
  const last = subscripts.at(-1)?.value;
  const names = last?.type === 'unions' ? last.values : [];
  if (!parent || names.length === 0 || !names.every((name) => name.type === 'stringLiteral')) return undefined;
  return (record) => {
    const object = follow(record, parent);
    if (!isJsonObject(object)) return null;
    const present = names.filter(({ value }) => Object.hasOwn(object, value));
    return Object.fromEntries(present.map(({ value }) => [value, object[value]]));
  };
}

function matcherOf(library: Library, path: string): (record: Json) => Json[] {
  const stepsByPlace = new Map<string, Step[]>();
  const stepsTo = (place: string) =>
    stepsByPlace.getOrInsertComputed(place, () => stepsOf(subscriptsOf(library, place)) as Step[]);
  const needsTimeLimit = USES_REGEX.test(path);
  return (record) => {
    const find = () => library.paths(toPlainJson(record), path);
    const places = needsTimeLimit ? withinMillis(MOST_MILLIS_PER_RECORD, find) : find();
    if (stepsByPlace.size > MOST_PLACES_CACHED) stepsByPlace.clear();
    return places.map((place) => follow(record, stepsTo(place))).filter((value) => value !== undefined);
  };
}
