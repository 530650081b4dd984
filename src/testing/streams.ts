/**
 * Kafka supervisors without a broker. A supervisor reads topics that are in memory, and has no tasks of its own: each
 * change, to a topic or to a supervisor, commits together with the rows of whatever can then be read, or not at all.
 */
import { sumOf } from '../base/collections.js';
import { DruidError, invalidInput } from '../base/errors.js';
import type { JsonObject } from '../base/json.js';
import { overLimit } from '../base/limits.js';
import { parseRequest, show } from '../base/schema.js';
import type { Warn } from '../base/warnings.js';
import type { Database } from '../database/database.js';
import { redactSecrets } from '../database/redact.js';
import { rowAsJson } from '../ingest/infer/origin.js';
import { addReports, emptyReport, type IngestReport } from '../ingest/report.js';
import { type ParsedSupervisor, supervisorSchema, topicSchema } from '../ingest/spec/supervisor.js';
import type { CatalogChange } from '../store/store.js';
import { type Supervisor, supervisorsOf, withSupervisorChange } from '../store/supervisors.js';
import { type Batch, type Reader, Topics } from './topics.js';

export interface ProduceReport {
  readonly topic: string;
  /** That of the first of the events. */
  readonly offset: number;
  /** What each running supervisor of the topic stored. Without one, the events wait in the topic. */
  readonly loads: readonly IngestReport[];
}

interface Step {
  readonly topics: Topics;
  readonly change?: CatalogChange;
  readonly warn: Warn;
  readonly failOnLoss?: boolean;
}

const parsedSpecs = new WeakMap<Supervisor, ParsedSupervisor>();

export function parsed(supervisor: Supervisor): ParsedSupervisor {
  const spec = parsedSpecs.get(supervisor) ?? parseRequest(supervisorSchema, supervisor.spec, 'supervisor', () => {});
  parsedSpecs.set(supervisor, spec);
  return spec;
}

export class Streams {
  topics = Topics.NONE;

  constructor(private readonly database: Database) {}

  list(): Supervisor[] {
    return supervisorsOf(this.database.snapshot.catalog);
  }

  existing(id: string): Supervisor {
    const supervisor = this.list().find((candidate) => candidate.id === id);
    if (!supervisor) throw new DruidError('NOT_FOUND', `[${id}] does not exist`, 'notFound');
    return supervisor;
  }

  /** Creates a supervisor, or replaces the spec of the one with its id. */
  async submit(input: unknown, warn: Warn): Promise<Supervisor> {
    const supervisor = supervisorOf(input, warn);
    await this.database.inTurn(() => {
      const { source = supervisor.source } = this.list().find(({ id }) => id === supervisor.id) ?? {};
      if (source !== supervisor.source) {
        const problem = `${show(supervisor.id)} reads ${show(source)}, which cannot change; terminate it first`;
        throw invalidInput('ioConfig.topic', problem);
      }
      return this.replace(supervisor.id, supervisor, warn);
    });
    return supervisor;
  }

  /** Tells whether that changed anything. */
  setSuspended(id: string, suspended: boolean, warn: Warn): Promise<boolean> {
    return this.database.inTurn(async () => {
      const earlier = this.existing(id);
      if (earlier.suspended === suspended) return false;
      await this.replace(id, { ...earlier, suspended, spec: { ...earlier.spec, suspended } }, warn);
      return true;
    });
  }

  async terminate(id: string, warn: Warn): Promise<void> {
    await this.database.inTurn(() => this.replace(this.existing(id).id, undefined, warn));
  }

  /** Has it go on from `offsets`, or else as a new supervisor would. As in Druid, rows may be stored twice. */
  async reset(id: string, offsets: ReadonlyMap<string, number> | undefined, warn: Warn): Promise<void> {
    await this.database.inTurn(() => {
      const supervisor = this.existing(id);
      const reader = readerOf(supervisor, this.topics);
      const moved = offsets ? new Map([...reader.offsets, ...offsets]) : firstOffsets(supervisor, this.topics);
      return this.commit({ topics: this.topics.withReader(id, { ...reader, offsets: moved }), warn });
    });
  }

  /** The events can be queried, through each running supervisor of the topic, when this resolves. */
  async produce(name: unknown, events: unknown, failOnLoss: boolean, warn: Warn): Promise<ProduceReport> {
    const topic = parseRequest(topicSchema, name, 'topic', warn);
    const messages = messagesOf(events);
    return this.database.inTurn(async () => {
      const offset = this.topics.ends.get(topic) ?? 0;
      if (messages.length === 0) return { topic, offset, loads: [] };
      const topics = withReaders(this.topics, this.list()).withMessages(topic, messages, this.database.clock());
      return { topic, offset, loads: await this.commit({ topics, warn, failOnLoss }) };
    });
  }

  /** How many messages of each of its topics the supervisor has yet to read. */
  lagOf(supervisor: Supervisor): Map<string, number> {
    const { reads } = parsed(supervisor).ioConfig;
    const unread = withReaders(this.topics, [supervisor]).unread(supervisor.id, reads);
    const countIn = (topic: string) => sumOf(unread, (batch) => (batch.topic === topic ? batch.messages.length : 0));
    return new Map([...this.topics.ends.keys()].filter(reads).map((topic) => [topic, countIn(topic)]));
  }

