/**
 * One request's meeting with the faults. Each fault is looked for at the step that it affects: on arrival, when a query
 * or a task runs, or when the reply is sent. So a request uses up a fault's `times` only if it comes that far.
 */
import { DruidError } from '../base/errors.js';
import { pause } from '../base/timer.js';
import type { Interceptor, TaskRun } from '../database/caller.js';
import type { Environment } from '../engine/execution.js';
import type { Renderer } from '../query/render.js';
import type { PreparedQuery } from '../query/run-query.js';
import type { Slice } from '../store/timeline.js';
import { ETERNITY, formatInterval, overlaps, parseInterval } from '../time/interval.js';
import { type Call, NATIVE_PATH, SQL_PATH, type Subject } from './call.js';
import type { DataDelays } from './data-delays.js';
import type { Fault, FaultType } from './fault.js';
import { capacityExceeded, forbidden, segmentMissing, timedOut, unauthorized } from './fault-errors.js';
import type { SetFault } from './faults.js';
import { matches } from './match.js';
import { fieldAt, subjectOf } from './subject.js';

type FaultOf<Type extends FaultType> = SetFault<Extract<Fault, { type: Type }>>;

/** Druid's header has room for about this many. */
const MOST_SEGMENTS_NAMED = 50;

export class Encounter implements Interceptor {
  /** The types of the faults that the request has met so far. */
  readonly met: FaultType[] = [];
  private readonly call: Call & Subject;
  /** The segments that a partial answer lacks, in Druid's form, by their JSON. */
  private readonly missing = new Map<string, object>();

  constructor(
    call: Call,
    private readonly faults: readonly SetFault[],
    private readonly delays: DataDelays,
  ) {
    this.call = { ...call, ...subjectOf(call) };
  }

  /** Throws if the request is refused. */
  async arrive(): Promise<void> {
    const refusal = this.take('unauthorized', 'forbidden');
    // A query waits once it is running, so that it can time out or be cancelled meanwhile.
    const isQuery = this.call.kind !== 'task' && [NATIVE_PATH, SQL_PATH].includes(this.call.path);
    if (refusal || !isQuery) await holdUp(this.take('latency'));
    if (refusal) throw refusal.spec.type === 'unauthorized' ? unauthorized() : forbidden();
  }

  query(query: PreparedQuery): PreparedQuery {
    return { ...query, run: (environment, render) => this.runQuery(query, environment, render) };
  }

  task(run: TaskRun): TaskRun {
    const fault = this.take('taskFailure', 'dataDelay');
    if (!fault) return run;
    const { spec, lifted } = fault;
    if (spec.type === 'dataDelay') {
      const delay = { millis: spec.millis, lifted: lifted.signal, awaitedMillis: awaitedMillisOf(this.call.body) };
      return this.delays.delaying(run, delay);
    }
    return async () => {
      throw new DruidError(
        'RUNTIME_FAILURE',
        spec.message ?? 'The task failed, as a fault of the test kit asked',
        'fault',
      );
    };
  }

  /** How to cut a reply that would otherwise succeed. */
  cutOff(): FaultOf<'cutOff'>['spec'] | undefined {
    return this.take('cutOff')?.spec;
  }

  /** The value of the header `X-Druid-Response-Context`, if the answer is partial. */
  responseContext(): object | undefined {
    if (this.missing.size === 0) return undefined;
    const missingSegments = [...this.missing.values()].slice(0, MOST_SEGMENTS_NAMED);
    return this.missing.size > MOST_SEGMENTS_NAMED ? { missingSegments, truncated: true } : { missingSegments };
  }

  private async *runQuery<T>(query: PreparedQuery, environment: Environment, render: Renderer<T>): AsyncGenerator<T> {
    await holdUp(this.take('latency'), environment.signal);
    const failure = this.take('timeout', 'capacityExceeded');
    if (failure?.spec.type === 'capacityExceeded') throw capacityExceeded();
    if (failure) {
      await holdUp(failure as FaultOf<'timeout'>, environment.signal);
      throw timedOut(query.id);
    }
    const outage = this.take('missingSegments');
    const pieces = query.run(outage ? { ...environment, isMissing: this.missingBy(outage) } : environment, render);
    if (this.call.source === 'http' || !this.cutOff()) return yield* pieces;
    // The library has no bytes to cut, so a stream gets its first piece and then fails.
    for await (const piece of pieces) {
      yield piece;
      break;
    }
    throw new DruidError('RUNTIME_FAILURE', 'The result was cut off, as a fault of the test kit asked', 'fault');
  }

  private missingBy({ spec }: FaultOf<'missingSegments'>): (slice: Slice) => boolean {
    const lost = spec.interval === undefined ? ETERNITY : parseInterval(spec.interval);
    const isPartial = spec.partial || String(fieldAt(this.call.body, 'context.returnPartialResults')) === 'true';
    return (slice) => {
      const { dataSource, interval, version, partition } = slice.segment;
      if ((spec.dataSource ?? dataSource) !== dataSource || !overlaps(lost, interval)) return false;
      if (!isPartial) throw segmentMissing(slice);
      const descriptor = { itvl: formatInterval(slice.interval), ver: version, part: partition };
      this.missing.set(JSON.stringify(descriptor), descriptor);
      return true;
    };
  }

  /** The oldest fault of these types that applies, which counts the request as a hit. */
  private take<Type extends FaultType>(...types: Type[]): FaultOf<Type> | undefined {
    if (types.some((type) => this.met.includes(type))) return undefined;
    const fault = this.faults.find((candidate) => types.includes(candidate.spec.type as Type) && this.meets(candidate));
    if (!fault) return undefined;
    fault.hits++;
    this.met.push(fault.spec.type);
    return fault as FaultOf<Type>;
  }

  private meets({ spec, hits, lifted }: SetFault): boolean {
    // A container's health check must not use up a fault that was meant for the code under test.
    const isSpared = this.call.kind === 'status' && spec.route === undefined && spec.kind === undefined;
    return !isSpared && !lifted.signal.aborted && hits < (spec.times ?? Infinity) && matches(spec, this.call);
  }
}

async function holdUp(fault: FaultOf<'latency' | 'timeout'> | undefined, stop?: AbortSignal): Promise<void> {
  if (!fault?.spec.millis) return;
  const signals = stop ? [stop, fault.lifted.signal] : [fault.lifted.signal];
  await pause(fault.spec.millis, signals);
  for (const { reason } of signals) if (reason instanceof DruidError) throw reason;
}

/** How long a task has asked to wait for its segments to be served before it reports success. */
function awaitedMillisOf(body: unknown): number {
  if (String(fieldAt(body, 'context.waitUntilSegmentsLoad')) === 'true') return Infinity;
  const tuning = fieldAt(body, 'spec.tuningConfig') ?? fieldAt(body, 'tuningConfig');
  return Number(fieldAt(tuning, 'awaitSegmentAvailabilityTimeoutMillis')) || 0;
}
