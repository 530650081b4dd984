/** A supervisor's status, statistics and offsets, in the Overlord's forms. */
import { sumOf } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { integer, mapOf, object, parseRequest, show } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import { NO_BROKER, type Supervisor, stateOf } from '../store/supervisors.js';
import { parsed, type Streams } from '../testing/streams.js';
import { formatIso } from '../time/iso.js';
import { averageLength } from '../time/period.js';
import { rowStats } from './task-views.js';

const offsetsSchema = object({ partitions: object({ partitionOffsetMap: mapOf(integer(0)) }) });

export function supervisorStatus(supervisor: Supervisor, streams: Streams, now: number) {
  const { id, dataSource, source, suspended } = supervisor;
  const { replicas, taskDuration, isPattern } = parsed(supervisor).ioConfig;
  const lags = streams.lagOf(supervisor);
  const topics = isPattern ? [...lags.keys()] : [source];
  const byPartition = (counts: ReadonlyMap<string, number>) =>
    new Map(topics.map((topic) => [isPattern ? `${topic}:0` : '0', counts.get(topic) ?? 0]));
  const payload = {
    id,
    dataSource,
    stream: source,
    partitions: topics.length,
    replicas,
    durationSeconds: Math.floor(averageLength(taskDuration) / 1000),
    activeTasks: [],
    publishingTasks: [],
    latestOffsets: byPartition(streams.topics.ends),
    minimumLag: byPartition(lags),
    aggregateLag: sumOf([...lags.values()], (lag) => lag),
    offsetsLastUpdated: formatIso(now),
    suspended,
    healthy: true,
    state: stateOf(supervisor),
    detailedState: stateOf(supervisor),
    recentErrors: [],
    miniDruid: NO_BROKER,
  };
  return { id, generationTime: formatIso(now), payload };
}

/** Druid lists them by task group and task. The supervisor stands for its one task. */
export function supervisorStats(supervisor: Supervisor, streams: Streams) {
  return { 0: new Map([[supervisor.id, { totals: { buildSegments: rowStats(streams.totalsOf(supervisor)) } }]]) };
}

/** The body of `resetOffsets`, as an offset for each topic. */
export function readOffsets(body: unknown, supervisor: Supervisor, warn: Warn): Map<string, number> {
  const { isPattern, reads } = parsed(supervisor).ioConfig;
  const { partitionOffsetMap } = parseRequest(offsetsSchema, body, 'offsets', warn).partitions;
  const topicOf = (partition: string) => {
    if (!isPattern && partition === '0') return supervisor.source;
    if (isPattern && partition.endsWith(':0') && reads(partition.slice(0, -2))) return partition.slice(0, -2);
    const cure = `each topic has one, which is ${isPattern ? '"TOPIC:0"' : '"0"'}`;
    throw invalidInput('partitions.partitionOffsetMap', `there is no partition ${show(partition)}; ${cure}`);
  };
  return new Map([...partitionOffsetMap].map(([partition, offset]) => [topicOf(partition), offset]));
}
