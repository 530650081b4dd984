/** String functions. As in Java, positions and lengths count UTF-16 code units, from 0. */
import { castValue } from '../../base/cast.js';
import { invalidInput } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { MAX_LONG, MIN_LONG, toLong } from '../../base/long.js';
import type { Scope } from '../../base/memory.js';
import { show } from '../../base/schema.js';
import { type ColumnType, isNumeric, JSON_TYPE, type Long, type Value } from '../../base/types.js';
import type { ByteDictionary } from '../../segment/dictionary.js';
import { constantOf, type FunctionDefinition, type Plain } from '../definition.js';
import { compileRegex } from '../regex.js';
import { COUNT, constantText, documented, failing, INT_RANGE, optionalText, rememberLast, toInt } from './define.js';
import { javaFormat, type TypedValue } from './java-format.js';
import { rowTypeOf } from './row-type.js';
import { checkTextLength } from './sizes.js';

type Text = string | null;

/** A function that gives a string. Its arguments are strings too, unless `code` says otherwise. */
function textFunction(usage: string, summary: string, code: Omit<Plain, 'type'>): FunctionDefinition {
  return { ...documented(usage, summary), implement: () => ({ type: 'STRING', argTypes: ['STRING'], ...code }) };
}

/** The length of each entry, counted in its UTF-8 bytes: a character of four bytes is two code units. */
function lengthsOf({ size, offsets, bytes }: ByteDictionary, scope: Scope): Int32Array {
  const lengths = scope.zeros(Int32Array, size);
  for (let code = 0; code < size; code++) {
    let length = 0;
    for (let at = offsets[code], end = offsets[code + 1]; at < end; at++) {
      length += Number((bytes[at] & 0xc0) !== 0x80) + Number(bytes[at] >= 0xf0);
    }
    lengths[code] = length;
  }
  return lengths;
}

function substring(text: Text, index: Long | null, length: Long | null): Text {
  const [start, count] = [toInt(index), toInt(length)];
  if (text === null || start >= text.length) return null;
  if (start < 0) throw invalidInput('substring', `the index ${start} is negative; the first character is at 0`);
  return text.slice(start, count < 0 ? undefined : start + count);
}

function endOf(name: 'left' | 'right'): FunctionDefinition {
  const run = (text: string, length: Long) => {
    if (length < 0 || length > INT_RANGE.max) {
      throw invalidInput(name, `needs a positive integer as the second argument, not ${length}`);
    }
    return name === 'left' ? text.slice(0, Number(length)) : text.slice(Math.max(0, text.length - Number(length)));
  };
  const summary = `The ${name}most \`length\` characters.`;
  return textFunction(`${name}(text, length)`, summary, { argTypes: ['STRING', 'LONG'], run });
}

function padding(name: string, side: 'start' | 'end'): FunctionDefinition {
  const run = (text: Text, wanted: Long | null, pad: Text) => {
    const length = toInt(wanted);
    if (text === null || pad === null || length === 0) return null;
    checkTextLength(length);
    if (length <= text.length) return text.slice(0, Math.max(0, length));
    return side === 'start' ? text.padStart(length, pad) : text.padEnd(length, pad);
  };
  const summary = `Makes the text \`length\` long, by cutting it or by adding \`pad\` at its ${side}.`;
  const argTypes = ['STRING', 'LONG', 'STRING'] as const;
  return textFunction(`${name}(text, length, pad)`, summary, { argTypes, acceptsNull: true, run });
}

function trimming(name: string, ends: 'the start' | 'the end' | 'both ends'): FunctionDefinition {
  const run = (text: Text, characters: Text = ' ') => {
    if (text === null || characters === null) return text;
    let start = 0;
    let end = text.length;
    if (ends !== 'the end') while (start < end && characters.includes(text[start])) start++;
    if (ends !== 'the start') while (end > start && characters.includes(text[end - 1])) end--;
    return text.slice(start, end);
  };
  const summary = `Removes spaces, or any of \`characters\`, from ${ends}.`;
  return textFunction(`${name}(text[, characters])`, summary, { acceptsNull: true, run });
}

function repeat(text: string, count: Long): Text {
  if (toInt(count) !== count) throw invalidInput('repeat', `needs an integer as the second argument, not ${count}`);
  checkTextLength(text.length * count);
  return count < 1 ? null : text.repeat(count);
}

function replace(text: Text, target: Text, replacement: Text): Text {
  if (text === null) return null;
  if (target === null || replacement === null) {
    throw invalidInput('replace', "the target and the replacement cannot be null; wrap them in nvl(..., '')");
  }
  const pieces = target === '' ? ['', ...text.split(''), ''] : text.split(target);
  checkTextLength((pieces.length - 1) * replacement.length);
  return pieces.join(replacement);
}

function concat(...parts: string[]): Text {
  if (parts.length === 0) return null;
  return parts.reduce((joined, part) => {
    checkTextLength(joined.length + part.length);
    return joined + part;
  });
}

