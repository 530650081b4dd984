/** The sketch behind Druid's `hyperUnique` and `cardinality` aggregators. */
export { hyperUniqueFromBytes, hyperUniqueToBytes } from './hyper-unique/bytes.js';
export { estimateHyperUnique } from './hyper-unique/estimate.js';
export {
  observeBytes,
  observeDouble,
  observeFloat,
  observeLong,
  observeRow,
  observeUtf8,
  observeUtf16,
  type RowField,
  type RowFieldType,
} from './hyper-unique/observation.js';
export { addObservation, type HyperUnique, mergeHyperUnique, unionOfHyperUniques } from './hyper-unique/sketch.js';
