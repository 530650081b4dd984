/** The conditions by which the journal is filtered and faults choose their requests. */
import * as v from 'valibot';
import { oneOf, parseRequest, show, text } from '../base/schema.js';
import { checkOptionNames } from '../database/options.js';
import { CALL_KINDS, type Call, type CallFilter, plainPath, type Subject } from './call.js';

const ROUTE = /^(?:([A-Z]+) +)?(\/[^*\s]*)(\*)?$/;

const routeSchema = v.pipe(
  text,
  v.regex(ROUTE, ({ input }) => `expected one such as /druid/v2 or POST /druid/indexer/* but got ${show(input)}`),
);

export const FILTER_FIELDS = {
  route: v.optional(routeSchema),
  kind: v.optional(oneOf(CALL_KINDS)),
  source: v.optional(oneOf(['http', 'library'])),
  dataSource: v.optional(text),
  queryType: v.optional(text),
};

/** Unlike Druid's requests, the kit's refuse an unknown field: a misspelled condition would match everything. */
export function parseFields<const Entries extends v.ObjectEntries>(
  entries: Entries,
  input: unknown,
  root: string,
): v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  checkOptionNames(root, input, Object.keys(entries));
  return parseRequest(v.object(entries), input, root, () => {});
}

export function matches({ route, kind, source, dataSource, queryType }: CallFilter, call: Call & Subject): boolean {
  return (
    (route === undefined || isOnRoute(route, call)) &&
    (kind === undefined || kind === call.kind) &&
    (source === undefined || source === call.source) &&
    (dataSource === undefined || call.dataSources.includes(dataSource)) &&
    (queryType === undefined || queryType.toLowerCase() === call.queryType?.toLowerCase())
  );
}

function isOnRoute(route: string, call: Call): boolean {
  const [, method = call.method, path, wildcard] = ROUTE.exec(route) ?? [];
  return method === call.method && (wildcard ? `${call.path}/`.startsWith(path) : call.path === plainPath(path));
}
