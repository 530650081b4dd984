/**
 * `npm run record -- [GROUP...]`: stores the answers of the Druid of `npm run druid` under test/recorded, where
 * `npm test` replays them. A group is a feature group, `sql`, `sql-written`, `written`, `typed-cases`,
 * `discovered-cases`, `corner-cases` or `aggregate-cases`. Without any, it records the existing groups again.
 */
import { mkdirSync, readdirSync } from 'node:fs';
import { AGGREGATE_LOAD, AGGREGATE_QUERIES } from '../aggregate/written-cases.js';
import type { Reply } from './client.js';
import { CORNER_LOAD, CORNER_QUERIES } from './corner-cases.js';
import { DISCOVERED_LOAD, DISCOVERED_QUERIES } from './discovered-cases.js';
import type { Load, Table } from './generate/table.js';
import { type Language, nativeLanguage, sqlLanguage } from './language.js';
import { RECORDINGS, type Recording, writeRecording } from './recording.js';
import { WRITTEN_SQL_TABLE, WRITTEN_STATEMENTS } from './sql/written-cases.js';
import { fixtureOf, miniDruid, realDruid } from './system.js';
import { TYPED_LOAD, TYPED_QUERIES } from './typed-cases.js';
import { withoutVersions } from './undetermined.js';
import { WRITTEN_LOAD, WRITTEN_QUERIES } from './written-cases.js';

const CORE_TABLES = 4;
const SQL_TABLES = 6;
const CASES_PER_TABLE = 50;
const MAX_ANSWER_LENGTH = 1200;

const druid = realDruid();
const ours = await miniDruid();
const druidVersion = await druid.client.version();

/** Leaves out what changes from run to run and is not compared, so that recording again changes nothing. */
function toStore({ status, text }: Reply): Reply {
  if (status === 200) return { status, text: withoutVersions(text) };
  const { error, errorMessage } = JSON.parse(text);
  return { status, text: JSON.stringify({ error, errorMessage: errorMessage?.split('\n')[0] }) };
}

/** Asks until `count` answers are kept. One that differs from ours as explained is not: the replay excuses nothing. */
async function record(
  name: string,
  table: Table,
  language: Language,
  queries: Iterable<object>,
  { isWorthKeeping = (_: Reply) => true, count = Number.POSITIVE_INFINITY } = {},
): Promise<void> {
  const fixture = fixtureOf(table, language.tableFeatures);
  const [askDruid, askOurs] = [await druid.load(fixture), await ours.load(fixture)];
  const cases: Recording['cases'] = [];
  const gaps: number[] = [];
  for (const request of queries) {
    const query = language.textOf(request);
    const { expected, rules, difference } = await language.judge(request, table, askDruid, askOurs);
    if (rules.length > 0 || !isWorthKeeping(expected)) continue;
    if (difference) gaps.push(cases.length);
    cases.push({ query, reply: toStore(expected) });
    if (cases.length === count) break;
  }
  writeRecording(`${name}.txt`, { druidVersion, fixture, cases, gaps });
  console.log(`${name}: ${cases.length} cases, of which mini-druid fails ${gaps.length}`);
  // They are stored as expected failures, which must not happen unseen.
  if (gaps.length > 0) process.exitCode = 1;
}

function recordWritten(name: string, load: Load, queries: readonly object[]): Promise<void> {
  return record(
    name,
    { loads: [load], columns: [], times: [], spanMillis: 0, hasTies: false },
    nativeLanguage([]),
    queries,
  );
}

/** Keeps short answers that have rows. Most refusals of generated queries are crashes, which are not worth keeping. */
function recordGenerated(language: Language, name: string): Promise<void> {
  const table = language.makeTable(name);
  function* queries() {
    for (let index = 0; ; index++) yield language.makeQuery(`${name}/query ${index}`, table);
  }
  const isWorthKeeping = ({ status, text }: Reply) =>
    status === 200 && text !== '[]' && text.length <= MAX_ANSWER_LENGTH;
  return record(name, table, language, queries(), { isWorthKeeping, count: CASES_PER_TABLE });
}

async function recordTables(language: Language, group: string, count: number): Promise<void> {
  for (let table = 1; table <= count; table++) await recordGenerated(language, `${group}-${table}`);
}

mkdirSync(RECORDINGS, { recursive: true });
const recorded = readdirSync(RECORDINGS).map((file) => file.replace(/(-\d+)?\.txt$/, ''));
for (const group of new Set(process.argv.length > 2 ? process.argv.slice(2) : recorded)) {
  if (group === 'written') await recordWritten(group, WRITTEN_LOAD, WRITTEN_QUERIES);
  else if (group === 'typed-cases') await recordWritten(group, TYPED_LOAD, TYPED_QUERIES);
  else if (group === 'discovered-cases') await recordWritten(group, DISCOVERED_LOAD, DISCOVERED_QUERIES);
  else if (group === 'corner-cases') await recordWritten(group, CORNER_LOAD, CORNER_QUERIES);
  else if (group === 'aggregate-cases') await recordWritten(group, AGGREGATE_LOAD, AGGREGATE_QUERIES);
  else if (group === 'core') await recordTables(nativeLanguage([]), group, CORE_TABLES);
  else if (group === 'sql-written') await record(group, WRITTEN_SQL_TABLE, sqlLanguage(), WRITTEN_STATEMENTS);
  else if (group === 'sql') await recordTables(sqlLanguage(), group, SQL_TABLES);
  else await recordGenerated(nativeLanguage([group]), group);
}
await ours.close?.();
