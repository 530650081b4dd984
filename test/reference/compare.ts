/** `npm run compare`: asks mini-druid and the Druid of `npm run druid` the same generated queries. */
import { parseArgs } from 'node:util';
import { type Difference, refusalKind } from './difference.js';
import { UNLOADABLE } from './explained.js';
import { FEATURE_NAMES } from './generate/features/index.js';
import { SQL_GROUP_NAMES } from './generate/sql/statement.js';
import { type Table, taskText } from './generate/table.js';
import { type Language, nativeLanguage, sqlLanguage } from './language.js';
import { shrink, smallerTables } from './shrink.js';
import { fixtureOf, miniDruid, realDruid } from './system.js';

const USAGE = `npm run compare -- [OPTION...]
  --seed TEXT       decides every table and query (1)
  --queries N       how many queries to ask (1000)
  --features A,B    groups to use besides the core (all): ${FEATURE_NAMES.join(', ')}
  --sql             ask in SQL, whose groups are: ${SQL_GROUP_NAMES.join(', ')}
  --jobs N          how many queries to have under way at once (1)
  --examples N      how many queries to shrink and print for each kind of difference (2)
  --only N          ask query N alone, and shrink its table too
  --refusals        list the reasons for which Druid refused queries
  --against URL     compare with another real Druid, not with mini-druid`;

const QUERY_TRIES = 300;
const TABLE_TRIES = 30;

interface Finding {
  index: number;
  table: Table;
  query: object;
  difference: Difference;
}

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    queries: { type: 'string', default: '1000' },
    features: { type: 'string' },
    sql: { type: 'boolean' },
    jobs: { type: 'string', default: '1' },
    examples: { type: 'string', default: '2' },
    only: { type: 'string' },
    refusals: { type: 'boolean' },
    against: { type: 'string' },
    help: { type: 'boolean' },
  },
});
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

const language: Language = (options.sql ? sqlLanguage : nativeLanguage)(options.features?.split(','));
const reference = realDruid();
const subject = options.against ? realDruid(options.against) : await miniDruid();

/** Loads the table into both systems, and returns a function that puts a query to both. */
async function loadBoth(table: Table) {
  const fixture = fixtureOf(table, language.tableFeatures);
  const askReference = await reference.load(fixture).catch((error) => {
    if (!UNLOADABLE.applies(error.message, table)) throw error;
  });
  if (!askReference) return async (): Promise<Verdict> => ({ rules: [UNLOADABLE.name] });
  const askSubject = await subject.load(fixture).catch((error) => async () => ({
    status: 500,
    text: `the table did not load: ${error.message}`,
  }));
  return (query: object) => language.judge(query, table, askReference, askSubject);
}

async function shrinkQuery(finding: Finding): Promise<Finding> {
  const askBoth = await loadBoth(finding.table);
  const stillFails = async (query: object) => (await askBoth(query)).difference?.kind === finding.difference.kind;
  const smallerQueries = (query: object) => language.smallerQueries(query, finding.table);
  const query = await shrink(finding.query, smallerQueries, stillFails, QUERY_TRIES);
  return { ...finding, query, difference: (await askBoth(query)).difference ?? finding.difference };
}

async function shrinkTable(finding: Finding): Promise<Finding> {
  const stillFails = async (table: Table) => {
    const askBoth = await loadBoth(table);
    return (await askBoth(finding.query)).difference?.kind === finding.difference.kind;
  };
  return shrinkQuery({ ...finding, table: await shrink(finding.table, smallerTables, stillFails, TABLE_TRIES) });
}

async function printExample(original: Finding): Promise<void> {
  const withSmallQuery = await shrinkQuery(original);
  const { index, table, query, difference } = options.only ? await shrinkTable(withSmallQuery) : withSmallQuery;
  const width = options.only ? Number.POSITIVE_INFINITY : 400;
  if (options.only) for (const load of table.loads) console.log(`  task: ${taskText(load)}`);
  console.log(`  query ${index}: ${language.textOf(query)}`);
  console.log(`    at ${difference.path}`);
  console.log(`    expected ${difference.expected.slice(0, width)}`);
  console.log(`    actual   ${difference.actual.slice(0, width)}`);
}

/** The commonest key comes first. */
function groupBy<T>(items: T[], keyOf: (item: T) => string): [string, T[]][] {
  const keys = [...new Set(items.map(keyOf))];
  const groups = keys.map((key): [string, T[]] => [key, items.filter((item) => keyOf(item) === key)]);
  return groups.sort(([, a], [, b]) => b.length - a.length);
}

async function forEachAtOnce<T>(items: T[], jobs: number, handle: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values();
  const work = async () => {
    for (const item of queue) await handle(item);
  };
  await Promise.all(Array.from({ length: jobs }, work));
}

const indexes = options.only ? [Number(options.only)] : [...Array(Number(options.queries)).keys()];
const findings: Finding[] = [];
const refusals: { index: number; kind: string }[] = [];
const explained: { index: number; rules: string[] }[] = [];
const tableSeed = (index: number) => `${options.seed}/table ${Math.floor(index / language.queriesPerTable)}`;

for (const [seed, tableIndexes] of groupBy(indexes, tableSeed)) {
  const table = language.makeTable(seed);
  const askBoth = await loadBoth(table);
  await forEachAtOnce(tableIndexes, Number(options.jobs), async (index) => {
    const query = language.makeQuery(`${options.seed}/query ${index}`, table);
    const { expected, difference, rules } = await askBoth(query);
    if (expected && expected.status !== 200) refusals.push({ index, kind: refusalKind(expected) });
    if (difference) findings.push({ index, table, query, difference });
    else if (rules.length > 0) explained.push({ index, rules });
  });
  if (process.stderr.isTTY) console.error(`${tableIndexes.at(-1) + 1} queries, ${findings.length} differences`);
}

const kinds = groupBy(findings, (finding) => finding.difference.kind);
for (const [kind, alike] of kinds) {
  console.log(`\n${alike.length} × ${kind}: ${alike.map(({ index }) => index).join(' ')}`);
  for (const finding of alike.slice(0, Number(options.examples))) await printExample(finding);
}
for (const [kind, alike] of options.refusals ? groupBy(refusals, (refusal) => refusal.kind) : []) {
  console.log(`Druid refused ${alike.length}, such as query ${alike[0].index}: ${kind}`);
}
const uses = explained.flatMap(({ index, rules }) => rules.map((rule) => ({ index, rule })));
if (uses.length > 0) console.log('\nExplained:');
for (const [rule, alike] of groupBy(uses, (use) => use.rule)) {
  console.log(`${String(alike.length).padStart(6)} × ${rule}, such as query ${alike[0].index}`);
}
console.log(
  `\nSeed ${options.seed} on Druid ${await reference.client.version()}: ${indexes.length} queries, of which Druid ` +
    `refused ${refusals.length}. ${indexes.length - explained.length - findings.length} agree, ${explained.length} ` +
    `differ as explained, and ${findings.length} differ without explanation, in ${kinds.length} kinds.`,
);
await subject.close?.();
process.exitCode = findings.length === 0 ? 0 : 1;
