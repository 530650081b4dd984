/** The aggregator that a user writes in expressions. */
import * as v from 'valibot';
import { atField, invalidInput } from '../base/errors.js';
import { converted, flag, show, text, variant } from '../base/schema.js';
import { bind } from '../expression/bind.js';
import { and, call, cast, column, columnsOf, type Expr, isNull, literal, not, substitute } from '../expression/expr.js';
import {
  type Combination,
  functionOf,
  lambda,
  variable,
  whole,
} from '../expression/functions/aggregation/accumulator.js';
import { functionNamed } from '../expression/functions/index.js';
import { parseExpression } from '../expression/schema.js';
import { renameColumn } from '../expression/syntax/tokens.js';
import { tableOf } from '../segment/table.js';
import type { Aggregator } from './aggregator.js';

const constant = v.pipe(
  text,
  converted((source: string) => {
    const expr = parseExpression(source);
    if (columnsOf(expr).size > 0) throw invalidInput('', `expected a constant but got ${show(source)}`);
    const { type, constant: value = null } = bind(expr, tableOf(0, []), new Map());
    return { source, type, expr: literal(type, value) };
  }),
);

const BYTE_UNITS = ['', 'k', 'm', 'g'];
const LEAST_MAX_SIZE = 10;

const byteCount = v.pipe(
  text,
  converted((size: string) => {
    const [, digits, unit = '', binary] = /^(\d+)(?:([kmg])(ib?)?)?$/.exec(size.trim().toLowerCase()) ?? [];
    const bytes = Number(digits) * (binary ? 1024 : 1000) ** BYTE_UNITS.indexOf(unit);
    if (bytes >= LEAST_MAX_SIZE) return bytes;
    throw invalidInput('', `expected at least ${LEAST_MAX_SIZE} bytes, such as 4096 or "4KiB", but got ${show(size)}`);
  }),
);

const FIELDS = {
  name: text,
  fields: v.nullish(v.array(text)),
  accumulatorIdentifier: v.nullish(text, '__acc'),
  initialValue: constant,
  initialCombineValue: v.nullish(constant),
  isNullUnlessAggregated: v.nullish(flag, true),
  shouldAggregateNullInputs: v.nullish(flag, true),
  shouldCombineAggregateNullInputs: v.nullish(flag),
  fold: text,
  combine: v.nullish(text),
  compare: v.nullish(text),
  finalize: v.nullish(text),
  maxSizeBytes: v.nullish(
    v.pipe(
      v.custom<number | string>(() => true),
      v.transform(String),
      byteCount,
    ),
    1024,
  ),
};
type Spec = v.InferOutput<v.ObjectSchema<typeof FIELDS, undefined>>;

/** The text of `combine`, and the column in it that stands for a partial result. By default it is the fold. */
function combineOf({ name, fields, fold, combine }: Spec) {
  if (combine) return { source: combine, partial: name };
  if (fields?.length === 1) return { source: fold, partial: fields[0] };
  throw invalidInput('combine', 'this field is required unless fields lists exactly one column');
}

/** Puts values in place of the columns that an expression is given. Any other column is null. */
function over(expr: Expr, values: Readonly<Record<string, Expr>>): Expr {
  return substitute(expr, (name) => (Object.hasOwn(values, name) ? values[name] : literal('STRING', null)));
}

function isUsedAsArray(expr: Expr, field: string): boolean {
  if (expr.kind === 'lambda' || expr.kind === 'each') return isUsedAsArray(expr.body, field);
  if (expr.kind !== 'call') return false;
  const definition = functionNamed(expr.name);
  const takesArray = (index: number) => 'takesArray' in definition && Boolean(definition.takesArray?.(index));
  return expr.args.some((arg, index) =>
    arg.kind === 'column' ? arg.name === field && takesArray(index) : isUsedAsArray(arg, field),
  );
}

function comparatorOf(source: string): Aggregator['comparator'] {
  const compare = atField('compare', () => parseExpression(source));
  const body = cast(over(compare, { o1: variable('o1'), o2: variable('o2') }), 'LONG');
  return (state) => functionOf(body, new Map(['o1', 'o2'].map((name) => [name, state])));
}

function expressionAggregator(spec: Spec): Aggregator {
  const { name, accumulatorIdentifier: accumulator, isNullUnlessAggregated, maxSizeBytes } = spec;
  const parse = (field: string, source: string) => atField(field, () => parseExpression(source, [accumulator]));
  const { source, partial } = combineOf(spec);
  const combine = parse(spec.combine ? 'combine' : 'fold', source);
  const finalize = spec.finalize ? parse('finalize', spec.finalize) : undefined;
  const seed = spec.initialCombineValue ?? spec.initialValue;
  const combinesNulls = spec.shouldCombineAggregateNullInputs ?? spec.shouldAggregateNullInputs;
  // Without `fields`, the rows are partial results already, as in a column that rollup has stored.
  const { body, initial, takesNulls } = spec.fields
    ? { body: parse('fold', spec.fold), initial: spec.initialValue, takesNulls: spec.shouldAggregateNullInputs }
    : { body: combine, initial: seed, takesNulls: combinesNulls };

  const fields = [...columnsOf(body)];
  const inputs = fields.map(column);
  const arrayFields = fields.filter((field) => isUsedAsArray(body, field));
  const next = call('next_accumulator', [initial.expr, ...inputs], { body, accumulator, fields, arrayFields });
  const filter = takesNulls ? undefined : and(inputs.map((input) => not(isNull(whole(input)))));
  const combiner = lambda([accumulator, partial], over(combine, { [partial]: variable(partial) }));
  const combination: Combination = {
    isSeeded: initial.source !== seed.source,
    skipsNull: !combinesNulls,
    isNullUnlessAggregated,
  };
  return {
    name,
    type: seed.type,
    folds: [{ kind: 'accumulate', initial: initial.expr, step: lambda([accumulator], next), maxSizeBytes, filter }],
    state: ([accumulators]) =>
      call('combine_accumulators', [combiner, accumulators, initial.expr, seed.expr], combination),
    finalize: (state) => (finalize ? over(finalize, { o: state }) : state),
    ranksByState: true,
    comparator: spec.compare ? comparatorOf(spec.compare) : undefined,
    combining: {
      type: 'expression',
      name,
      accumulatorIdentifier: accumulator,
      initialValue: spec.initialValue.source,
      initialCombineValue: seed.source,
      isNullUnlessAggregated,
      shouldAggregateNullInputs: spec.shouldAggregateNullInputs,
      shouldCombineAggregateNullInputs: combinesNulls,
      fold: spec.fold,
      combine: renameColumn(source, partial, name),
      ...(spec.compare ? { compare: spec.compare } : {}),
      ...(spec.finalize ? { finalize: spec.finalize } : {}),
      maxSizeBytes,
    },
  };
}

export const EXPRESSION_AGGREGATORS = {
  expression: variant(
    'Accumulates the rows of each segment with `fold`, and then those results with `combine`.',
    FIELDS,
    expressionAggregator,
  ),
};
