/** The scalar functions of sketches, which are native post-aggregators and expression functions. */
import { postAggregatorSchema } from '../../aggregate/post-aggregators.js';
import { notSupported } from '../../base/errors.js';
import { parseRequest } from '../../base/schema.js';
import { JSON_TYPE } from '../../base/types.js';
import { MANY } from '../../expression/definition.js';
import { cast, type Expr } from '../../expression/expr.js';
import { BOUNDED_ESTIMATE_TYPE, HLL_TYPE, THETA_TYPE } from '../../sketch/formats.js';
import { isSqlNumber, type Typed } from '../types.js';
import { SETTING, wholeSetting } from './aggregates/define.js';
import { isLiteral, literalValue } from './constants.js';
import { direct, giving, type Lowering, routine } from './define.js';
import type { Session, SqlFunction } from './definition.js';
import { ANY, CONDITION, INTEGER } from './operands.js';

/** Lowers the JSON of a post-aggregator, whose `field` or `fields` are the sketches. */
function postAggregate(spec: object, sketches: readonly Expr[], { warn }: Session): Expr {
  const fields = sketches.map((_, index) => ({ type: 'fieldAccess', fieldName: String(index) }));
  const operands = fields.length === 1 ? { field: fields[0] } : { fields };
  const state = (name: string) => sketches[Number(name)];
  return parseRequest(postAggregatorSchema, { ...spec, ...operands }, '', warn).lower({ state, finalized: state });
}

const numberOf = (setting: Typed) => Number(literalValue(setting));

/** Druid narrows a lone number to a float, which can move it across a rank. */
const floatOf = (setting: Typed) => Math.fround(numberOf(setting));

export function quantileOf(sketch: Expr, fraction: Typed, session: Session): Expr {
  return postAggregate({ type: 'quantilesDoublesSketchToQuantile', fraction: floatOf(fraction) }, [sketch], session);
}

function description(usage: string, summary: string, type: string): SqlFunction {
  const lower: Lowering = (sketch, { session }) => postAggregate({ type }, sketch, session);
  return routine(usage, summary, [ANY], giving('VARCHAR', lower));
}

/** Druid gives the list as an opaque value that prints as JSON, and not as a SQL array. */
function listQuestion(usage: string, summary: string, type: string, field: string): SqlFunction {
  const lower: Lowering = ([sketch], { args, session }) =>
    cast(postAggregate({ type, [field]: args.slice(1).map(numberOf) }, [sketch], session), JSON_TYPE);
  return routine(usage, summary, [ANY, SETTING], giving(JSON_TYPE, lower));
}

const rank: Lowering = ([sketch], { args, session }) =>
  postAggregate({ type: 'quantilesDoublesSketchToRank', value: floatOf(args[1]) }, [sketch], session);

/** A set operation may have settings in front of its sketches. */
const isSetting = (arg: Typed) => isLiteral(arg) && isSqlNumber(arg.type);

const hllUnion: Lowering = (exprs, { args: [first, second], session }) => {
  if (!isSetting(first)) return postAggregate({ type: 'HLLSketchUnion' }, exprs, session);
  const spec = { type: 'HLLSketchUnion', lgK: wholeSetting(first), tgtHllType: String(literalValue(second)) };
  return postAggregate(spec, exprs.slice(2), session);
};

function thetaSet(func: 'UNION' | 'INTERSECT' | 'NOT', summary: string): SqlFunction {
  const lower: Lowering = (exprs, { args: [first], session }) => {
    const size = isSetting(first) ? wholeSetting(first) : undefined;
    return postAggregate({ type: 'thetaSketchSetOp', func, size }, exprs.slice(size === undefined ? 0 : 1), session);
  };
  const usage = `THETA_SKETCH_${func}([size, ]sketch, other, ...)`;
  return { ...routine(usage, summary, [ANY], giving(THETA_TYPE, lower)), arity: [2, MANY] };
}

/** A function or an aggregate of a kind of sketch that mini-druid does not have. */
export function unsupported(name: string) {
  const bind = (): never => {
    throw notSupported(`The function ${name}`);
  };
  return { name, arity: [0, MANY], bind } as const;
}

export const SKETCH_FUNCTIONS: readonly SqlFunction[] = [
  direct('HLL_SKETCH_ESTIMATE(sketch[, round])', [ANY, CONDITION], 'DOUBLE'),
  direct('HLL_SKETCH_ESTIMATE_WITH_ERROR_BOUNDS(sketch[, deviations])', [ANY, INTEGER], 'DOUBLE ARRAY'),
  {
    ...routine(
      'HLL_SKETCH_UNION([lgK, tgtHllType, ]sketch, other, ...)',
      'The union of HLL sketches.',
      [ANY],
      giving(HLL_TYPE, hllUnion),
    ),
    arity: [2, MANY],
  },
  description('HLL_SKETCH_TO_STRING(sketch)', 'A summary of an HLL sketch.', 'HLLSketchToString'),
  direct('THETA_SKETCH_ESTIMATE(sketch)', [ANY], 'DOUBLE'),
  direct('THETA_SKETCH_ESTIMATE_WITH_ERROR_BOUNDS(sketch, deviations)', [ANY, INTEGER], BOUNDED_ESTIMATE_TYPE),
  thetaSet('UNION', 'A theta sketch of the values that any of the sketches has.'),
  thetaSet('INTERSECT', 'A theta sketch of the values that all of the sketches have.'),
  thetaSet('NOT', 'A theta sketch of the values that only the first sketch has.'),
  routine(
    'DS_GET_QUANTILE(sketch, fraction)',
    'The value that a fraction of the values are at or below.',
    [ANY, SETTING],
    giving('DOUBLE', ([sketch], { args, session }) => quantileOf(sketch, args[1], session)),
  ),
  listQuestion(
    'DS_GET_QUANTILES(sketch, fraction, ...)',
    'A list with the quantile for each fraction.',
    'quantilesDoublesSketchToQuantiles',
    'fractions',
  ),
  listQuestion(
    'DS_HISTOGRAM(sketch, splitPoint, ...)',
    'A list that counts the values between the split points.',
    'quantilesDoublesSketchToHistogram',
    'splitPoints',
  ),
  listQuestion(
    'DS_CDF(sketch, splitPoint, ...)',
    'A list with the rank of each split point, and then 1.',
    'quantilesDoublesSketchToCDF',
    'splitPoints',
  ),
  routine(
    'DS_RANK(sketch, value)',
    'The fraction of the values that are at or below `value`.',
    [ANY, SETTING],
    giving('DOUBLE', rank),
  ),
  description('DS_QUANTILE_SUMMARY(sketch)', 'A summary of a quantiles sketch.', 'quantilesDoublesSketchToString'),
  ...[
    'BLOOM_FILTER_TEST',
    'DS_TUPLE_DOUBLES_INTERSECT',
    'DS_TUPLE_DOUBLES_METRICS_SUM_ESTIMATE',
    'DS_TUPLE_DOUBLES_NOT',
    'DS_TUPLE_DOUBLES_UNION',
  ].map(unsupported),
];
