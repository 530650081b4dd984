/** Maven's order of versions: `1.0-alpha1`, `1.0-rc1`, `1.0-SNAPSHOT`, `1` (which equals `1.0`), `1-sp`, `1.0.1`. */
import { compareScalars } from '../../base/compare.js';

type Part = bigint | string;
/** Dots divide a section into parts. A hyphen, or a change between digits and letters, starts another section. */
type Version = Part[][];

const RELEASE = '';
/** Any other word comes after these, in the order of the alphabet. */
const STAGES = ['alpha', 'beta', 'milestone', 'rc', 'snapshot', RELEASE, 'sp'];
const SYNONYMS = new Map(Object.entries({ ga: RELEASE, final: RELEASE, cr: 'rc' }));
const INITIALS = new Map(Object.entries({ a: 'alpha', b: 'beta', m: 'milestone' }));

/** A part, and the separator after it. A separator with nothing before it stands after a zero. */
const PART = /(\d+|[^\d.-]+|(?=[.-]))([.-]?)/g;

export function compareVersions(a: string, b: string): number {
  const left = parseVersion(a);
  const right = parseVersion(b);
  for (let i = 0; i < left.length || i < right.length; i++) {
    if (i >= right.length) return compareToNothing(left.slice(i).flat()[0]);
    if (i >= left.length) return -compareToNothing(right.slice(i).flat()[0]);
    const order = compareSections(left[i], right[i], i + 1 < left.length, i + 1 < right.length);
    if (order !== 0) return order;
  }
  return 0;
}

function parseVersion(text: string): Version {
  const lowerCased = text.toLowerCase();
  const sections: Version = [[]];
  for (const { 1: word, 2: separator, index } of lowerCased.matchAll(PART)) {
    const isBeforeDigit = separator === '' && index + word.length < lowerCased.length;
    const stage = (isBeforeDigit ? INITIALS.get(word) : undefined) ?? SYNONYMS.get(word) ?? word;
    sections[sections.length - 1].push(/^\d*$/.test(word) ? BigInt(word) : stage);
    if (separator !== '.') sections.push([]);
  }
  const trimmed = sections.map((parts) => parts.slice(0, parts.findLastIndex(isSignificant) + 1));
  return trimmed.slice(0, Math.max(1, trimmed.findLastIndex((parts) => parts.length > 0) + 1));
}

function isSignificant(part: Part): boolean {
  return part !== 0n && part !== RELEASE;
}

function compareSections(a: Part[], b: Part[], aGoesOn: boolean, bGoesOn: boolean): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const order = compareParts(a[i], b[i]);
    if (order !== 0) return order;
  }
  if (a.length > shared) return compareSurplus(a.slice(shared), bGoesOn);
  return b.length > shared ? -compareSurplus(b.slice(shared), aGoesOn) : 0;
}

/** Against another section, a number is later and a word is earlier. */
function compareSurplus(parts: Part[], isAgainstSection: boolean): number {
  if (isAgainstSection) return typeof parts[0] === 'bigint' ? 1 : -1;
  return compareToNothing(parts.find(isSignificant) as Part);
}

function compareToNothing(part: Part): number {
  return compareParts(part, typeof part === 'bigint' ? 0n : RELEASE);
}

function compareParts(a: Part, b: Part): number {
  if (typeof a === 'string' && typeof b === 'string') return rankOf(a) - rankOf(b) || compareScalars(a, b);
  if (typeof a === typeof b) return compareScalars(a, b);
  return typeof a === 'bigint' ? 1 : -1;
}

function rankOf(word: string): number {
  return STAGES.includes(word) ? STAGES.indexOf(word) : STAGES.length;
}
