/** Spells a call of EXTERN, LOCALFILES, INLINE or HTTP as the `inputSource` and `inputFormat` of a task. */
import * as v from 'valibot';
import { invalidInput, messageOf, suggest } from '../../base/errors.js';
import type { Json, JsonObject } from '../../base/json.js';
import { DATA_LIMIT, parseJson } from '../../base/parse-json.js';
import { columnType, object, oneOrMany, parseRequest, show, text } from '../../base/schema.js';
import { ExpressionBinder } from '../bind/expression.js';
import { Scope } from '../bind/scope.js';
import type { StatementContext } from '../bind/statement.js';
import { sqlTypeNamed } from '../cast.js';
import type { From } from '../syntax/tree.js';
import type { TableColumn } from '../table-schema.js';
import { nativeTypeOf } from '../types.js';

export type TableCall = Extract<From, { kind: 'function' }>;
type Arguments = Readonly<Partial<Record<string, Json>>>;

interface TableFunction {
  readonly parameters: readonly string[];
  describe(args: Arguments, columns: readonly TableColumn[]): JsonObject;
}

const signatureSchema = v.array(object({ name: text, type: columnType }));
const ignoreWarnings = () => {};

/** An argument that holds JSON as text. */
function jsonIn(args: Arguments, name: string): Json {
  const written = parseRequest(text, args[name], name, ignoreWarnings);
  try {
    return parseJson(written, DATA_LIMIT);
  } catch (error) {
    throw invalidInput(name, `${messageOf(error)}, in the JSON of this argument`);
  }
}

/** A function that has arguments for the format too. A delimited file has the declared columns, in their order. */
function formatted(parameters: readonly string[], sourceOf: (args: Arguments) => JsonObject): TableFunction {
  return {
    parameters: [...parameters, 'format', 'listDelimiter', 'skipHeaderRows', 'delimiter'],
    describe: (args, columns) => {
      const { format, listDelimiter = null, skipHeaderRows = null, delimiter = null } = args;
      if (format === undefined) throw invalidInput('format', "this argument is required; add format => 'json'");
      if (delimiter !== null && format !== 'tsv') throw invalidInput('delimiter', "it needs format => 'tsv'");
      const delimited = { columns: columns.map(({ name }) => name), listDelimiter, skipHeaderRows, delimiter };
      const inputFormat = { type: format, ...((format === 'csv' || format === 'tsv') && delimited) };
      return { inputSource: sourceOf(args), inputFormat };
    },
  };
}

function localSource({ baseDir = null, filter = null, files = null }: Arguments): JsonObject {
  if (baseDir === null || !Array.isArray(files)) return { type: 'local', baseDir, filter, files };
  if (filter !== null) throw invalidInput('filter', 'it cannot go with files; keep one of them');
  return { type: 'local', files: files.map((file) => `${baseDir}/${file}`) };
}

function inlineSource({ data }: Arguments): JsonObject {
  return { type: 'inline', data: parseRequest(oneOrMany(text), data, 'data', ignoreWarnings).join('\n') };
}

function httpSource(args: Arguments): JsonObject {
  const { uris = null, userName = null, password = null, passwordEnvVar } = args;
  if (password !== null && passwordEnvVar) throw invalidInput('passwordEnvVar', 'it cannot go with a password');
  return {
    type: 'http',
    uris,
    httpAuthenticationUsername: userName,
    httpAuthenticationPassword: passwordEnvVar ? { type: 'environment', variable: passwordEnvVar } : password,
    requestHeaders: args.headers ? jsonIn(args, 'headers') : null,
  };
}

export const TABLE_FUNCTIONS = new Map<string, TableFunction>([
  [
    'EXTERN',
    {
      parameters: ['inputSource', 'inputFormat', 'signature'],
      describe: (args) => ({ inputSource: jsonIn(args, 'inputSource'), inputFormat: jsonIn(args, 'inputFormat') }),
    },
  ],
  ['LOCALFILES', formatted(['baseDir', 'filter', 'files'], localSource)],
  ['INLINE', formatted(['data'], inlineSource)],
  ['HTTP', formatted(['uris', 'userName', 'password', 'passwordEnvVar', 'headers'], httpSource)],
]);

export function describeCall(call: TableCall, statement: StatementContext) {
  const definition = TABLE_FUNCTIONS.get(call.name);
  if (!definition) {
    const cure = suggest(call.name, [...TABLE_FUNCTIONS.keys(), 'APPEND']);
    throw invalidInput('', `There is no table function ${call.name}; ${cure}`);
  }
  const args = argumentsOf(call, definition.parameters, statement);
  const columns = declaredColumns(call, args, statement);
  return { input: definition.describe(args, columns), columns };
}

function argumentsOf(call: TableCall, parameters: readonly string[], statement: StatementContext): Arguments {
  const binder = new ExpressionBinder(statement, { name: `the arguments of ${call.name}`, scope: new Scope([]) });
  const args: Record<string, Json> = {};
  for (const [index, { name = parameters.at(index), value }] of call.args.entries()) {
    if (name === undefined) throw statement.error(value, `${call.name} takes only ${parameters.join(', ')}`);
    if (!parameters.includes(name)) {
      throw statement.error(value, `${call.name} has no argument ${show(name)}; ${suggest(name, parameters)}`);
    }
    if (name in args) throw statement.error(value, `The argument ${name} is given twice; keep one`);
    args[name] = statement.session.constantOf(binder.value(value).expr) as Json;
  }
  return args;
}

function declaredColumns({ name, columns }: TableCall, args: Arguments, statement: StatementContext): TableColumn[] {
  if (columns && args.signature) throw invalidInput('', `${name} has both a signature and EXTEND; keep one`);
  if (args.signature)
    return parseRequest(signatureSchema, jsonIn(args, 'signature'), 'signature', statement.session.warn);
  if (!columns) throw invalidInput('', `${name} needs its columns; add EXTEND (name VARCHAR, ...) after the call`);
  return columns.map(({ name, type }) => ({ name, type: statement.at(type, () => nativeTypeOf(sqlTypeNamed(type))) }));
}
