/** Paths into nested JSON, in the subsets of JSONPath (`$.a['b c'][0]`) and jq (`.a."b c"[0]`) that Druid reads. */
import { invalidInput } from '../../base/errors.js';
import { show } from '../../base/schema.js';

/** Field names and array indexes. A negative index counts from the end. */
export type JsonPath = readonly (string | number)[];

interface Dialect {
  readonly name: string;
  /** What a path starts with, and how much of that comes before the first step. */
  readonly root: RegExp;
  /** One step. Its first group is an index, and any other a field. */
  readonly step: RegExp;
  readonly example: string;
}

/** Druid ignores a dot at the very end, so each `step` also matches that. */
const JSON_PATH: Dialect = {
  name: 'JSONPath',
  root: /^\$/,
  step: /\[([+-]?\d+)\]|\.([^.[']+)|\['(.+?)(?<!\\)'\]|\.$/sy,
  example: "$.a['b c'][0]",
};

const JQ: Dialect = {
  name: 'jq path',
  root: /^(?:\.(?=\[)|(?=\.))/,
  step: /(?:\[([+-]?\d+)\]|\.([^.["?]+)|\."(.+?)(?<!\\)"|\["(.+?)(?<!\\)"\])\??|\.$/sy,
  example: '.a."b c"[0]',
};

export const parseJsonPath = (text: string): JsonPath => parsePath(text, JSON_PATH);
export const parseJqPath = (text: string): JsonPath => parsePath(text, JQ);

function parsePath(text: string, { name, root, step, example }: Dialect): JsonPath {
  if (text === '') return [];
  const refuse = (offset: number) =>
    invalidInput('', `${name} ${show(text)} is invalid at character ${offset + 1}; write it like ${example}`);
  const start = root.exec(text);
  if (!start) throw refuse(0);
  const path: (string | number)[] = [];
  for (let offset = start[0].length; offset < text.length; offset = step.lastIndex) {
    step.lastIndex = offset;
    const match = step.exec(text);
    if (!match) throw refuse(offset);
    const [, index, ...fields] = match;
    const part = index === undefined ? fields.find((field) => field !== undefined) : Number(index);
    if (part !== undefined) path.push(part);
  }
  return path;
}

export function formatJsonPath(path: JsonPath): string {
  const steps = path.map((part) => {
    if (typeof part === 'number') return `[${part}]`;
    return /[.'"[\]]/.test(part) ? `['${part}']` : `.${part}`;
  });
  return `$${steps.join('')}`;
}
