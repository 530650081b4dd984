/** EXPLAIN PLAN FOR: Druid's three columns, with our plan in the first. */
import type { Fold } from '../aggregate/fold.js';
import { stringifyJson } from '../base/json.js';
import { exprsOfFold, exprsOfWindowFunction } from '../engine/optimize/columns.js';
import type { NamedExpr, Plan, PlanOf, SortKey } from '../engine/plan.js';
import type { WindowFunction } from '../engine/window-plan.js';
import type { Expr } from '../expression/expr.js';
import { condense, formatInterval } from '../time/interval.js';
import type { RelationColumn } from './bind/relation.js';
import { nativeTypeOf } from './types.js';

export function explain(
  plan: Plan,
  columns: readonly RelationColumn[],
  dataSources: Iterable<string>,
): Record<string, string> {
  const signature = columns.map(({ id, type }) => ({ name: id, type: nativeTypeOf(type) }));
  const columnMappings = columns.map(({ id, name }) => ({ queryColumn: id, outputColumn: name }));
  return {
    PLAN: stringifyJson([{ query: describePlan(plan), signature, columnMappings }]),
    RESOURCES: stringifyJson([...dataSources].sort().map((name) => ({ name, type: 'DATASOURCE' }))),
    ATTRIBUTES: stringifyJson({ statementType: 'SELECT' }),
  };
}

export function describePlan(plan: Plan): object {
  if (plan.kind === 'watch') return describePlan(plan.input);
  return { node: plan.kind, ...describeNode(plan), ...describeInputs(plan) };
}

function describeInputs(plan: Plan): object {
  if (plan.kind === 'join') return { left: describePlan(plan.left), right: describePlan(plan.right) };
  if (plan.kind === 'union') return { inputs: plan.inputs.map(describePlan) };
  return 'input' in plan ? { input: describePlan(plan.input) } : {};
}

export function describeNode(plan: Exclude<Plan, { kind: 'watch' }>): object {
  switch (plan.kind) {
    case 'scan':
      return describeScan(plan);
    case 'table':
      return { rows: plan.table.rowCount };
    case 'external':
      return { columns: plan.source.columns.map(({ name }) => name) };
    case 'filter':
      return { condition: textOf(plan.condition) };
    case 'project':
      return { columns: plan.columns.map(assignment) };
    case 'unnest':
      return { column: assignment(plan.column) };
    case 'aggregate':
      return {
        keys: plan.keys.map(assignment),
        folds: plan.folds.map(({ name, fold }) => `${name} = ${foldText(fold)}`),
      };
    case 'sort':
      return { keys: plan.keys.map(keyText) };
    case 'limit':
      return { count: Number.isFinite(plan.count) ? plan.count : null, offset: plan.offset };
    case 'window':
      return describeWindow(plan);
    case 'join':
      return describeJoin(plan);
    case 'union':
      return {};
  }
}

function describeScan({ slices }: PlanOf<'scan'>): object {
  const segments = new Set(slices.map(({ segment }) => segment));
  return {
    dataSources: [...new Set(slices.map(({ segment }) => segment.dataSource))],
    intervals: condense(slices.map(({ interval }) => interval)).map((interval) => formatInterval(interval)),
    segments: segments.size,
  };
}

function describeWindow({ partitionBy, orderBy, functions }: PlanOf<'window'>): object {
  const functionText = (definition: WindowFunction) =>
    definition.kind === 'fold'
      ? foldText(definition.fold)
      : callText(definition.kind, exprsOfWindowFunction(definition));
  return {
    partitionBy: partitionBy.map(textOf),
    orderBy: orderBy.map(keyText),
    functions: functions.map((named) => `${named.name} = ${functionText(named.function)}`),
  };
}

function describeJoin(plan: PlanOf<'join'>): object {
  const { keepsLeft, keepsRight, leftCondition, pairCondition } = plan;
  const keys = plan.keys.map(({ left, right }) => `${textOf(left)} = ${textOf(right)}`);
  const conditions = [leftCondition, pairCondition].flatMap((condition) => (condition ? [textOf(condition)] : []));
  return { keys, conditions, keepsLeft, keepsRight };
}

const foldText = (fold: Fold) => callText(fold.kind === 'reduce' ? fold.reducer : fold.kind, exprsOfFold(fold));
const assignment = ({ name, expr }: NamedExpr) => `${name} = ${textOf(expr)}`;
const keyText = ({ expr, descending }: SortKey) => `${textOf(expr)}${descending ? ' descending' : ''}`;
const callText = (name: string, args: readonly Expr[]) => `${name}(${args.map(textOf).join(', ')})`;

function textOf(expr: Expr): string {
  switch (expr.kind) {
    case 'column':
    case 'variable':
      return expr.name;
    case 'literal':
      return stringifyJson(expr.value);
    case 'call':
      return callText(expr.name, expr.args);
    case 'lambda':
      return `(${expr.parameters.join(', ')}) -> ${textOf(expr.body)}`;
    case 'each':
      return textOf(expr.body);
  }
}
