/**
 * `npm run record -- [GROUP...]`: stores the answers of the Druid of `npm run druid` under test/recorded, where
 * `npm test` replays them. A group is a feature group, `written` or `aggregate-cases`. Without any, it
 * records the existing groups again.
 */
import { mkdirSync, readdirSync } from 'node:fs';
import { AGGREGATE_LOAD, AGGREGATE_QUERIES } from '../aggregate/written-cases.js';
import type { Reply } from './client.js';
import { selectFeatures } from './generate/features/index.js';
import { makeQuery } from './generate/query.js';
import { requestText } from './generate/request.js';
import { type Load, makeTable, taskText } from './generate/table.js';
import { RECORDINGS, type Recording, writeRecording } from './recording.js';
import { type Fixture, fixtureOf, realDruid } from './system.js';
import { withoutVersions } from './undetermined.js';
import { WRITTEN_LOAD, WRITTEN_QUERIES } from './written-cases.js';

const CORE_TABLES = 4;
const CASES_PER_TABLE = 50;
const MAX_ANSWER_LENGTH = 1200;

const druid = realDruid();
const druidVersion = await druid.client.version();

/** Leaves out what changes from run to run and is not compared, so that recording again changes nothing. */
function toStore({ status, text }: Reply): Reply {
  if (status === 200) return { status, text: withoutVersions(text) };
  const { error, errorMessage } = JSON.parse(text);
  return { status, text: JSON.stringify({ error, errorMessage: errorMessage?.split('\n')[0] }) };
}

function save(name: string, fixture: Fixture, cases: Recording['cases']): void {
  writeRecording(`${name}.txt`, { druidVersion, fixture, cases });
  console.log(`${name}: ${cases.length} cases`);
}

async function recordWritten(name: string, load: Load, queries: readonly object[]): Promise<void> {
  const fixture = { tasks: [taskText(load)], lookups: {} };
  const ask = await druid.load(fixture);
  const cases: Recording['cases'] = [];
  for (const query of queries.map(requestText)) cases.push({ query, reply: toStore(await ask(query)) });
  save(name, fixture, cases);
}

/** Keeps short answers that have rows. Most refusals of generated queries are crashes, which are not worth keeping. */
async function recordGenerated(group: string, name: string): Promise<void> {
  const features = selectFeatures([group]);
  const table = makeTable(name, features);
  const fixture = fixtureOf(table, features);
  const ask = await druid.load(fixture);
  const cases: Recording['cases'] = [];
  for (let index = 0; cases.length < CASES_PER_TABLE; index++) {
    const query = requestText(makeQuery(`${name}/query ${index}`, table, features));
    const reply = await ask(query);
    const isWorthKeeping = reply.status === 200 && reply.text !== '[]' && reply.text.length <= MAX_ANSWER_LENGTH;
    if (isWorthKeeping) cases.push({ query, reply: toStore(reply) });
  }
  save(name, fixture, cases);
}

mkdirSync(RECORDINGS, { recursive: true });
const recorded = readdirSync(RECORDINGS).map((file) => file.replace(/(-\d+)?\.txt$/, ''));
for (const group of new Set(process.argv.length > 2 ? process.argv.slice(2) : recorded)) {
  if (group === 'written') await recordWritten(group, WRITTEN_LOAD, WRITTEN_QUERIES);
  else if (group === 'aggregate-cases') await recordWritten(group, AGGREGATE_LOAD, AGGREGATE_QUERIES);
  else if (group !== 'core') await recordGenerated(group, group);
  else for (let table = 1; table <= CORE_TABLES; table++) await recordGenerated(group, `core-${table}`);
}
