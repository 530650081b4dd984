/** SQL text that remembers how it was put together, so that it can be shrunk and stay well typed. */

export interface Parameter {
  type: string;
  value: unknown;
}

export type Part = string | Fragment;

export interface Fragment {
  parts: Part[];
  /** What it stands for, such as `text`. An inner fragment with the same symbol can take its place. */
  symbol?: string;
  /** The statement keeps one right answer without it. */
  isOptional?: boolean;
  /** Something plain of the same type that can take its place, such as a column. */
  standIn?: Part;
  /** The value for its `?`. */
  parameter?: Parameter;
}

export function sql(texts: TemplateStringsArray, ...values: (Part | number)[]): Fragment {
  const parts = values.map((value) => (typeof value === 'number' ? String(value) : value));
  return { parts: texts.flatMap((text, at) => [text, parts[at] ?? '']) };
}

export const optional = (...parts: Part[]): Fragment => ({ parts, isOptional: true });

/** Shrinking may drop any item. */
export const listOf = (items: Part[]): Fragment => ({ parts: items.map((item) => optional(item, ', ')) });

/** Shrinking keeps every item. */
export const joined = (items: Part[], separator = ', '): Fragment => ({
  parts: items.flatMap((item, at) => (at === 0 ? [item] : [separator, item])),
});

function* descendants({ parts }: Fragment): Generator<Fragment> {
  for (const part of parts) {
    if (typeof part === 'string') continue;
    yield part;
    yield* descendants(part);
  }
}

const rawText = (part: Part): string => (typeof part === 'string' ? part : part.parts.map(rawText).join(''));

/** Drops the comma that a list leaves before the next clause. */
export const textOf = (fragment: Fragment) => rawText(fragment).replaceAll(',  FROM', ' FROM');

export const parametersOf = (fragment: Fragment) => [...descendants(fragment)].flatMap((part) => part.parameter ?? []);

/** Wherever the text matches, the smallest part that holds the match gives way to its stand-in, or is left out. */
export function without(fragment: Fragment, pattern: Pick<RegExp, 'test'>): Fragment {
  const parts = fragment.parts.map((part) => (typeof part === 'string' ? part : without(part, pattern)));
  const rest = { ...fragment, parts };
  if (!pattern.test(rawText(rest))) return rest;
  if (fragment.standIn) return { parts: [fragment.standIn] };
  return fragment.isOptional ? { parts: [] } : rest;
}

/** The fragment without each part in turn, and without the copies of that part. The shortest part goes first. */
export function withoutEachPart(fragment: Fragment): Fragment[] {
  const parts = [...descendants(fragment)].filter(({ standIn, isOptional }) => standIn || isOptional);
  const texts = [...new Set(parts.map(rawText))].sort((a, b) => a.length - b.length);
  return texts.map((text) => without(fragment, { test: (candidate) => candidate === text }));
}

/** The fragment without one optional part, or with one expression replaced by an operand or by its stand-in. */
export function* smallerFragments(fragment: Fragment): Generator<Fragment> {
  const { parts, symbol, standIn } = fragment;
  if (symbol) yield* [...descendants(fragment)].filter((inner) => inner.symbol === symbol);
  if (standIn) yield { parts: [standIn] };
  const inner = [...parts.entries()].filter(([, part]) => typeof part !== 'string') as [number, Fragment][];
  for (const [at, part] of inner.toReversed()) if (part.isOptional) yield { ...fragment, parts: parts.with(at, '') };
  for (const [at, part] of inner.toReversed()) {
    for (const smaller of smallerFragments(part)) yield { ...fragment, parts: parts.with(at, smaller) };
  }
}
