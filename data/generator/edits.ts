/**
 * Invented edits of a wiki, with the columns of the file that Druid's tutorials load.
 *
 * Each edit draws a page, a user and a comment by rank from skewed populations that grow with the row count. Five
 * million rows hold about 1M pages, 500k users and 1.6M comments.
 */
import { Random } from './random.js';
import { type Extent, times } from './times.js';
import { NAMES, phrase, WORDS } from './words.js';

const LANGUAGES =
  'en vi de fr ru es uz it zh ja ko ca pt pl ar he nl hu sv fi tr fa cs no uk sr el ro gl bg id ce sh et da simple ' +
  'lt sk be nn eo min hr eu sl hi la war ms hy kk';

/** The busiest first, like `NAMESPACES`. */
export const CHANNELS = LANGUAGES.split(' ').map((language) => `#${language}.wikipedia`);

export const NAMESPACES = [
  'Main',
  ...['User', 'Talk', 'User talk', 'Category', 'Project', 'File', 'Template', 'Draft', 'Portal', 'Help', 'Module'],
  ...['Catégorie', 'Обсуждение', '利用者'],
];

/** The columns that the tutorials load as string dimensions. */
export const EDIT_DIMENSIONS = [
  ...['channel', 'cityName', 'comment', 'countryIsoCode', 'countryName', 'isAnonymous', 'isMinor', 'isNew'],
  ...['isRobot', 'isUnpatrolled', 'metroCode', 'namespace', 'page', 'regionIsoCode', 'regionName', 'user'],
];

export const EDIT_METRICS = ['delta', 'added', 'deleted'];

const POPULATION = { pages: 1, users: 2, comments: 3, cities: 4 };
const CITY_COUNT = 3000;
const CITIES_PER_REGION = 5;
const COUNTRY_COUNT = 110;

function pageAt(rank: number) {
  const random = Random.of(POPULATION.pages, rank);
  const namespace = random.chance(0.7) ? 'Main' : random.favour(NAMESPACES);
  const prefix = namespace === 'Main' ? '' : `${namespace}:`;
  const suffix = random.chance(0.1) ? ` (${random.favour(WORDS)})` : '';
  const title = prefix + phrase(random, NAMES, random.between(2, 3)) + suffix;
  return { title, namespace, channel: random.favour(CHANNELS, 0.3) };
}

/** Two capital letters that no other index below 676 has. */
function letterCode(index: number): string {
  return String.fromCharCode(65 + (index % 26), 65 + Math.floor(index / 26));
}

function cityAt(rank: number) {
  const random = Random.of(POPULATION.cities, rank);
  const region = Math.floor(rank / CITIES_PER_REGION);
  const country = region % COUNTRY_COUNT;
  return {
    cityName: NAMES[rank],
    regionName: `${NAMES[CITY_COUNT + region]} Province`,
    regionIsoCode: letterCode(region),
    countryName: `${NAMES[country]}ia`,
    countryIsoCode: letterCode(country),
    metroCode: random.chance(0.25) ? random.between(500, 880) : null,
  };
}

const CITIES = Array.from({ length: CITY_COUNT }, (_, rank) => cityAt(rank));

/** The user of a rank; rank 0 edits most. Only anonymous users have a city, and their name is an address. */
export function userAt(rank: number) {
  const random = Random.of(POPULATION.users, rank);
  if (rank >= 50 && random.chance(0.2)) {
    const group = () => random.between(0, 0xffff).toString(16);
    return { name: `2001:db8::${group()}:${group()}`, isRobot: false, city: random.favour(CITIES, 5) };
  }
  const isRobot = random.chance(rank < 50 ? 0.5 : 0.03);
  const suffix = isRobot ? 'Bot' : random.chance(0.4) ? random.between(1, 99) : '';
  return { name: `${random.favour(NAMES, 100)}${random.favour(NAMES, 100)}${suffix}`, isRobot, city: null };
}

const somePhrase = (random: Random) => phrase(random, WORDS, random.between(2, 6));

/** The commonest first. The rare ones hold what a reader of JSON or CSV must unescape. */
const COMMENT_FORMS: ((random: Random) => string)[] = [
  (random) => `/* ${phrase(random, NAMES, 2)} */ ${somePhrase(random)}`,
  somePhrase,
  (random) => `Added [[Category:${phrase(random, NAMES, 3)}]]`,
  (random) => `Reverted edits by [[User:${phrase(random, NAMES, 1)}]], ${somePhrase(random)}`,
  (random) => `Fixed a typo: ${phrase(random, WORDS, 2)} → ${phrase(random, WORDS, 2)}`,
  (random) => `Undid revision ${random.between(1e8, 7e8)}, see the talk page`,
  (random) => `Created page with "${somePhrase(random)}"`,
  (random) => `Formula \\${somePhrase(random)}\t🙂`,
];

function commentAt(rank: number): string {
  const random = Random.of(POPULATION.comments, rank);
  return random.favour(COMMENT_FORMS, 0.7)(random);
}

export function* generateEdits(extent: Extent) {
  const random = new Random(2025);
  for (const time of times(random, extent)) {
    const page = pageAt(random.rank(extent.rows * 0.7, 10));
    const { name, isRobot, city } = userAt(random.rank(extent.rows * 0.14, 5));
    const comment = commentAt(random.rank(extent.rows * 8, 5));
    const size = random.rank(random.chance(0.02) ? 100_000 : 1000, 3);
    const isRemoval = size > 0 && random.chance(0.25);
    yield {
      time,
      channel: page.channel,
      cityName: city?.cityName ?? null,
      comment,
      countryIsoCode: city?.countryIsoCode ?? null,
      countryName: city?.countryName ?? null,
      isAnonymous: city !== null,
      isMinor: city === null && random.chance(0.35),
      isNew: !isRemoval && random.chance(0.07),
      isRobot,
      isUnpatrolled: !isRobot && random.chance(0.05),
      metroCode: city?.metroCode ?? null,
      namespace: page.namespace,
      page: page.title,
      regionIsoCode: city?.regionIsoCode ?? null,
      regionName: city?.regionName ?? null,
      user: name,
      delta: isRemoval ? -size : size,
      added: isRemoval ? 0 : size,
      deleted: isRemoval ? size : 0,
    };
  }
}
