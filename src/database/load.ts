/** A load without a spec: it has one inferred, and runs that as a task. Callers import this file on first use. */
import { DruidError } from '../base/errors.js';
import { show } from '../base/schema.js';
import { type ColumnType, isNumeric } from '../base/types.js';
import type { Inference } from '../ingest/infer/infer.js';
import {
  type InferOptions,
  type Settings,
  type SpellOption,
  settingsOf,
  spellInCode,
  type TypeName,
} from '../ingest/infer/options.js';
import type { LoadInput } from '../ingest/infer/origin.js';
import type { Target } from '../ingest/infer/spec.js';
import { IngestError, type IngestProgress, type IngestReport } from '../ingest/report.js';
import type { TaskOrigin } from '../ingest/source.js';
import { schemaOf } from '../sql/table-schema.js';
import { condense, type Interval } from '../time/interval.js';
import type { Caller } from './caller.js';
import { Database } from './database.js';
import type { Profile } from './dry-run.js';
import { temporaryParts } from './parts.js';

export interface LoadOptions extends InferOptions {
  /** Called now and then while the input is read, which happens twice. */
  onProgress?: (progress: IngestProgress) => void;
}

export interface LoadReport extends IngestReport, Inference {
  /** Only a dry run has one. */
  readonly profile?: Profile;
}

export interface LoadRequest {
  readonly dataSource: string;
  readonly input: LoadInput;
  readonly options: LoadOptions;
  readonly spell?: SpellOption;
  readonly caller?: Caller;
  /** Where a file is looked for. By default that is anywhere, from the working folder. */
  readonly origin?: TaskOrigin;
  /** What the datasource holds, where that is in a server and not in the database that reads the input. */
  readonly stored?: StoredData;
}

export interface StoredData {
  readonly intervals: readonly Interval[];
  readonly types: ReadonlyMap<string, TypeName>;
}

const lastLoads = new WeakMap<Database, Promise<unknown>>();

/** Loads take turns, so that each sees the datasource as the one before it left it. */
export function load(database: Database, request: LoadRequest): Promise<LoadReport> {
  const loaded = (lastLoads.get(database) ?? Promise.resolve()).then(() => loadNow(database, request));
  lastLoads.set(
    database,
    Promise.allSettled([loaded]).then(() => {}),
  );
  return loaded;
}

export async function inferLoad(database: Database, request: LoadRequest): Promise<Inference & { settings: Settings }> {
  const { dataSource, input, spell = spellInCode } = request;
  const { onProgress, ...options } = request.options;
  const settings = settingsOf(options, spell);
  const target = targetOf(dataSource, request.stored ?? storedIn(database, dataSource), settings);
  return { ...(await database.infer({ input, target, settings, onProgress }, originOf(request))), settings };
}

async function loadNow(database: Database, request: LoadRequest): Promise<LoadReport> {
  const { settings, ...inference } = await inferLoad(database, request);
  const runIn = async (destination: Database) => {
    const options = {
      ...request.caller,
      ...originOf(request),
      failOnLoss: true,
      onProgress: request.options.onProgress,
    };
    const { outcome } = await destination.submitTask(inference.spec, options);
    const report = await outcome.catch((error) => {
      throw inTermsOfOptions(error, request, settings);
    });
    return { ...report, ...inference };
  };
  if (!settings.dryRun) return runIn(database);

  const { profileOf } = await import('./dry-run.js');
  await using scratch = new Database({ ...database.settings, dataDir: undefined }, temporaryParts(database.parts));
  const report = await runIn(scratch);
  return { ...report, segments: [], profile: await profileOf(scratch, report) };
}

function originOf({ origin }: LoadRequest): TaskOrigin {
  return origin ?? { workingDir: process.cwd() };
}

function storedIn({ snapshot }: Database, dataSource: string): StoredData {
  return {
    intervals: snapshot.timeline.slices(dataSource).map(({ interval }) => interval),
    // Only an append asks, so a load can replace data whose files are damaged.
    get types() {
      return new Map((schemaOf(dataSource, snapshot) ?? []).map(({ name, type }) => [name, typeNameOf(type)]));
    },
  };
}

function targetOf(dataSource: string, stored: StoredData, { append, replace, dryRun, spell }: Settings): Target {
  const covered = condense(stored.intervals);
  if (covered.length > 0 && !append && !replace && !dryRun) {
    const cure = `give ${spell('append')} to add to it, ${spell('replace')} to replace all of it, or another name`;
    throw new DruidError('CONFLICT', `The datasource ${show(dataSource)} exists; ${cure}`);
  }
  return { dataSource, storedTypes: append ? stored.types : new Map(), replaces: replace ? covered : undefined };
}

function typeNameOf(type: ColumnType): TypeName {
  if (isNumeric(type)) return type === 'LONG' ? 'long' : 'double';
  return type === 'STRING' ? 'string' : 'json';
}

/** The task's own message sends the user to a spec, which there is none of. */
function inTermsOfOptions(error: unknown, { input }: LoadRequest, { spell }: Settings): unknown {
  if (!(error instanceof IngestError) || error.report.badRows.length === 0) return error;
  const { rows, badRows } = error.report;
  const [{ line, reason }] = badRows;
  const count = rows.unparseable + rows.processedWithError;
  const place = `${typeof input === 'string' ? input : 'the array'}, line ${line}`;
  const cure = `Correct the input, or allow bad rows with ${spell('maxBadRows', count + rows.filtered)}`;
  const problem = `${reason.replace(/; a missingValue.*/, '')}. ${count} of ${rows.read} rows could not be read`;
  return new IngestError(`${place}: ${problem}, and nothing was stored. ${cure}`, error.report);
}
