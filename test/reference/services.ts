/** The processes of a small Druid cluster, with their settings. All listen on loopback only. */
import { availableParallelism } from 'node:os';

export const HOST = '127.0.0.1';
export const DEFAULT_PORT = 18888;

export interface Service {
  name: string;
  port: number;
  heap: string;
  /** The main class and its arguments. */
  main: string[];
  properties: Record<string, string | number | boolean>;
  /** Whether its JVM runs at full speed. */
  isTimed?: boolean;
}

export interface ClusterOptions {
  /** The router's. The others take the six ports after it. */
  port: number;
  /** The metadata store, in place of Derby. The folder has the jars of Druid's postgresql-metadata-storage extension. */
  postgres?: { connectURI: string; user: string; password: string; extensionFolder: string };
  timesTasks?: boolean;
  timesQueries?: boolean;
}

const PROCESSING = {
  'druid.processing.numThreads': 2,
  'druid.processing.numMergeBuffers': 6,
  'druid.processing.buffer.sizeBytes': '48MiB',
};

export function clusterServices({ port: routerPort, postgres, timesTasks }: ClusterOptions, folder: string): Service[] {
  const [coordinator, broker, historical, indexer, zooKeeper, derby] = [1, 2, 3, 4, 5, 6].map((n) => routerPort + n);
  const common = {
    'druid.host': HOST,
    'druid.bindOnHost': true,
    'druid.zk.service.host': `${HOST}:${zooKeeper}`,
    'druid.zk.service.sessionTimeoutMs': 600_000,
    // Extensions come from the class path.
    'druid.extensions.loadList': '[]',
    'druid.storage.storageDirectory': `${folder}/deep-storage`,
    'druid.indexer.logs.directory': `${folder}/task-logs`,
    'druid.indexer.task.baseDir': `${folder}/tasks`,
    'druid.lookup.enableLookupSyncOnStartup': false,
    'druid.server.http.numThreads': 40,
  };
  const druid = (name: string, port: number, heap: string, properties: Service['properties']): Service => ({
    name,
    port,
    heap,
    main: ['org.apache.druid.cli.Main', 'server', name],
    properties: { ...common, 'druid.service': `druid/${name}`, 'druid.plaintextPort': port, ...properties },
  });

  return [
    {
      name: 'zookeeper',
      port: zooKeeper,
      heap: '128m',
      main: ['org.apache.zookeeper.server.ZooKeeperServerMain', `${folder}/zoo.cfg`],
      properties: { 'zookeeper.admin.enableServer': false, 'zookeeper.forceSync': 'no' },
    },
    druid('coordinator', coordinator, '1g', {
      ...(postgres ? inPostgres(postgres) : inDerby(derby)),
      'druid.coordinator.asOverlord.enabled': true,
      'druid.coordinator.asOverlord.overlordService': 'druid/overlord',
      'druid.coordinator.startDelay': 'PT1S',
      'druid.coordinator.period': 'PT0.7S',
      'druid.manager.segments.pollDuration': 'PT5S',
      'druid.manager.rules.pollDuration': 'PT5S',
      'druid.manager.config.pollDuration': 'PT5S',
      'druid.manager.lookups.period': 1000,
      'druid.indexer.storage.type': 'metadata',
      'druid.indexer.queue.startDelay': 'PT0S',
      'druid.indexer.queue.restartDelay': 'PT1S',
      'druid.indexer.tasklock.batchAllocationWaitTime': 0,
    }),
    {
      ...druid('indexer', indexer, '2g', {
        ...PROCESSING,
        'druid.worker.capacity': 4,
        'druid.worker.baseTaskDirs': JSON.stringify([`${folder}/tasks`]),
      }),
      isTimed: timesTasks,
    },
    druid('historical', historical, '1500m', {
      ...PROCESSING,
      'druid.segmentCache.locations': JSON.stringify([{ path: `${folder}/segment-cache`, maxSize: '10g' }]),
      'druid.segmentCache.dropSegmentDelayMillis': 0,
      'druid.segmentCache.numLoadingThreads': 4,
      'druid.historical.cache.useCache': false,
      'druid.historical.cache.populateCache': false,
    }),
    druid('broker', broker, '1500m', {
      ...PROCESSING,
      'druid.broker.cache.useCache': false,
      'druid.broker.cache.populateCache': false,
      'druid.sql.planner.metadataRefreshPeriod': 'PT0.5S',
    }),
    druid('router', routerPort, '256m', { 'druid.router.managementProxy.enabled': true }),
  ];
}

function inDerby(port: number): Service['properties'] {
  return {
    'druid.metadata.storage.connector.host': HOST,
    'druid.metadata.storage.connector.port': port,
    'druid.metadata.storage.connector.connectURI': `jdbc:derby://${HOST}:${port}/memory:druid;create=true`,
  };
}

function inPostgres({ connectURI, user, password }: ClusterOptions['postgres']): Service['properties'] {
  return {
    'druid.metadata.storage.type': 'postgresql',
    'druid.metadata.storage.connector.connectURI': connectURI,
    'druid.metadata.storage.connector.user': user,
    'druid.metadata.storage.connector.password': password,
  };
}

const ROOMY = {
  'druid.processing.numThreads': availableParallelism(),
  'druid.processing.numMergeBuffers': 4,
  'druid.processing.buffer.sizeBytes': '400MiB',
  'druid.query.groupBy.maxOnDiskStorage': '10GiB',
  'druid.server.http.maxSubqueryRows': 1_000_000,
};

/** With room for millions of rows, and without the constant polling that keeps tests short: a fair peer in a benchmark. */
export function tuned(service: Service): Service {
  if (service.name === 'coordinator') {
    return { ...service, properties: { ...service.properties, 'druid.coordinator.period': 'PT15S' } };
  }
  if (service.name === 'zookeeper') return service;
  const properties = { ...service.properties, ...(['historical', 'broker'].includes(service.name) && ROOMY) };
  return { ...service, heap: '4g', isTimed: true, properties };
}

export function zooKeeperConfig(port: number, folder: string): string {
  // A long session lets the cluster survive a machine that is busy with other work.
  const settings = {
    dataDir: `${folder}/zookeeper`,
    clientPortAddress: HOST,
    clientPort: port,
    maxSessionTimeout: 600_000,
  };
  return Object.entries(settings)
    .map(([key, value]) => `${key}=${value}\n`)
    .join('');
}
