import { Random } from './random.js';

const LATIN = 'ka lo mi ren tor sa vel du an is or en ba ne ti mar go li pe sun ra do fen wi ho ul ce ja'.split(' ');
const ACCENTED = [...LATIN, ...'é ña ör çe ül ão'.split(' ')];
const CYRILLIC = 'ка ло ми рен тор са вел ду ан ис ба не'.split(' ');
const KANA = 'カ ロ ミ レン ト サ ベル ド アン ネ'.split(' ');

const VOCABULARY_SIZE = 8000;

function inventWord(random: Random): string {
  const script = random.next();
  const syllables = script < 0.9 ? LATIN : script < 0.96 ? ACCENTED : script < 0.985 ? CYRILLIC : KANA;
  return Array.from({ length: random.between(2, 3) }, () => random.pick(syllables)).join('');
}

function inventVocabulary(): string[] {
  const random = new Random(1);
  const words = new Set<string>();
  while (words.size < VOCABULARY_SIZE) words.add(inventWord(random));
  return [...words];
}

/** Distinct invented words in lower case, the commonest first. */
export const WORDS = inventVocabulary();

/** The same words, capitalized. */
export const NAMES = WORDS.map((word) => word[0].toUpperCase() + word.slice(1));

/** `count` words of the vocabulary, common ones more often, with spaces between them. */
export function phrase(random: Random, vocabulary: readonly string[], count: number): string {
  let text = random.favour(vocabulary, 10);
  for (let i = 1; i < count; i++) text += ` ${random.favour(vocabulary, 10)}`;
  return text;
}
