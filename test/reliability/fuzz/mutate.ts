/** Spoils good input a little, which reaches far deeper into a reader than noise does. */
import type { Random } from '../../reference/generate/random.js';

/** Text that must stay data wherever it goes. */
export const ODD_NAMES = [
  '__proto__',
  'constructor',
  'toString',
  `a'b"c`,
  `\`\${process.exit(7)}\``,
  '"); process.exit(7); ("',
  '*/ //\\',
  '../../escaped',
  'line\r\nX-Forged: 1',
  '</script><img src=x>',
  '\u2028\u001b[2J\u202e',
  "$& $' %s %00",
  '日本😀',
];
export const ODD_NUMBERS =
  `0 -1 1 2 0.5 -0.0 36 64 65536 2147483647 2147483648 -2147483649 9007199254740993 9223372036854775807
  -9223372036854775808 99999999999999999999 1e308 1e999 1e-999`.split(/\s+/);
export const ODD_TIMES = [
  ...['PT0S', 'PT0.001S', 'P0D', 'P-1D', 'P999999Y', 'P1M', 'Asia/Kathmandu', '+99:00', '2024-02-30', 'none', 'all'],
  ...['-146136543-09-08T08:23:32.096Z/146140482-04-24T15:36:27.903Z', '0001/9999', '2024/2023', '2024/P1D', '999999'],
  ...["yyyy-MM-dd'T", 'ZZZ', 'xxxx ww e', 'SSSSSSSSSSSS', 'YYYYYYYYYYYY'],
];
export const ODD_TEXTS = [
  ...ODD_NAMES,
  ...ODD_TIMES,
  ...['', ' ', '\0', '\ud800', '__time', 'NaN', '(', '[', '\\', '(a*)*\\1b', '$..[', '$[-1]', '%999999999d', '$9'],
  ...['AAAA', 'AQEHDAMIAAA=', 'LONG', 'ARRAY<LONG>', 'ARRAY<ARRAY<STRING>>', 'COMPLEX<json>', 'COMPLEX<hyperUnique>'],
];
const PUNCTUATION = [...`()[]{}'",.;:*?\\-+<=\n\r\t\0\ufeff`];
const TOKEN = /'[^']*'|"[^"]*"|[\w.]+|\s+|./gsu;

function repeatedly<T>(random: Random, value: T, change: (value: T) => T): T {
  let changed = change(value);
  while (random.chance(0.4)) changed = change(changed);
  return changed;
}

/** Drops, repeats or replaces some items. */
function splice<T>(random: Random, items: T[], others: T[], odd: () => T): T[] {
  const at = random.integer(0, Math.max(0, items.length - 1));
  const from = random.integer(0, others.length);
  return random.pick([
    () => items.toSpliced(at, random.integer(1, 4)),
    () => items.toSpliced(at, 1, odd()),
    () => items.toSpliced(at, 0, odd()),
    () => items.toSpliced(at, random.integer(0, 6), ...others.slice(from, from + random.integer(1, 8))),
    () => items.toSpliced(at, 0, ...random.list(2, 30, () => items.slice(at, at + 2)).flat()),
    () => (random.chance(0.3) ? items.slice(0, at) : items.toSpliced(at, 1, odd())),
  ])();
}

/** Half of the changes keep the grammar, by putting a token in the place of one of its own kind. */
export function mutateText(random: Random, text: string, corpus: readonly string[]): string {
  const others = random.pick(corpus).match(TOKEN) ?? [];
  const quoted = (quote: string) => quote + random.pick(ODD_TEXTS).replaceAll(quote, quote + quote) + quote;
  const odd = () => random.pick(random.pick([PUNCTUATION, ODD_NUMBERS, ODD_TEXTS]));
  const ofSameKind = (token: string) => {
    if (/^['"]/.test(token)) return quoted(token[0]);
    if (/^\d/.test(token)) return random.pick(ODD_NUMBERS);
    const isUpperCase = (word: string) => word === word.toUpperCase();
    return random.pick([token, ...others.filter((it) => /^\w/.test(it) && isUpperCase(it) === isUpperCase(token))]);
  };
  const change = (tokens: string[]) => {
    const words = [...tokens.keys()].filter((at) => /^[\w'"]/.test(tokens[at]));
    if (words.length === 0 || random.chance()) return splice(random, tokens, others, odd);
    const at = random.pick(words);
    return tokens.with(at, ofSameKind(tokens[at]));
  };
  return repeatedly(random, text.match(TOKEN) ?? [], change).join('');
}

export function mutateBytes(random: Random, bytes: Buffer): Buffer {
  const odd = () => random.pick([0, 1, 0x7f, 0x80, 0xfe, 0xff, random.integer(0, 255)]);
  // Most binary formats find things by their offsets, so most changes keep the length.
  const overwrite = (items: number[]) => {
    const at = random.integer(0, items.length);
    return items.fill(odd(), at, at + random.pick([1, 1, 1, 2, 4, 9]));
  };
  const change = (items: number[]) => (random.chance(0.8) ? overwrite(items) : splice(random, items, items, odd));
  return Buffer.from(repeatedly(random, [...bytes], change));
}

type Place = { parent: object; key: string };

function placesIn(value: unknown): Place[] {
  if (typeof value !== 'object' || value === null || JSON.isRawJSON(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => [{ parent: value, key }, ...placesIn(child)]);
}

/** Gives well-formed JSON with a wrong value, or with a part of another document. */
export function mutateJson(random: Random, text: string, corpus: readonly string[]): string {
  const others = placesIn(JSON.parse(random.pick(corpus)));
  const number = () => JSON.rawJSON(random.pick(ODD_NUMBERS));
  const borrow = ({ parent, key }: Place) => structuredClone(parent[key]);
  const change = (root: { value: unknown }) => {
    const place = random.pick(placesIn(root));
    const { parent, key } = place;
    const old = parent[key];
    const alike = () => {
      if (typeof old === 'number') return number();
      if (typeof old !== 'string') return random.pick([[], {}, null, true, [old, old]]);
      return random.chance() ? random.pick(ODD_TEXTS) : mutateText(random, old, [old]);
    };
    const namesake = () => {
      const namesakes = others.filter((other) => other.key === key);
      return namesakes.length > 0 ? borrow(random.pick(namesakes)) : alike();
    };
    const unlike = () => random.pick([null, false, [], {}, [null], [[old]], { type: old }, number(), 'x', undefined]);
    if (others.length > 0 && parent !== root && !Array.isArray(parent) && random.chance(0.15)) {
      const other = random.pick(others);
      parent[other.key] = borrow(other);
    } else parent[key] = random.pick([alike, alike, namesake, namesake, unlike])();
    return root;
  };
  return JSON.stringify(repeatedly(random, { value: JSON.parse(text) }, change).value) ?? '';
}
