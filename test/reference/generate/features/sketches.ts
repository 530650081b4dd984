/** DataSketches. The tables are too small for any of these to start sampling. */
import { type Draft, NUMERIC, PLAIN, SCALAR } from '../draft.js';
import type { Feature } from '../feature.js';
import { outputName } from '../query.js';

/** Post-aggregators by the type of the aggregator that they read. */
const READERS: Record<string, (draft: Draft, field: object, others: object[]) => object> = {
  thetaSketch: (draft, field, others) => ({
    type: 'thetaSketchEstimate',
    field: draft.pick([
      field,
      {
        type: 'thetaSketchSetOp',
        func: draft.pick(['UNION', 'INTERSECT', 'NOT']),
        fields: [field, draft.pick(others)],
      },
    ]),
    errorBoundsStdDev: draft.optional(2),
  }),
  HLLSketch: (draft, field, others) =>
    draft.pick([
      { type: 'HLLSketchEstimate', field, round: draft.optional(true) },
      { type: 'HLLSketchEstimateWithBounds', field, numStdDev: draft.optional(1, 2) },
      { type: 'HLLSketchEstimate', field: { type: 'HLLSketchUnion', fields: [field, draft.pick(others)] } },
    ]),
  quantilesDoublesSketch: (draft, field) => ({
    field,
    ...draft.pick([
      { type: 'quantilesDoublesSketchToQuantile', fraction: draft.pick([0, 0.5, 0.9, 1]) },
      { type: 'quantilesDoublesSketchToQuantiles', fractions: [0.25, 0.75] },
      { type: 'quantilesDoublesSketchToHistogram', ...draft.pick([{ splitPoints: [0, 2] }, { numBins: 3 }]) },
      { type: 'quantilesDoublesSketchToRank', value: 2 },
      { type: 'quantilesDoublesSketchToCDF', splitPoints: [1, 10] },
    ]),
  }),
};

export const sketches: Feature = {
  columns: [
    { name: 'theta', kind: 'sketch', values: [null], metric: { type: 'thetaSketch', fieldName: 'word' } },
    { name: 'hll', kind: 'sketch', values: [null], metric: { type: 'HLLSketchBuild', fieldName: 'word' } },
    { name: 'spread', kind: 'sketch', values: [null], metric: { type: 'quantilesDoublesSketch', fieldName: 'price' } },
  ],
  aggregator: [
    (draft) => ({ type: 'thetaSketch', fieldName: draft.pick(['theta', draft.name(PLAIN)]) }),
    (draft) => ({ type: 'HLLSketchBuild', fieldName: draft.name(SCALAR), round: draft.optional(true) }),
    (draft) => ({ type: 'HLLSketchMerge', fieldName: 'hll', tgtHllType: draft.optional('HLL_4', 'HLL_8') }),
    (draft) => ({ type: 'quantilesDoublesSketch', fieldName: draft.pick(['spread', draft.name(NUMERIC)]) }),
  ],
  refineQuery(draft, query) {
    for (const [family, read] of Object.entries(READERS)) {
      const names = (query.aggregations ?? []).map(outputName).filter((name) => name.startsWith(family));
      if (names.length === 0) continue;
      const fields = names.map((fieldName) => ({ type: 'fieldAccess', fieldName }));
      const reader = read(draft, fields[0], fields);
      query.postAggregations = [...(query.postAggregations ?? []), { ...reader, name: reader.type }];
    }
  },
};
