/** The faults that are set on an instance. `encounter.ts` has what each does to a request. */
import * as v from 'valibot';
import { type DruidError, invalidInput, limitExceeded, suggest } from '../base/errors.js';
import { flag, integer, show, text } from '../base/schema.js';
import { LONGEST_TIMER_MILLIS } from '../base/timer.js';
import type { Database } from '../database/database.js';
import { closedError } from '../database/lifetime.js';
import { intervalSchema } from '../time/schema.js';
import type { Call } from './call.js';
import { DataDelays } from './data-delays.js';
import { Encounter } from './encounter.js';
import type { Fault, FaultStatus, FaultType } from './fault.js';
import { FILTER_FIELDS, parseFields } from './match.js';
import { fieldAt } from './subject.js';

const MOST_FAULTS = 1000;

const millis = v.pipe(integer(0), v.maxValue(LONGEST_TIMER_MILLIS, `it can be at most ${LONGEST_TIMER_MILLIS}`));
const intervalText = v.pipe(
  text,
  v.check((input) => v.is(intervalSchema, input), 'expected an interval such as 2024-03-01/2024-03-02'),
);

const FIELDS_BY_TYPE: Record<FaultType, v.ObjectEntries> = {
  latency: { millis },
  timeout: { millis: v.optional(millis) },
  capacityExceeded: {},
  unauthorized: {},
  forbidden: {},
  cutOff: { afterBytes: v.optional(integer(0)), dropConnection: v.optional(flag) },
  missingSegments: { interval: v.optional(intervalText), partial: v.optional(flag) },
  taskFailure: { message: v.optional(text) },
  dataDelay: { millis: v.optional(millis) },
};

export interface SetFault<Spec extends Fault = Fault> {
  readonly id: number;
  readonly spec: Spec;
  hits: number;
  /** Ends what the fault holds up. If the reason is a `DruidError`, a request that was held up fails with it. */
  readonly lifted: AbortController;
}

export class Faults {
  /** Oldest first. One that has had its `times` stays, so that a test can read its hits, or end its delay. */
  private faults: SetFault[] = [];
  private lastId = 0;
  private readonly delays = new DataDelays();

  constructor(database: Database) {
    database.asServed = (published) => this.delays.served(published);
    database.lifetime.onClose(() => this.abandon(closedError()));
  }

  add(input: unknown): FaultStatus {
    const spec = parseFault(input);
    if (this.faults.length >= MOST_FAULTS) throw limitExceeded(`${MOST_FAULTS} faults are set; remove some`);
    const fault = { id: ++this.lastId, spec, hits: 0, lifted: new AbortController() };
    this.faults.push(fault);
    return statusOf(fault);
  }

  list(): FaultStatus[] {
    return this.faults.map(statusOf);
  }

  /** Tells whether there was such a fault. The requests that it holds up go on. */
  remove(id: number): boolean {
    const fault = this.faults.find((candidate) => candidate.id === id);
    this.faults = this.faults.filter((other) => other !== fault);
    fault?.lifted.abort();
    return fault !== undefined;
  }

  clear(): void {
    for (const { lifted } of this.faults.splice(0)) lifted.abort();
  }

  /** Removes every fault, and fails the requests that they hold up. */
  abandon(reason: DruidError): void {
    for (const { lifted } of this.faults.splice(0)) lifted.abort(reason);
  }

  encounter(call: () => Call): Encounter | undefined {
    return this.faults.length === 0 ? undefined : new Encounter(call(), [...this.faults], this.delays);
  }
}

function parseFault(input: unknown): Fault {
  const type = fieldAt(input, 'type');
  if (typeof type !== 'string' || !Object.hasOwn(FIELDS_BY_TYPE, type)) {
    const problem = type === undefined ? 'this needs a "type"' : `there is no type ${show(type)}`;
    throw invalidInput('fault', `${problem}; ${suggest(String(type ?? ''), Object.keys(FIELDS_BY_TYPE))}`);
  }
  const fields = { type: text, ...FIELDS_BY_TYPE[type as FaultType], ...FILTER_FIELDS, times: v.optional(integer(1)) };
  return parseFields(fields, input, 'fault') as Fault;
}

function statusOf({ id, spec, hits }: SetFault): FaultStatus {
  return { id, ...spec, hits };
}
