/** The schema `sys`: segments, servers and tasks. One process stands for all of Druid's services. */
import { sumOf } from '../../base/collections.js';
import { stringifyJson } from '../../base/json.js';
import { DRUID_VERSION } from '../../base/version.js';
import type { Provenance } from '../../segment/pack.js';
import { hasRows, segmentId } from '../../store/catalog.js';
import { ifReadable } from '../../store/failures.js';
import type { Snapshot } from '../../store/store.js';
import { stateOf, supervisorsOf } from '../../store/supervisors.js';
import { formatIso } from '../../time/iso.js';
import { defineTable, NO_TEXT, type SqlCatalog, type SystemTable } from './definition.js';

const NO_PORT = -1;
const SERVICES = ['coordinator', 'historical', 'broker', 'overlord', 'router'];
const NO_COLUMNS: Pick<Provenance, 'dimensions' | 'metrics'> = { dimensions: [], metrics: [] };
const ONE = ['LONG', () => 1] as const;
const ZERO = ['LONG', () => 0] as const;

function usedSegments({ timeline }: Snapshot) {
  return timeline.usedDataSources().flatMap((name) => timeline.usedEntries(name));
}

function locationOf({ server }: SqlCatalog) {
  if (!server) return { address: 'localhost', host: 'localhost', port: NO_PORT };
  return { ...server, address: `${server.host}:${server.port}` };
}

const segments = defineTable(
  (_, { snapshot }) =>
    usedSegments(snapshot.lag?.published ?? snapshot).map((segment) => ({
      ...segment,
      replicas: snapshot.lag?.loading.has(segment) ? 0 : 1,
      provenance: hasRows(segment) ? ifReadable(() => snapshot.packOf(segment).provenance) : NO_COLUMNS,
    })),
  {
    segment_id: ['STRING', (segment) => segmentId(segment)],
    datasource: ['STRING', ({ dataSource }) => dataSource],
    start: ['STRING', ({ interval }) => formatIso(interval.start)],
    end: ['STRING', ({ interval }) => formatIso(interval.end)],
    size: ['LONG', ({ bytes }) => bytes],
    version: ['STRING', ({ version }) => version],
    partition_num: ['LONG', ({ partition }) => partition],
    num_replicas: ['LONG', ({ replicas }) => replicas],
    num_rows: ['LONG', (segment) => (hasRows(segment) ? segment.rowCount : 0)],
    is_active: ONE,
    is_published: ONE,
    is_available: ['LONG', ({ replicas }) => replicas],
    is_realtime: ZERO,
    is_overshadowed: ZERO,
    shard_spec: ['STRING', ({ shardSpec }) => stringifyJson(shardSpec)],
    dimensions: ['STRING', ({ provenance }) => provenance && stringifyJson(provenance.dimensions)],
    metrics: ['STRING', ({ provenance }) => provenance && stringifyJson(provenance.metrics.map(({ name }) => name))],
    projections: NO_TEXT,
    last_compaction_state: NO_TEXT,
    replication_factor: ONE,
  },
);

const servers = defineTable(
  (catalog, { snapshot }) => {
    const storedBytes = sumOf(usedSegments(snapshot), ({ bytes }) => bytes);
    return SERVICES.map((service) => ({
      ...locationOf(catalog),
      service,
      storedBytes,
      hasData: service === 'historical',
    }));
  },
  {
    server: ['STRING', ({ address }) => address],
    host: ['STRING', ({ host }) => host],
    plaintext_port: ['LONG', ({ port }) => port],
    tls_port: ['LONG', () => NO_PORT],
    server_type: ['STRING', ({ service }) => service],
    tier: ['STRING', ({ hasData }) => (hasData ? '_default_tier' : null)],
    curr_size: ['LONG', ({ hasData, storedBytes }) => (hasData ? storedBytes : 0)],
    // Only the disk limits what can be stored.
    max_size: ['LONG', ({ hasData }) => (hasData ? Number.MAX_SAFE_INTEGER : 0)],
    is_leader: ['LONG', ({ service }) => (service === 'coordinator' || service === 'overlord' ? 1 : null)],
    start_time: ['STRING', () => formatIso(Math.floor(performance.timeOrigin))],
    version: ['STRING', () => DRUID_VERSION],
    labels: NO_TEXT,
  },
);

const serverSegments = defineTable(
  (catalog, { snapshot }) => usedSegments(snapshot).map((segment) => ({ ...locationOf(catalog), segment })),
  { server: ['STRING', ({ address }) => address], segment_id: ['STRING', ({ segment }) => segmentId(segment)] },
);

const tasks = defineTable((catalog) => catalog.tasks(), {
  task_id: ['STRING', ({ id }) => id],
  group_id: ['STRING', ({ groupId }) => groupId],
  type: ['STRING', ({ type }) => type],
  datasource: ['STRING', ({ dataSource }) => dataSource],
  created_time: ['STRING', ({ createdTime }) => createdTime],
  queue_insertion_time: ['STRING', ({ queueInsertionTime }) => queueInsertionTime],
  status: ['STRING', ({ status }) => status],
  runner_status: ['STRING', ({ runnerStatusCode }) => runnerStatusCode],
  duration: ['LONG', ({ duration }) => duration],
  location: NO_TEXT,
  host: NO_TEXT,
  plaintext_port: ['LONG', () => NO_PORT],
  tls_port: ['LONG', () => NO_PORT],
  error_msg: ['STRING', ({ errorMsg }) => errorMsg],
});

const supervisors = defineTable((_, { snapshot }) => supervisorsOf(snapshot.catalog), {
  supervisor_id: ['STRING', ({ id }) => id],
  datasource: ['STRING', ({ dataSource }) => dataSource],
  state: ['STRING', stateOf],
  detailed_state: ['STRING', stateOf],
  healthy: ONE,
  type: ['STRING', () => 'kafka'],
  source: ['STRING', ({ source }) => source],
  suspended: ['LONG', ({ suspended }) => Number(suspended)],
  spec: ['STRING', ({ spec }) => stringifyJson(spec)],
});

export const SYS_TABLES: ReadonlyMap<string, SystemTable> = new Map([
  ['segments', segments],
  ['server_segments', serverSegments],
  ['servers', servers],
  ['supervisors', supervisors],
  ['tasks', tasks],
]);
