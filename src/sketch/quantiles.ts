/** Apache DataSketches' quantiles DoublesSketch: ranks, quantiles and histograms of numbers. */
export { quantilesFromBytes, quantilesToBytes } from './quantiles/bytes.js';
export { describeQuantiles } from './quantiles/describe.js';
export { quantileRank, quantilesAt, quantilesCdf, quantilesHistogram } from './quantiles/queries.js';
export { addToQuantiles, createQuantiles, mergeQuantiles, type Quantiles } from './quantiles/sketch.js';
