/** A copy of a request's body whose size is bounded, as is the time that it takes to make. */
import { isDate } from 'node:util/types';
import { isJsonObject } from '../base/json.js';
import { NOT_KEPT } from '../database/redact.js';

const MOST_CHARACTERS = 2 ** 18;
const LONGEST_STRING = 2 ** 16;
const MOST_ITEMS = 1000;
const MOST_DEPTH = 100;
/** About what a number or some punctuation takes. */
const CHARACTERS_PER_VALUE = 8;

export interface Abridged {
  readonly copy: unknown;
  /** About as many as its JSON has. */
  readonly characters: number;
  /** A string was shortened. Its slice keeps all of the original alive. */
  readonly hasSlices: boolean;
}

/** `NOT_KEPT` stands where something was left out. The value may be anything that a caller passed, even a cycle. */
export function abridge(body: unknown): Abridged {
  let room = MOST_CHARACTERS;
  let hasSlices = false;

  const copyText = (text: string) => {
    room -= Math.min(text.length, LONGEST_STRING);
    hasSlices ||= text.length > LONGEST_STRING;
    return shorten(text, LONGEST_STRING);
  };
  const copyItems = <Item, Copy>(items: readonly Item[], copyItem: (item: Item) => Copy, rest: Copy) => {
    const copies: Copy[] = [];
    while (copies.length < Math.min(items.length, MOST_ITEMS) && room > 0) copies.push(copyItem(items[copies.length]));
    return copies.length < items.length ? [...copies, rest] : copies;
  };
  const copy = (value: unknown, depth: number): unknown => {
    room -= CHARACTERS_PER_VALUE;
    if (typeof value === 'string') return copyText(value);
    if (typeof value === 'function' || typeof value === 'symbol') return undefined;
    if (depth > MOST_DEPTH) return NOT_KEPT;
    if (Array.isArray(value)) return copyItems(value, (item) => copy(item, depth + 1), NOT_KEPT);
    if (!isJsonObject(value)) return value;
    if (isDate(value)) return value.toJSON();
    const copyField = (name: string): [string, unknown] => [copyText(name), copy(value[name], depth + 1)];
    return new Map(copyItems(Object.keys(value), copyField, [NOT_KEPT, NOT_KEPT]));
  };
  return { copy: copy(body, 0), characters: MOST_CHARACTERS - room, hasSlices };
}

export function shorten(text: string, longest: number): string {
  return text.length > longest ? text.slice(0, longest) + NOT_KEPT : text;
}