  totalsOf(supervisor: Supervisor): Reader['totals'] {
    return readerOf(supervisor, this.topics).totals;
  }

  private replace(id: string, supervisor: Supervisor | undefined, warn: Warn): Promise<IngestReport[]> {
    const time = this.database.clock();
    const change: CatalogChange = (catalog) => withSupervisorChange(catalog, { id, time, supervisor });
    return this.commit({ topics: this.topics, change, warn });
  }

  private commit({ topics: given, change, warn, failOnLoss = false }: Step): Promise<IngestReport[]> {
    const { database } = this;
    return database.parts.store.transact(async (transaction) => {
      // Each load sees the changes before it, and then all of them are committed as one.
      const changes: CatalogChange[] = [];
      const base = database.snapshot;
      let draft = base;
      const stage = async (next: CatalogChange) => {
        changes.push(next);
        draft = draft.with(next(draft.catalog));
      };
      if (change) await stage(change);
      const supervisors = supervisorsOf(draft.catalog);
      let topics = withReaders(given, supervisors);
      const loads: IngestReport[] = [];
      for (const supervisor of supervisors.filter(({ suspended }) => !suspended)) {
        const batches = topics.unread(supervisor.id, parsed(supervisor).ioConfig.reads);
        if (batches.length === 0) continue;
        const context = database.inlineContext({ ...transaction, commit: stage }, draft, warn);
        const { consume } = await import('./consume.js');
        const load = await consume(parsed(supervisor), batches, { ...context, failOnLoss });
        loads.push(load);
        topics = topics.withReader(supervisor.id, advanced(readerOf(supervisor, topics), batches, load));
      }
      topics = this.withinLimit(topics, supervisors);
      // Something other than a task, such as a new rule, may have been committed meanwhile.
      const applyAll: CatalogChange = (latest) =>
        latest === base.catalog ? draft.catalog : changes.reduce((catalog, next) => next(catalog), latest);
      if (changes.length > 0) await transaction.commit(applyAll);
      this.topics = topics;
      return loads;
    });
  }

  /** Only messages that have been read are forgotten. */
  private withinLimit(topics: Topics, supervisors: readonly Supervisor[]): Topics {
    const { limits } = this.database.settings;
    const isRead = ({ topic, firstOffset, messages }: Batch) => {
      const readers = supervisors.filter((supervisor) => parsed(supervisor).ioConfig.reads(topic));
      const offsets = readers.map((supervisor) => readerOf(supervisor, topics).offsets.get(topic) ?? 0);
      return offsets.length > 0 && Math.min(...offsets) >= firstOffset + messages.length;
    };
    const trimmed = topics.trimmed(limits.maxTopicBytes, isRead);
    if (trimmed.bytes <= limits.maxTopicBytes) return trimmed;
    throw overLimit(limits, 'maxTopicBytes', 'Too many events are unread; start or resume their supervisor');
  }
}

/** An object is sent as JSON, and a string as it is. */
function messagesOf(events: unknown): string[] {
  if (!Array.isArray(events))
    throw invalidInput('events', `expected a list of objects or strings but got ${show(events)}`);
  return Array.from(events, (event, index) =>
    typeof event === 'string' ? event : rowAsJson(event, `events[${index}]`),
  );
}

function supervisorOf(input: unknown, warn: Warn): Supervisor {
  const { id: givenId, suspended, dataSchema, ioConfig } = parseRequest(supervisorSchema, input, 'supervisor', warn);
  const id = givenId ?? dataSchema.dataSource;
  const given = redactSecrets(input) as JsonObject;
  const parts = (given.spec ?? given) as JsonObject;
  const body = { dataSchema: parts.dataSchema, ioConfig: parts.ioConfig, tuningConfig: parts.tuningConfig ?? null };
  // Druid gives a spec back in both of its forms at once.
  const spec = { type: 'kafka', id, spec: body, ...body, context: given.context ?? null, suspended };
  return { id, dataSource: dataSchema.dataSource, source: ioConfig.source, suspended, spec };
}

/** A supervisor that has no place in its topics yet gets one now. */
function withReaders(topics: Topics, supervisors: readonly Supervisor[]): Topics {
  return supervisors.reduce((last, supervisor) => last.withReader(supervisor.id, readerOf(supervisor, last)), topics);
}

function readerOf(supervisor: Supervisor, topics: Topics): Reader {
  const { id, source, dataSource } = supervisor;
  const reader = topics.readers.get(id);
  if (reader?.source === source) return reader;
  return { source, offsets: firstOffsets(supervisor, topics), totals: emptyReport(dataSource) };
}

function firstOffsets(supervisor: Supervisor, topics: Topics): ReadonlyMap<string, number> {
  return parsed(supervisor).ioConfig.useEarliestOffset ? new Map() : topics.ends;
}

function advanced({ source, offsets, totals }: Reader, batches: readonly Batch[], load: IngestReport): Reader {
  const ends = batches.map(({ topic, firstOffset, messages }) => [topic, firstOffset + messages.length] as const);
  const { rows, bytesRead } = addReports({ ...load, ...totals }, load);
  return { source, offsets: new Map([...offsets, ...ends]), totals: { rows, bytesRead } };
}
