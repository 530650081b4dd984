/** EXPLAIN PLAN FOR: Druid's three columns, with our plan in the first. */
import { groupItems } from '../base/collections.js';
import { stringifyJson } from '../base/json.js';
import { exprsOfFold, exprsOfWindowFunction } from '../engine/optimize/columns.js';
import type { NamedExpr, Plan, SortKey } from '../engine/plan.js';
import type { Expr } from '../expression/expr.js';
import { condense, formatInterval } from '../time/interval.js';
import type { RelationColumn } from './bind/relation.js';
import { nativeTypeOf } from './types.js';

export function explain(plan: Plan, columns: readonly RelationColumn[]): Record<string, string> {
  const dataSources = new Set<string>();
  const query = describePlan(plan, dataSources);
  const signature = columns.map(({ id, type }) => ({ name: id, type: nativeTypeOf(type) }));
  const columnMappings = columns.map(({ id, name }) => ({ queryColumn: id, outputColumn: name }));
  return {
    PLAN: stringifyJson([{ query, signature, columnMappings }]),
    RESOURCES: stringifyJson([...dataSources].sort().map((name) => ({ name, type: 'DATASOURCE' }))),
    ATTRIBUTES: stringifyJson({ statementType: 'SELECT' }),
  };
}

/** Adds the datasources that the plan reads to `dataSources`. */
function describePlan(plan: Plan, dataSources: Set<string>): object {
  const describe = (input: Plan) => describePlan(input, dataSources);
  const node = plan.kind;
  switch (plan.kind) {
    case 'scan': {
      const names = [...groupItems(plan.slices, ({ segment }) => segment.dataSource).keys()];
      for (const name of names) dataSources.add(name);
      const intervals = condense(plan.slices.map(({ interval }) => interval)).map((interval) =>
        formatInterval(interval),
      );
      return { node, dataSources: names, intervals, segments: new Set(plan.slices.map(({ segment }) => segment)).size };
    }
    case 'table':
      return { node, rows: plan.table.rowCount };
    case 'filter':
      return { node, condition: textOf(plan.condition), input: describe(plan.input) };
    case 'project':
      return { node, columns: plan.columns.map(assignment), input: describe(plan.input) };
    case 'unnest':
      return { node, column: assignment(plan.column), input: describe(plan.input) };
    case 'aggregate': {
      const folds = plan.folds.map(
        ({ name, fold }) =>
          `${name} = ${callText(fold.kind === 'reduce' ? fold.reducer : fold.kind, exprsOfFold(fold))}`,
      );
      return { node, keys: plan.keys.map(assignment), folds, input: describe(plan.input) };
    }
    case 'sort':
      return { node, keys: plan.keys.map(keyText), input: describe(plan.input) };
    case 'limit':
      return {
        node,
        count: Number.isFinite(plan.count) ? plan.count : null,
        offset: plan.offset,
        input: describe(plan.input),
      };
    case 'window': {
      const functions = plan.functions.map(
        (each) => `${each.name} = ${callText(each.function.kind, exprsOfWindowFunction(each.function))}`,
      );
      return {
        node,
        partitionBy: plan.partitionBy.map(textOf),
        orderBy: plan.orderBy.map(keyText),
        functions,
        input: describe(plan.input),
      };
    }
    case 'join': {
      const { keepsLeft, keepsRight, leftCondition, pairCondition } = plan;
      const keys = plan.keys.map(({ left, right }) => `${textOf(left)} = ${textOf(right)}`);
      const conditions = [leftCondition, pairCondition].flatMap((condition) => (condition ? [textOf(condition)] : []));
      return { node, keys, conditions, keepsLeft, keepsRight, left: describe(plan.left), right: describe(plan.right) };
    }
    case 'union':
      return { node, inputs: plan.inputs.map(describe) };
  }
}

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
