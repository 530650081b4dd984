/** Times one query on one side or two, once their answers are known to agree. */
import { text } from 'node:stream/consumers';
import { sumOf } from '../../base/collections.js';
import { DruidError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { parseJson } from '../../base/parse-json.js';
import { Database } from '../../database/database.js';
import { requestOfBody, sqlText } from '../../database/sql.js';
import { asJsonText } from '../../query/render.js';
import { arrayText } from '../../server/json-text.js';
import type { Target } from '../connect.js';
import { profileOn } from '../profile.js';
import { firstDifference, type Tolerance } from './difference.js';
import { type BenchQuery, comparable, isNative, pathOf } from './queries.js';
import { type Burst, median, percentile, timeRequests } from './timing.js';

export interface Side {
  readonly name: string;
  readonly target: Target;
  /** The request that this side gets for a query. */
  adapt(body: JsonObject): JsonObject;
}

export interface Method {
  /** By each client. */
  readonly runs: number;
  readonly warmUp: number;
  readonly concurrency: number;
  readonly tolerance: Tolerance;
}

export interface Timing {
  readonly side: string;
  readonly medianMillis: number;
  readonly p95Millis: number;
  readonly queriesPerSecond: number;
  /** Null for a server that does not tell, as Druid does not. */
  readonly rowsScanned: number | null;
  readonly rowsPerSecond: number | null;
  readonly millis: readonly number[];
}

/** A query with a `problem` has no timings. */
export interface Measurement {
  readonly name: string;
  readonly timings: readonly Timing[];
  readonly problem?: string;
}

/** The sides alternate this often, so that a busy moment does not fall on one of them. */
const RUNS_IN_A_TURN = 5;

export async function measure(query: BenchQuery, sides: readonly Side[], method: Method): Promise<Measurement> {
  const { name, body } = query;
  try {
    const difference = sides.length > 1 ? await differenceOf(body, sides, method.tolerance) : undefined;
    if (difference) return { name, timings: [], problem: `The answers differ: ${difference}` };
    return { name, timings: await time(body, sides, method) };
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    return { name, timings: [], problem: error.message };
  }
}

async function differenceOf(body: JsonObject, sides: readonly Side[], tolerance: Tolerance) {
  const [one, other] = await Array.fromAsync(sides, async (side) => {
    const answer = await text(answerOf(side, side.adapt(body)));
    try {
      return parseJson(answer);
    } catch {
      throw new DruidError('RUNTIME_FAILURE', `${side.name}: The answer is not JSON, or was cut short`);
    }
  });
  return firstDifference(comparable(body, one), comparable(body, other), tolerance);
}

async function time(body: JsonObject, sides: readonly Side[], { runs, warmUp, concurrency }: Method) {
  const players = sides.map((side) => {
    const request = side.adapt(body);
    const send = async () => {
      for await (const _ of answerOf(side, request));
    };
    const burst = (count: number, clients: number) => timeRequests(Array(count * clients).fill(send), clients);
    return { side, request, burst, bursts: [] as Burst[] };
  });
  for (const { burst } of players) await burst(warmUp, 1);
  for (let done = 0; done < runs; done += RUNS_IN_A_TURN) {
    const inOrder = (done / RUNS_IN_A_TURN) % 2 === 0 ? players : players.toReversed();
    for (const { burst, bursts } of inOrder)
      bursts.push(await burst(Math.min(RUNS_IN_A_TURN, runs - done), concurrency));
  }
  return Array.fromAsync(players, async ({ side, request, bursts }) =>
    timingOf(side.name, bursts, await rowsScannedBy(side.target, request)),
  );
}

function timingOf(side: string, bursts: readonly Burst[], rowsScanned: number | null): Timing {
  const millis = bursts.flatMap((burst) => burst.millis);
  const queriesPerSecond = (1000 * millis.length) / sumOf(bursts, (burst) => burst.totalMillis);
  const rowsPerSecond = rowsScanned === null ? null : rowsScanned * queriesPerSecond;
  const [medianMillis, p95Millis] = [median(millis), percentile(millis, 0.95)];
  return { side, medianMillis, p95Millis, queriesPerSecond, rowsScanned, rowsPerSecond, millis };
}

/** The query has just been answered, so a refusal means that the server has no profiles. */
async function rowsScannedBy(target: Target, request: JsonObject): Promise<number | null> {
  try {
    return (await profileOn(target, request))?.rowsScanned ?? null;
  } catch (error) {
    if (!(error instanceof DruidError)) throw error;
    return null;
  }
}

/** A failure names the side. */
async function* answerOf({ name, target }: Side, request: JsonObject): AsyncGenerator<string> {
  try {
    yield* textOf(target, request);
  } catch (error) {
    throw error instanceof DruidError ? new DruidError(error.category, `${name}: ${error.message}`) : error;
  }
}

/** A folder writes the same JSON as a server, so that its time differs only by HTTP. */
function textOf(target: Target, request: JsonObject): AsyncIterable<string> {
  if (!(target instanceof Database)) return target.text(pathOf(request), request);
  if (isNative(request)) return arrayText(target.query(request, asJsonText).pieces, false);
  const warnings = target.collectWarnings();
  return sqlText(target, requestOfBody(request, warnings.warn), { warnings, isLocal: true }).pieces;
}
