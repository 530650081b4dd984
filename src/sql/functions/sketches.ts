/** The scalar functions of sketches, which are native post-aggregators and expression functions. */
import { postAggregatorSchema } from '../../aggregate/post-aggregators.js';
import { notSupported } from '../../base/errors.js';
import { parseRequest } from '../../base/schema.js';
import { JSON_TYPE } from '../../base/types.js';
import { MANY } from '../../expression/definition.js';
import { call, cast, type Expr } from '../../expression/expr.js';
import { documented } from '../../expression/functions/define.js';
import { BOUNDED_ESTIMATE_TYPE, HLL_TYPE, THETA_TYPE } from '../../sketch/formats.js';
import type { SqlType, Typed } from '../types.js';
import { isNumber, isWholeNumber, mismatch, numberAt, textAt, wholeNumberAt } from './aggregates/arguments.js';
import type { Session, SqlCall, SqlFunction } from './definition.js';

/** Lowers the JSON of a post-aggregator, whose `field` or `fields` are the sketches. */
function postAggregate(spec: object, sketches: readonly Expr[], { warn }: Session): Expr {
  const fields = sketches.map((_, index) => ({ type: 'fieldAccess', fieldName: String(index) }));
  const operands = fields.length === 1 ? { field: fields[0] } : { fields };
  const state = (name: string) => sketches[Number(name)];
  return parseRequest(postAggregatorSchema, { ...spec, ...operands }, '', warn).lower({ state, finalized: state });
}

/** Druid narrows a lone fraction to a float, which can move it across a rank. */
export function quantileOf(sketch: Expr, fraction: number, session: Session): Expr {
  return postAggregate(
    { type: 'quantilesDoublesSketchToQuantile', fraction: Math.fround(fraction) },
    [sketch],
    session,
  );
}

/** A function whose first argument is a sketch, and whose others configure the post-aggregator. */
function question(type: SqlType, specOf: (site: SqlCall) => object): SqlFunction['bind'] {
  return (site) => ({ type, expr: postAggregate(specOf(site), [site.args[0].expr], site.session) });
}

/** Druid gives the answer as an opaque value that prints as JSON, and not as a SQL array. */
function listQuestion(type: string, field: string): SqlFunction['bind'] {
  return (site) => {
    const numbers = site.args.slice(1).map((_, index) => numberAt(site, index + 1, field));
    const list = postAggregate({ type, [field]: numbers }, [site.args[0].expr], site.session);
    return { type: JSON_TYPE, expr: cast(list, JSON_TYPE) };
  };
}

/** The expression function of the same name, whose second argument need not be a constant. */
function estimate(type: SqlType, second?: 'BOOLEAN' | 'INTEGER'): SqlFunction['bind'] {
  return ({ args, node }) => {
    const fits = (arg: Typed) => (second === 'INTEGER' ? isWholeNumber(arg.type) : arg.type === second);
    if (args.length > 1 && !fits(args[1])) throw mismatch(args[1], `${second} as the second argument`);
    return { type, expr: call(node.name.toLowerCase(), exprsOf(args)) };
  };
}

function hllUnion(site: SqlCall): Typed {
  const hasShape = isNumber(site.args[0].type);
  const shape = hasShape ? { lgK: wholeNumberAt(site, 0, 'lgK'), tgtHllType: textAt(site, 1, 'tgtHllType') } : {};
  const sketches = exprsOf(site.args.slice(hasShape ? 2 : 0));
  return { type: HLL_TYPE, expr: postAggregate({ type: 'HLLSketchUnion', ...shape }, sketches, site.session) };
}

function thetaSet(func: 'UNION' | 'INTERSECT' | 'NOT', summary: string): SqlFunction {
  const bind = (site: SqlCall): Typed => {
    const hasSize = isNumber(site.args[0].type);
    const spec = { type: 'thetaSketchSetOp', func, size: hasSize ? wholeNumberAt(site, 0, 'size') : undefined };
    return { type: THETA_TYPE, expr: postAggregate(spec, exprsOf(site.args.slice(Number(hasSize))), site.session) };
  };
  return { ...documented(`THETA_SKETCH_${func}([size, ]sketch, other, ...)`, summary), arity: [2, MANY], bind };
}

