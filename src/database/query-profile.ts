/** Runs a query to its end, drops the result, and says where the time went. */
import { sumOf } from '../base/collections.js';
import { invalidInput } from '../base/errors.js';
import { isJsonObject } from '../base/json.js';
import type { Plan } from '../engine/plan.js';
import { Probe } from '../engine/probe.js';
import { asJsonText } from '../query/render.js';
import { type PreparedQuery, prepareQuery } from '../query/run-query.js';
import { describeNode } from '../sql/explain.js';
import { requestOfBody, requestOfCall, type SqlRequest } from '../sql/request.js';
import { parseStatement } from '../sql/run-sql.js';
import type { Database } from './database.js';
import type { ProfiledNode, QueryProfile } from './query-profile-types.js';
import { prepareStatement, type RunOptions } from './sql.js';
import type { SqlOptions } from './sql-types.js';

/** `body` is a native query, or the body of a SQL request. */
export function profileBody(database: Database, body: unknown, options: RunOptions): Promise<QueryProfile> {
  const { warn } = options.warnings;
  const isSql = isJsonObject(body) && 'query' in body && !('queryType' in body);
  return profile(database, options, () =>
    isSql ? prepareSelect(database, requestOfBody(body, warn), options) : prepareQuery(body, warn),
  );
}

export function profileCall(
  database: Database,
  query: string,
  parameters: unknown,
  { context }: SqlOptions,
  options: RunOptions,
): Promise<QueryProfile> {
  const request = requestOfCall(query, parameters, context, options.warnings.warn);
  return profile(database, options, () => prepareSelect(database, request, options));
}

function prepareSelect(database: Database, request: SqlRequest, options: RunOptions): PreparedQuery {
  const parsed = parseStatement(request);
  if (parsed.statement.ingestion) throw invalidInput('', 'An INSERT or a REPLACE has no profile; give only its SELECT');
  return prepareStatement(database, parsed, options);
}

async function profile(database: Database, options: RunOptions, prepare: () => PreparedQuery): Promise<QueryProfile> {
  const start = performance.now();
  const query = prepare();
  const probe = new Probe();
  let { timeline } = database.served;
  const probed: PreparedQuery = {
    ...query,
    run(environment, render) {
      ({ timeline } = environment.snapshot);
      return query.run({ ...environment, probe }, render);
    },
  };
  for await (const _ of database.run(probed, asJsonText, options.warnings.warn, options.signal).pieces);
  const millis = toMicroseconds(performance.now() - start);

  const { dataSources, segments } = probe.touched;
  const stored = [...dataSources].flatMap((name) => timeline.segments(name));
  const plans = nodesBelow(probe);
  return {
    millis,
    rowsScanned: rowsScannedBy(plans),
    segmentsScanned: segments.size,
    segmentsSkipped: stored.filter((segment) => !segments.has(segment)).length,
    plans,
  };
}

function nodesBelow({ inputs }: Probe): ProfiledNode[] {
  return [...inputs].flatMap(([plan, probe]) => (plan.kind === 'watch' ? nodesBelow(probe) : nodeOf(plan, probe)));
}

function nodeOf(plan: Exclude<Plan, { kind: 'watch' }>, probe: Probe): ProfiledNode {
  const millis = toMicroseconds(probe.millis - sumOf([...probe.inputs.values()], (input) => input.millis));
  return { node: plan.kind, millis, rows: probe.rows, details: describeNode(plan), inputs: nodesBelow(probe) };
}

function rowsScannedBy(nodes: readonly ProfiledNode[]): number {
  return sumOf(nodes, ({ node, rows, inputs }) => (node === 'scan' ? rows : rowsScannedBy(inputs)));
}

const toMicroseconds = (millis: number) => Math.round(millis * 1000) / 1000;
