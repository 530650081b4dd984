/** PIVOT and UNPIVOT, each written out as the SELECT that it stands for. */
import { junction, negatedIf, operation } from '../syntax/nodes.js';
import type { Node, Pivot, Placed, Select, SelectItem, Unpivot } from '../syntax/tree.js';
import { isSqlText } from '../types.js';
import { ExpressionBinder, isAggregateCall } from './expression.js';
import { consumed, originOfJoin } from './portability.js';
import { joined, type Relation, type Surroundings, sorted } from './relation.js';
import { Scope } from './scope.js';
import { bindSelect } from './select.js';
import type { StatementContext } from './statement.js';
import { bindValues } from './values.js';
import { nodesIn } from './walk.js';

const WHOLE = { orderBy: [], isOrdered: false, offset: 0, count: Number.POSITIVE_INFINITY };

/**
 * `PIVOT (SUM(x) FOR k IN ('a' AS a))` is `SELECT others, SUM(x) FILTER (WHERE k = 'a') AS a GROUP BY others`.
 */
export function bindPivot(pivot: Pivot, source: Relation, surroundings: Surroundings): Promise<Relation> {
  const { at, measures, axes, choices } = pivot;
  const misfit = measures.find(({ call }) => !isAggregateCall(call) || call.filter);
  if (misfit) throw surroundings.statement.error(misfit.call, 'PIVOT takes an aggregate, with no FILTER or OVER');
  const cells = choices.flatMap(({ values, name }) => {
    const tests = axes.map((axis, index) => operation(values[index].at, '=', axis, values[index]));
    const filter = junction('AND', tests);
    return measures.map(({ call, alias }) => itemOf({ ...call, filter }, alias ? `${name}_${alias}` : name));
  });
  const keys = otherColumns(source, [...axes, ...measures.map(({ call }) => call)], pivot);
  const items = [...keys.map((key) => itemOf(key)), ...cells];
  return selectFrom(
    source,
    { at, items, groupBy: keys.length > 0 ? [{ kind: 'keys', keys }] : undefined },
    surroundings,
  );
}

/**
 * `UNPIVOT (x FOR k IN (a, b))` is `SELECT others, k, CASE n WHEN 0 THEN a WHEN 1 THEN b END AS x`, over a cross join
 * with `VALUES (0, 'a'), (1, 'b')` as `(n, k)`.
 */
export function bindUnpivot(unpivot: Unpivot, source: Relation, surroundings: Surroundings): Promise<Relation> {
  const { at, measures, axes, choices } = unpivot;
  const { statement } = surroundings;
  checkTypesAgree(unpivot, source, statement);
  const numberOf = (index: number): Node => ({ kind: 'number', at, text: String(index) });
  const rows = choices.map(({ labels }, index) => [numberOf(index), ...labels.map(withoutLength)]);
  const labels = bindValues({ kind: 'values', at, rows }, statement);
  // Named by their ids, they hide no column of the source.
  const labelColumns = labels.columns.map((each) => ({ ...each, name: each.id }));
  const [choice, ...labelNames] = labelColumns.map(({ name }): Node => ({ kind: 'name', at, path: [name] }));

  const values = measures.map((_, position): Node => {
    const branches = choices.map(({ columns }, index) => ({
      when: operation(at, '=', choice, numberOf(index)),
      result: columns[position],
    }));
    return { kind: 'case', at, branches };
  });
  const unpivoted = choices.flatMap(({ columns }) => columns);
  const items = [
    ...otherColumns(source, unpivoted, unpivot).map((name) => itemOf(name)),
    ...axes.map((axis, index) => itemOf(labelNames[index], axis)),
    ...measures.map((measure, index) => itemOf(values[index], measure)),
  ];
  const arePresent = values.map((value) => negatedIf(true, operation(at, 'IS NULL', value)));
  const where = unpivot.keepsNulls ? undefined : junction('OR', arePresent);
  const plan = joined(consumed(source, statement), labels.plan);
  const pairs = { ...source, plan, columns: [...source.columns, ...labelColumns], origin: originOfJoin(source) };
  return selectFrom(pairs, { at, items, where }, surroundings);
}

/** A CASE would turn numbers into text to fit them beside strings. */
function checkTypesAgree({ measures, choices }: Unpivot, source: Relation, statement: StatementContext): void {
  const binder = new ExpressionBinder(statement, { name: 'UNPIVOT', scope: new Scope(source.columns) });
  const isText = (node: Node) => isSqlText(binder.value(node).type);
  for (const [position, measure] of measures.entries()) {
    const [first, ...others] = choices.map(({ columns }) => columns[position]);
    const misfit = others.find((other) => isText(other) !== isText(first));
    if (misfit) throw statement.error(misfit, `The columns of '${measure}' differ in type; CAST them in a subquery`);
  }
}

/** Labels are a VARCHAR even if they all have one length. */
function withoutLength(label: Node): Node {
  const { at } = label;
  return label.kind === 'string'
    ? { kind: 'cast', at, value: label, type: { at, name: 'VARCHAR', arrayDepth: 0 } }
    : label;
}

/** The columns of the source that none of `used` names. */
function otherColumns(source: Relation, used: readonly Node[], { at }: Placed): Node[] {
  const names = new Set(nodesIn(used).map((node) => (node.kind === 'name' ? node.path.at(-1) : undefined)));
  return source.columns
    .filter(({ name, isMerged }) => !isMerged && !names.has(name))
    .map(({ name, qualifier = [] }) => ({ kind: 'name', at, path: [...qualifier, name] }));
}

const itemOf = (value: Node, alias?: string): SelectItem => ({ kind: 'value', at: value.at, value, alias });

async function selectFrom(
  source: Relation,
  clauses: Pick<Select, 'at' | 'items' | 'where' | 'groupBy'>,
  surroundings: Surroundings,
): Promise<Relation> {
  const select: Select = { kind: 'select', isDistinct: false, windows: [], ...clauses };
  const { order, ...relation } = await bindSelect(select, WHOLE, source, surroundings);
  return { ...relation, plan: sorted(relation.plan, order) };
}