function parseInRadix(text: Text, given: Long | null = 10): Long | null {
  const radix = toInt(given);
  const match = /^([+-]?)([0-9a-z]+)$/i.exec((radix === 16 ? text?.replace(/^0x/i, '') : text) ?? '');
  if (!match || radix < 2 || radix > 36) return null;
  let magnitude = 0n;
  for (const character of match[2]) {
    const digit = Number.parseInt(character, radix);
    if (Number.isNaN(digit) || magnitude > MAX_LONG) return null;
    magnitude = magnitude * BigInt(radix) + BigInt(digit);
  }
  const value = match[1] === '-' ? -magnitude : magnitude;
  return value < MIN_LONG || value > MAX_LONG ? null : toLong(value);
}

function typedValue(value: Value, declared: ColumnType): TypedValue {
  const type = declared === JSON_TYPE ? rowTypeOf(value as Json) : declared;
  return { type, value: castValue(value, declared, type) };
}

const FORMAT: FunctionDefinition = {
  ...documented('format(pattern, ...)', "Fills in a pattern such as `'%s has %,d'`, as Java's `String.format` does."),
  implement: ([, ...args]) => ({
    type: 'STRING',
    argTypes: ['STRING', undefined],
    acceptsNull: true,
    run: (pattern: Text, ...values: Value[]) => {
      const typed = values.map((value, index) => typedValue(value, args[index].type));
      return pattern === null ? null : javaFormat(pattern, typed);
    },
  }),
};

const REGEXP_EXTRACT: FunctionDefinition = {
  ...documented(
    'regexp_extract(text, pattern[, group])',
    'The first match, or one of its groups. Null without a match.',
  ),
  implement: ([, pattern, group]) => {
    const regex = compileRegex(constantText(pattern, 'pattern'));
    const index = group ? constantOf(group, 'group') : 0;
    if (typeof index !== 'number') throw invalidInput('', `the group must be a number, not ${show(index)}`);
    const run = (text: string) => {
      const groups = regex.groups(text);
      const found = groups ? groups[Math.trunc(index)] : null;
      if (found !== undefined) return found;
      throw invalidInput('regexp_extract', `there is no group ${index}; use one from 0 to ${regex.groupCount}`);
    };
    return { type: 'STRING', argTypes: ['STRING', undefined], run };
  },
};

const REGEXP_REPLACE: FunctionDefinition = {
  ...documented('regexp_replace(text, pattern, replacement)', 'Replaces every match. `$1` stands for the first group.'),
  implement: ([, pattern, replacement]) => {
    const regexOf = rememberLast((source: string) => compileRegex(source));
    if (pattern.constant !== undefined && replacement.constant !== undefined) {
      optionalText(replacement, 'replacement');
      regexOf(optionalText(pattern, 'pattern') ?? '');
    }
    const run = (text: string, source: string, filler: string) => regexOf(source).replaceAll(text, filler);
    return { type: 'STRING', argTypes: ['STRING'], run };
  },
};

export const STRINGS: readonly FunctionDefinition[] = [
  textFunction('concat([a, ...])', 'Joins the values, or gives null when any is null.', { run: concat }),
  FORMAT,
  textFunction('lower(text)', 'In lower case.', { run: (text: string) => text.toLowerCase() }),
  textFunction('upper(text)', 'In upper case.', { run: (text: string) => text.toUpperCase() }),
  {
    ...documented('reverse(text)', 'Back to front.'),
    implement: ([{ type }]) =>
      isNumeric(type)
        ? { ...failing('reverse', (value) => `${value} is a ${type}; cast it to STRING`), type: 'STRING' }
        : { type: 'STRING', argTypes: ['STRING'], run: (text: string) => [...text].reverse().join('') },
  },
  textFunction('repeat(text, count)', 'The text `count` times over.', { argTypes: ['STRING', 'LONG'], run: repeat }),
  textFunction('replace(text, target, replacement)', 'Replaces each `target`.', { acceptsNull: true, run: replace }),
  textFunction('substring(text, index, length)', 'The part that starts at `index`. A `length` of -1 takes the rest.', {
    argTypes: ['STRING', 'LONG'],
    acceptsNull: true,
    run: substring,
  }),
  endOf('left'),
  endOf('right'),
  padding('lpad', 'start'),
  padding('rpad', 'end'),
  trimming('trim', 'both ends'),
  trimming('ltrim', 'the start'),
  trimming('rtrim', 'the end'),
  REGEXP_EXTRACT,
  REGEXP_REPLACE,
  {
    ...documented('strlen(text)', 'The length.'),
    implement: () => ({
      ...COUNT,
      argTypes: ['STRING'],
      run: (text: string) => text.length,
      overDictionary: (dictionary, scope) => ({
        table: dictionary.index('lengths', scope, (owner) => lengthsOf(dictionary, owner)),
      }),
    }),
  },
  {
    ...documented('strpos(text, needle[, from])', 'The index of the first `needle` at or after `from`, or -1.'),
    implement: () => ({
      type: 'LONG',
      range: { min: -1, max: INT_RANGE.max },
      argTypes: ['STRING', 'STRING', 'LONG'],
      acceptsNull: true,
      run: (text: Text, needle: Text, from: Long | null = 0) =>
        text === null || needle === null ? null : text.indexOf(needle, toInt(from)),
    }),
  },
  {
    ...documented('parse_long(text[, radix])', 'Reads a whole number, in base 10 by default. Other text gives null.'),
    implement: () => ({ type: 'LONG', argTypes: ['STRING', 'LONG'], acceptsNull: true, run: parseInRadix }),
  },
];
