/** `mini-druid serve`: serves Druid's HTTP API until it is interrupted. */
import { type JsonObject, stringifyJson } from '../base/json.js';
import { Database } from '../database/database.js';
import { describeLoad } from '../database/describe-load.js';
import type { ListenOptions, Server } from '../server/options.js';
import { startServer } from '../server/server.js';
import { packageFile, readJsonFile } from './files.js';
import { credentialsOf, openOptionsOf, parseFlags, refuseBoth, wholeNumber } from './flags.js';
import { load, readSpec } from './ingest.js';
import { loadSpecs } from './load-specs.js';
import { note, say } from './terminal.js';

const FLAGS = {
  port: { type: 'string' },
  host: { type: 'string' },
  memory: { type: 'boolean' },
  load: { type: 'string', multiple: true },
  sample: { type: 'boolean' },
  'input-root': { type: 'string', multiple: true },
  'input-host': { type: 'string', multiple: true },
  'allow-host': { type: 'string', multiple: true },
  'allow-anonymous': { type: 'boolean' },
  'test-kit': { type: 'boolean' },
} as const;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

export async function run(args: string[]): Promise<void> {
  const { flags } = parseFlags(args, FLAGS);
  refuseBoth(flags, 'data', 'memory');
  const listenOptions: ListenOptions = {
    port: wholeNumber('--port', flags.port),
    host: flags.host,
    inputRoots: flags['input-root'],
    inputHosts: flags['input-host'],
    allowHosts: flags['allow-host'],
    credentials: credentialsOf(flags),
    allowAnonymous: flags['allow-anonymous'],
    testKit: flags['test-kit'],
    log: note,
  };
  const specs = await Promise.all((flags.load ?? []).map(readSpec));
  const openOptions = openOptionsOf(flags);
  await using database = await Database.open(flags.memory ? { ...openOptions, dataDir: undefined } : openOptions);
  const sampleQuery = flags.sample ? await loadSample(database) : undefined;
  await loadSpecs(database, specs);
  const server = await startServer(database, listenOptions);
  const stopRequested = untilStopSignal();
  announce(server, database);
  if (sampleQuery) suggestQuery(server, sampleQuery, listenOptions.credentials !== undefined);

  await stopRequested;
  if (database.tasks.unfinishedCount > 0) note('Finishing the accepted tasks. Interrupt again to abandon them.');
  await server.close();
}

/** Leaves alone a datasource of the sample's name, whoever stored it. Returns a query to try. */
async function loadSample(database: Database): Promise<JsonObject> {
  const query = (await readJsonFile(packageFile('data/queries/top-pages.json'), 'a native query')) as JsonObject;
  if (!database.snapshot.timeline.dataSources().includes(String(query.dataSource))) {
    const spec = await readSpec(packageFile('data/edits-index.json'));
    describeLoad(await load(database, spec, packageFile('.'))).forEach(note);
  }
  return query;
}

function announce({ url, ports, busyPorts }: Server, { settings }: Database): void {
  for (const port of busyPorts) note(`Another program has port ${port}; send what is meant for it to ${url} instead`);
  note(settings.dataDir ? `The data is in ${settings.dataDir}` : 'The data is in memory, and ends with this process');
  if (ports.length > 1) note(`Every route also answers on ports ${ports.slice(1).join(', ')}`);
  note(`The web console is at ${url}/`);
  say(`mini-druid is ready at ${url}`);
}

function suggestQuery({ url }: Server, query: JsonObject, needsCredentials: boolean): void {
  const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
  const user = needsCredentials ? ' -u USER:PASSWORD' : '';
  say('Try:');
  say(
    `  curl${user} -H 'Content-Type: application/json' ${quoted(`${url}/druid/v2?pretty`)} -d ${quoted(stringifyJson(query))}`,
  );
}

/** A second signal ends the process at once, which loses nothing that was committed. */
function untilStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}
