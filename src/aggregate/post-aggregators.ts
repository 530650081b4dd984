/** Post-aggregators: expressions of a result row's dimensions, aggregators and earlier post-aggregators. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { isJsonLong, type Json, WholeDouble } from '../base/json.js';
import { byType, columnType, converted, json, oneOf, show, text, type VariantInput, variant } from '../base/schema.js';
import { call, cast, choose, doubleLiteral, type Expr, longLiteral, NULL, substitute } from '../expression/expr.js';
import { expressionSchema } from '../expression/schema.js';
import { hllPostAggregators } from './hll.js';
import { combined, type Nested, optionalName as name, type Operand, type PostAggregator } from './post-aggregator.js';
import { quantilesPostAggregators } from './quantiles.js';
import { statisticsPostAggregators } from './statistics.js';
import { thetaPostAggregators } from './theta.js';

const ordering = v.nullish(oneOf(['numericFirst']));

const operand = v.lazy((): v.GenericSchema => postAggregatorSchema) as unknown as Operand;

export function numberLiteral(value: Json): Expr {
  if (isJsonLong(value)) return longLiteral(value);
  if (typeof value === 'number') return doubleLiteral(value);
  if (value instanceof WholeDouble) return doubleLiteral(value.value);
  throw invalidInput('', `expected a number but got ${show(value)}`);
}

function finalizedField(description: string) {
  return variant(
    description,
    { name, fieldName: text },
    ({ name, fieldName }): PostAggregator => ({ name, lower: (fields) => fields.finalized(fieldName) }),
  );
}

const LEAVES = {
  fieldAccess: variant(
    'The value of a field. For a sketch, that is the sketch itself.',
    { name, fieldName: text },
    ({ name, fieldName }): PostAggregator => ({ name, lower: (fields) => fields.state(fieldName) }),
  ),
  finalizingFieldAccess: finalizedField(
    'The value of a field as a query reports it, such as the estimate of a sketch.',
  ),
  hyperUniqueCardinality: finalizedField('The estimate of a `hyperUnique` or `cardinality` aggregator.'),
  constant: variant(
    'A number.',
    { name, value: v.pipe(json, converted(numberLiteral)) },
    ({ name, value }): PostAggregator => ({ name, lower: () => value }),
  ),
  expression: variant(
    'An expression of the finalized fields.',
    { name: v.nullish(text), expression: expressionSchema, ordering, outputType: v.nullish(columnType) },
    ({ name, expression, ordering, outputType }): PostAggregator => ({
      name,
      isNumericFirst: Boolean(ordering),
      lower: (fields) => {
        const value = substitute(expression, fields.finalized);
        return outputType ? cast(value, outputType) : value;
      },
    }),
  ),
};

const OPERATIONS = {
  '+': (a: Expr, b: Expr) => call('+', [a, b]),
  '-': (a: Expr, b: Expr) => call('-', [a, b]),
  '*': (a: Expr, b: Expr) => call('*', [a, b]),
  '/': (a: Expr, b: Expr) => call('divide_or_zero', [a, b]),
  quotient: (a: Expr, b: Expr) => call('/', [a, b]),
  pow: (a: Expr, b: Expr) => call('pow', [a, b]),
};

/** Unlike the function `least`, this puts NaN above every number, so it wins only where there is no number. */
function leastDouble(values: readonly Expr[]): Expr {
  const infinity = doubleLiteral(Number.POSITIVE_INFINITY);
  const numbers = values.map((value) => choose(call('<=', [value, infinity]), value, NULL));
  return call('nvl', [call('least', numbers), call('least', values)]);
}

function extreme(direction: 'greatest' | 'least', type: 'LONG' | 'DOUBLE') {
  return variant(
    `The ${direction} of the fields that are not null, as a ${type.toLowerCase()}.`,
    { name, fields: v.pipe(v.array(operand), v.minLength(1, 'list at least one field')) },
    ({ name, fields }): PostAggregator => ({
      ...combined(name, fields, (values) => {
        const numbers = values.map((value) => cast(value, type));
        return cast(direction === 'least' && type === 'DOUBLE' ? leastDouble(numbers) : call(direction, numbers), type);
      }),
      isNullGreatest: direction === 'least',
    }),
  );
}

export const POST_AGGREGATORS = {
  ...LEAVES,
  arithmetic: variant(
    'Applies `+`, `-`, `*`, `/`, `quotient` or `pow` to doubles, from left to right. `/` by zero gives 0.',
    {
      name,
      fn: oneOf(Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[]),
      fields: v.pipe(v.array(operand), v.minLength(2, 'list at least two fields')),
      ordering,
    },
    ({ name, fn, fields: operands, ordering }): PostAggregator => ({
      name,
      isNumericFirst: Boolean(ordering),
      lower: (fields) => operands.map((field) => cast(field.lower(fields), 'DOUBLE')).reduce(OPERATIONS[fn]),
    }),
  ),
  longGreatest: extreme('greatest', 'LONG'),
  longLeast: extreme('least', 'LONG'),
  doubleGreatest: extreme('greatest', 'DOUBLE'),
  doubleLeast: extreme('least', 'DOUBLE'),
  ...statisticsPostAggregators(operand),
  ...thetaPostAggregators(operand),
  ...hllPostAggregators(operand),
  ...quantilesPostAggregators(operand),
};

type WithNested<Spec> = {
  [Key in keyof Spec]: Spec[Key] extends Nested
    ? PostAggregatorSpec
    : Spec[Key] extends Nested[]
      ? PostAggregatorSpec[]
      : Spec[Key];
};

export type PostAggregatorSpec = WithNested<VariantInput<typeof POST_AGGREGATORS>>;

const KLL_QUESTIONS = ['CDF', 'Histogram', 'Quantile', 'Quantiles', 'Rank', 'String'];
const TUPLE_QUESTIONS = [
  'Estimate',
  'EstimateAndBounds',
  'NumEntries',
  'Means',
  'Variances',
  'QuantilesSketch',
  'String',
  'Base64String',
  'MetricsSumEstimate',
];

const UNSUPPORTED_POST_AGGREGATORS = [
  ...['buckets', 'customBuckets', 'equalBuckets', 'max', 'min', 'quantile', 'quantiles'],
  ...['arrayOfDoublesSketchConstant', 'arrayOfDoublesSketchSetOp', 'arrayOfDoublesSketchTTest'],
  ...TUPLE_QUESTIONS.map((question) => `arrayOfDoublesSketchTo${question}`),
  ...KLL_QUESTIONS.flatMap((question) => [`KllDoublesSketchTo${question}`, `KllFloatsSketchTo${question}`]),
  ...['momentSketchMax', 'momentSketchMin', 'momentSketchSolveQuantiles'],
  ...['quantileFromDDSketch', 'quantilesFromDDSketch', 'quantileFromTDigestSketch', 'quantilesFromTDigestSketch'],
  ...['percentileSpectatorHistogram', 'percentilesSpectatorHistogram', 'sketchEstimate', 'sketchSetOper'],
];

export const postAggregatorSchema = byType<typeof POST_AGGREGATORS>(
  { noun: 'post-aggregator', unsupported: UNSUPPORTED_POST_AGGREGATORS, hasJavaScript: true },
  POST_AGGREGATORS,
) as unknown as v.GenericSchema<PostAggregatorSpec, PostAggregator>;
