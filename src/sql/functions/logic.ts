/** The connectives, and the functions that choose among their arguments. */
import { isDeepStrictEqual } from 'node:util';
import { MANY } from '../../expression/definition.js';
import { call } from '../../expression/expr.js';
import { asCondition, convertTo } from '../cast.js';
import { commonSqlType } from '../common-type.js';
import { isSqlText, nativeTypeOf, type SqlType, type Typed } from '../types.js';
import { direct, operator, routine, summaryOf, withAliases } from './define.js';
import type { SqlCall, SqlFunction } from './definition.js';
import { ANY, CONDITION, either, NUMBER, orNull, passedOn, TEXT, TIMESTAMP } from './operands.js';

function connective(name: string, arity: SqlFunction['arity'], native: string): SqlFunction {
  return operator(name, arity, [CONDITION], ({ args }) => ({
    type: 'BOOLEAN',
    expr: call(native, args.map(asCondition)),
  }));
}

const typeOfChoice = (choices: readonly Typed[]) => commonSqlType(choices.map(({ type }) => type));

/** The arguments are a condition and a result for each WHEN, and then the ELSE. */
function bindCase({ args, session }: SqlCall): Typed {
  const type = typeOfChoice(args.filter((_, index) => index % 2 === 1 || index === args.length - 1));
  const resultAt = (index: number) => convertTo(args[index], type, session).expr;
  const written = args
    .slice(0, -1)
    .flatMap((arg, index) => (index % 2 === 0 ? { when: asCondition(arg), result: resultAt(index + 1) } : []));
  // Druid's planner drops what constant conditions rule out, and may be left with a plain column.
  const possible = written.filter(({ when }) => when.kind !== 'literal' || when.value);
  const certain = possible.findIndex(({ when }) => when.kind === 'literal');
  const branches = certain < 0 ? possible : possible.slice(0, certain);
  const otherwise = certain < 0 ? resultAt(args.length - 1) : possible[certain].result;
  // With one result for every branch, Druid never evaluates the conditions.
  if (branches.every(({ result }) => isDeepStrictEqual(result, otherwise))) return { type, expr: otherwise };
  return { type, expr: call('case_searched', [...branches.flatMap(({ when, result }) => [when, result]), otherwise]) };
}

function bindCoalesce({ args, session }: SqlCall): Typed {
  const type = typeOfChoice(args);
  const values = args.map((arg) => convertTo(arg, type, session).expr);
  return { type, expr: call('coalesce', values) };
}

/** Text wins over numbers, and a time is its milliseconds. */
function extremeType(types: readonly SqlType[]): SqlType {
  const known = types.filter((type) => type !== 'NULL');
  if (known.length === 0) return 'NULL';
  return known.find(isSqlText) ?? (known.every((type) => nativeTypeOf(type) === 'LONG') ? 'BIGINT' : 'DOUBLE');
}

const CHOICE = passedOn(ANY);
const ORDERED = orNull(either(TEXT, NUMBER, TIMESTAMP, CONDITION));

export const LOGIC: readonly SqlFunction[] = [
  connective('AND', [2, MANY], '&&'),
  connective('OR', [2, MANY], '||'),
  connective('NOT', [1, 1], '!'),
  connective('IS TRUE', [1, 1], 'istrue'),
  connective('IS FALSE', [1, 1], 'isfalse'),
  operator('CASE', [3, MANY], [CHOICE], bindCase),
  routine('COALESCE(a, ...)', summaryOf('coalesce'), [CHOICE], bindCoalesce),
  ...withAliases(routine('NVL(a, fallback)', summaryOf('nvl'), [CHOICE], bindCoalesce), 'IFNULL'),
  direct('GREATEST([a, ...])', [ORDERED], extremeType),
  direct('LEAST([a, ...])', [ORDERED], extremeType),
];