function exprsOf(args: readonly Typed[]): Expr[] {
  return args.map(({ expr }) => expr);
}

/** A function or an aggregate of a kind of sketch that mini-druid does not have. */
export function unsupported(name: string) {
  const bind = (): never => {
    throw notSupported(`The function ${name}`);
  };
  return { name, arity: [0, MANY], bind } as const;
}

export const SKETCH_FUNCTIONS: readonly SqlFunction[] = [
  {
    ...documented('HLL_SKETCH_ESTIMATE(sketch[, round])', 'The distinct count that an HLL sketch estimates.'),
    bind: estimate('DOUBLE', 'BOOLEAN'),
  },
  {
    ...documented(
      'HLL_SKETCH_ESTIMATE_WITH_ERROR_BOUNDS(sketch[, numStdDev])',
      'An array of the estimate of an HLL sketch, its lower bound and its upper bound.',
    ),
    bind: estimate('DOUBLE ARRAY', 'INTEGER'),
  },
  {
    ...documented('HLL_SKETCH_UNION([lgK, tgtHllType, ]sketch, other, ...)', 'The union of HLL sketches.'),
    arity: [2, MANY],
    bind: hllUnion,
  },
  {
    ...documented('HLL_SKETCH_TO_STRING(sketch)', 'A summary of an HLL sketch.'),
    bind: question('VARCHAR', () => ({ type: 'HLLSketchToString' })),
  },
  {
    ...documented('THETA_SKETCH_ESTIMATE(sketch)', 'The distinct count that a theta sketch estimates.'),
    bind: estimate('DOUBLE'),
  },
  {
    ...documented(
      'THETA_SKETCH_ESTIMATE_WITH_ERROR_BOUNDS(sketch, numStdDev)',
      'An object with the estimate of a theta sketch and its bounds.',
    ),
    bind: estimate(BOUNDED_ESTIMATE_TYPE, 'INTEGER'),
  },
  thetaSet('UNION', 'A theta sketch of the values that any of the sketches has.'),
  thetaSet('INTERSECT', 'A theta sketch of the values that all of the sketches have.'),
  thetaSet('NOT', 'A theta sketch of the values that only the first sketch has.'),
  {
    ...documented('DS_GET_QUANTILE(sketch, fraction)', 'The value that a fraction of the values are at or below.'),
    bind: (site) => ({
      type: 'DOUBLE',
      expr: quantileOf(site.args[0].expr, numberAt(site, 1, 'fraction'), site.session),
    }),
  },
  {
    ...documented('DS_GET_QUANTILES(sketch, fraction, ...)', 'A list with the quantile for each fraction.'),
    bind: listQuestion('quantilesDoublesSketchToQuantiles', 'fractions'),
  },
  {
    ...documented('DS_HISTOGRAM(sketch, splitPoint, ...)', 'A list that counts the values between the split points.'),
    bind: listQuestion('quantilesDoublesSketchToHistogram', 'splitPoints'),
  },
  {
    ...documented('DS_CDF(sketch, splitPoint, ...)', 'A list with the rank of each split point, and then 1.'),
    bind: listQuestion('quantilesDoublesSketchToCDF', 'splitPoints'),
  },
  {
    ...documented('DS_RANK(sketch, value)', 'The fraction of the values that are at or below `value`.'),
    bind: question('DOUBLE', (site) => ({
      type: 'quantilesDoublesSketchToRank',
      value: Math.fround(numberAt(site, 1, 'value')),
    })),
  },
  {
    ...documented('DS_QUANTILE_SUMMARY(sketch)', 'A summary of a quantiles sketch.'),
    bind: question('VARCHAR', () => ({ type: 'quantilesDoublesSketchToString' })),
  },
  ...[
    'BLOOM_FILTER_TEST',
    'DS_TUPLE_DOUBLES_INTERSECT',
    'DS_TUPLE_DOUBLES_METRICS_SUM_ESTIMATE',
    'DS_TUPLE_DOUBLES_NOT',
    'DS_TUPLE_DOUBLES_UNION',
  ].map(unsupported),
];
