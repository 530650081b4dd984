/** Hands a datasource to a cluster as segment files, and runs Druid's standalone indexer on top of that. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalidInput, notSupported } from '../base/errors.js';
import { isJsonObject, type JsonObject } from '../base/json.js';
import { Database } from '../database/database.js';
import type { OpenOptions } from '../database/options.js';
import { temporaryParts } from '../database/parts.js';
import type { IngestProgress } from '../ingest/report.js';
import { writeSegments } from './deep-storage.js';
import type { Descriptor } from './descriptor.js';
import { partOf } from './druid-report.js';
import { metadataSpecOf } from './metadata-spec.js';
import { MetadataStore } from './metadata-store.js';
import { Output } from './output.js';

/** With a `store`, it publishes them too. A failure leaves no file and publishes nothing. */
export async function exportSegments(
  database: Database,
  dataSource: string,
  folder: string,
  store?: MetadataStore,
): Promise<Descriptor[]> {
  using output = new Output(folder);
  const descriptors = await writeSegments(database, dataSource, output);
  await output.sync();
  if (store && descriptors.length > 0) await store.publish(descriptors, output);
  output.isKept = true;
  return descriptors;
}

/** Runs a Hadoop task that has a `segmentOutputPath` and a `metadataUpdateSpec`. It touches no data folder. */
export async function index(input: unknown, options: OpenOptions, onProgress?: (progress: IngestProgress) => void) {
  const spec = hadoopSpecOf(input);
  // The task never sees the password, so no report or history can have it.
  const { metadataUpdateSpec, segmentOutputPath, ...ioConfig } = partOf(spec, 'ioConfig');
  const { workingPath: _unused, ...tuningConfig } = partOf(spec, 'tuningConfig');
  const task = { type: 'index_hadoop', spec: { ...spec, ioConfig, tuningConfig } };
  const folder = localFolderOf(segmentOutputPath);
  const metadataSpec = metadataSpecOf(metadataUpdateSpec);

  // Connecting first shows a wrong password before the work and not after it.
  await using store = await MetadataStore.open(metadataSpec);
  await using budget = await Database.open({ ...options, dataDir: undefined });
  await using database = new Database(budget.settings, temporaryParts(budget.parts));
  const { outcome } = await database.submitTask(task, { workingDir: process.cwd(), failOnLoss: true, onProgress });
  const report = await outcome;
  const descriptors = await exportSegments(database, report.dataSource, folder, store);
  return { report, descriptors, folder, metadataSpec };
}

/** Druid's indexer takes a whole task, or just its `spec`. */
function hadoopSpecOf(input: unknown): JsonObject {
  if (!isJsonObject(input)) throw invalidInput('', 'Expected a JSON object with an index_hadoop task');
  if ((input.type ?? 'index_hadoop') === 'index_hadoop') return 'spec' in input ? partOf(input, 'spec') : input;
  const cure = 'load any other with "mini-druid ingest", and then use "mini-druid export --publish"';
  throw invalidInput('type', `the indexer runs index_hadoop tasks; ${cure}`);
}

function localFolderOf(path: unknown): string {
  if (typeof path !== 'string' || path === '') {
    throw invalidInput('segmentOutputPath', "name the folder for the segments, which the cluster's servers can read");
  }
  if (/^file:(\/\/\/|\/(?!\/))/.test(path)) return fileURLToPath(path);
  const [scheme] = /^\w{2,}:(?=\/)/.exec(path) ?? [];
  if (scheme) throw notSupported(`A segmentOutputPath that is no local folder, but starts with "${scheme}",`);
  return resolve(path);
}
