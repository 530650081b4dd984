/** What the post-aggregators ask of a quantiles sketch. */
import { QUANTILES_TYPE } from '../../../sketch/formats.js';
import {
  describeQuantiles,
  type Quantiles,
  quantileRank,
  quantilesAt,
  quantilesCdf,
  quantilesHistogram,
} from '../../../sketch/quantiles.js';
import type { FunctionDefinition } from '../../definition.js';
import { questionsTo } from './sketch-argument.js';

const question = questionsTo<Quantiles>(QUANTILES_TYPE);

export const QUANTILES_FUNCTIONS: readonly FunctionDefinition[] = [
  question('quantiles_count', 'LONG', (sketch) => sketch.count),
  question('quantile_at', 'DOUBLE', (sketch, fraction: number) => quantilesAt(sketch, [fraction])[0]),
  question('quantiles_at', 'ARRAY<DOUBLE>', quantilesAt),
  question('quantiles_rank', 'DOUBLE', quantileRank),
  question('quantiles_cdf', 'ARRAY<DOUBLE>', quantilesCdf),
  question('quantiles_histogram', 'ARRAY<DOUBLE>', quantilesHistogram),
  question('quantiles_text', 'STRING', describeQuantiles),
];
