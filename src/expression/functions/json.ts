/** Functions that build, read and write whole JSON values. */
import { DruidError, invalidInput } from '../../base/errors.js';
import { isJsonObject, type Json, type JsonObject, stringifyJson } from '../../base/json.js';
import { tryParseJson } from '../../base/parse-json.js';
import { show } from '../../base/schema.js';
import { type ColumnType, JSON_TYPE, type Value } from '../../base/types.js';
import type { FunctionDefinition } from '../definition.js';
import { documented } from './define.js';
import { hashOfText, inHashOrder } from './hash-order.js';

function parseOrRefuse(name: string, text: Value): Json {
  if (typeof text !== 'string') throw invalidInput(name, `invalid input ${show(text)}; give it JSON in a string`);
  const json = tryParseJson(text);
  if (json instanceof DruidError) throw invalidInput(name, `bad string input ${show(text)}: ${json.message}`);
  return json;
}

function buildObject(...values: Json[]): JsonObject {
  const fields = new Map<string, Json>();
  for (let index = 0; index < values.length; index += 2) {
    const name = values[index];
    if (typeof name !== 'string') throw invalidInput('json_object', `a field name must be a STRING, not ${show(name)}`);
    fields.set(name, values[index + 1]);
  }
  return Object.fromEntries(inHashOrder([...fields], ([name]) => hashOfText(name)));
}

function merge(values: readonly Value[], types: readonly ColumnType[]): Json {
  let merged: Json = null;
  for (const [index, value] of values.entries()) {
    const isParsed = value === null || (types[index] === JSON_TYPE && typeof value !== 'string');
    const json = isParsed ? (value as Json) : parseOrRefuse('json_merge', value);
    if (json === null) return null;
    merged = mergePair(merged ?? (Array.isArray(json) ? [] : {}), json);
  }
  return merged;
}

function mergePair(earlier: Json, later: Json): Json {
  if (Array.isArray(earlier) && Array.isArray(later)) return [...earlier, ...later];
  if (isJsonObject(earlier) && isJsonObject(later)) return { ...earlier, ...later };
  throw invalidInput('json_merge', `bad input ${show(later)}; give it only objects, or only arrays`);
}

export const JSON_VALUES: readonly FunctionDefinition[] = [
  {
    ...documented('json_object([name, value, ...])', 'An object with these fields.'),
    implement: (args) => {
      if (args.length % 2 === 1) throw invalidInput('', 'it needs an even number of arguments: a value for each name');
      return { type: JSON_TYPE, argTypes: [JSON_TYPE], acceptsNull: true, run: buildObject };
    },
  },
  {
    ...documented(
      'json_merge(a, b, ...)',
      'Merges objects, with later fields winning, or joins arrays. Strings are parsed.',
    ),
    implement: (args) => {
      const types = args.map(({ type }) => type);
      return { type: JSON_TYPE, acceptsNull: true, run: (...values: Value[]) => merge(values, types) };
    },
  },
  {
    ...documented('parse_json(text)', 'Reads JSON. Other text is an error.'),
    implement: () => ({ type: JSON_TYPE, run: (text: Value) => parseOrRefuse('parse_json', text) }),
  },
  {
    ...documented('try_parse_json(text)', 'Reads JSON. Other text gives null.'),
    implement: () => ({
      type: JSON_TYPE,
      run: (text: Value) => {
        const json = typeof text === 'string' ? tryParseJson(text) : null;
        return json instanceof DruidError ? null : json;
      },
    }),
  },
  {
    ...documented('to_json_string(a)', 'Writes a value as JSON.'),
    implement: () => ({ type: 'STRING', argTypes: [JSON_TYPE], run: stringifyJson }),
  },
];
