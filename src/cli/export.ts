/** `mini-druid export`: writes a datasource as Druid's segments, or as Parquet with the spec that loads it. */
import { resolve } from 'node:path';
import { invalidInput, suggest } from '../base/errors.js';
import { show } from '../base/schema.js';
import type { Descriptor } from '../cluster/descriptor.js';
import { partOf } from '../cluster/druid-report.js';
import { exportSegments } from '../cluster/export-segments.js';
import { type MetadataSpec, metadataSpecOf } from '../cluster/metadata-spec.js';
import { MetadataStore } from '../cluster/metadata-store.js';
import { counted } from '../database/describe-load.js';
import { openFolder } from './connect.js';
import { readJsonFile } from './files.js';
import { parseFlags, UsageError } from './flags.js';
import { say } from './terminal.js';

const FORMATS = ['segments', 'parquet'];
const FLAGS = { out: { type: 'string' }, format: { type: 'string' }, publish: { type: 'string' } } as const;

export async function run(args: string[]): Promise<void> {
  const { flags, file: dataSource } = parseFlags(args, FLAGS, 'DATASOURCE');
  const { out, format = 'segments', publish } = flags;
  if (!out) throw new UsageError('Name the folder to write to, with --out DIR');
  if (!FORMATS.includes(format)) throw new UsageError(`There is no format "${format}"; ${suggest(format, FORMATS)}`);
  if (publish !== undefined && format !== 'segments') throw new UsageError('--publish is for --format segments');

  await using database = await openFolder(flags, { createsFolder: false });
  const names = database.snapshot.timeline.dataSources();
  if (!names.includes(dataSource)) {
    throw invalidInput('', `There is no datasource ${show(dataSource)}; ${suggest(dataSource, names)}`);
  }
  if (format === 'parquet') {
    const { exportParquet } = await import('../cluster/export-parquet.js');
    const { files, spec, rowCount } = await exportParquet(database, dataSource, out);
    return say(`Wrote ${counted(rowCount, 'row')} in ${counted(files.length, 'Parquet file')}, which ${spec} loads`);
  }
  const metadataSpec = publish === undefined ? undefined : await readMetadataSpec(publish);
  await using store = metadataSpec && (await MetadataStore.open(metadataSpec));
  describeSegments(await exportSegments(database, dataSource, out, store), resolve(out), metadataSpec).forEach(say);
}

export function describeSegments(descriptors: readonly Descriptor[], folder: string, store?: MetadataSpec): string[] {
  const written = descriptors.filter(({ loadSpec }) => loadSpec.type === 'local');
  return [
    `Wrote ${counted(written.length, 'segment')} below ${folder}`,
    ...(store ? [`Published ${counted(descriptors.length, 'segment')} to ${store.table} in ${store.place}`] : []),
  ];
}

/** The file has a `metadataUpdateSpec`, by itself or in an indexer's spec. */
async function readMetadataSpec(file: string): Promise<MetadataSpec> {
  const json = await readJsonFile(file, 'a metadataUpdateSpec');
  return metadataSpecOf(partOf(json, 'spec', 'ioConfig').metadataUpdateSpec ?? json);
}
