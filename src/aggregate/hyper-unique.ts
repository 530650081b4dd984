/** Druid's built-in distinct counts: `hyperUnique` over a column of sketches, and `cardinality` over plain values. */
import * as v from 'valibot';
import { invalidInput } from '../base/errors.js';
import { flag, text, variant } from '../base/schema.js';
import { dimensionSpecSchema } from '../expression/dimension-spec.js';
import { call, column, eachValue } from '../expression/expr.js';
import { HYPER_UNIQUE_TYPE } from '../sketch/formats.js';
import { type HyperUnique, mergeHyperUnique } from '../sketch/hyper-unique.js';
import type { Aggregator } from './aggregator.js';
import { type Fold, type ReducerDefinition, reduction } from './fold.js';
import { round } from './sketch.js';

/** `stored` says that the input is a column, which has to hold sketches. Otherwise the inputs are observations. */
export const HYPER_UNIQUE_REDUCER: ReducerDefinition<'stored' | 'observed', HyperUnique> = {
  name: 'hyperUnique',
  implement: (source) => ({
    type: HYPER_UNIQUE_TYPE,
    create: () => 0,
    merge: mergeHyperUnique,
    adder: (inputs) => {
      const [first] = inputs;
      if (source === 'stored' && first.type !== HYPER_UNIQUE_TYPE && first.constant !== null) {
        const cure = 'load it as a hyperUnique metric, or count it with the cardinality aggregator';
        throw invalidInput('fieldName', `hyperUnique cannot read a column of type ${first.type}; ${cure}`);
      }
      return inputs.length === 1
        ? addOne
        : (sketch, ...others: (HyperUnique | null)[]) => others.reduce<HyperUnique>(addOne, sketch);
    },
  }),
};

function addOne(sketch: HyperUnique, other: HyperUnique | null): HyperUnique {
  return other === null ? sketch : mergeHyperUnique(sketch, other);
}

function distinctCount(name: string, round: boolean, fold: Fold): Aggregator {
  return {
    name,
    type: HYPER_UNIQUE_TYPE,
    folds: [fold],
    state: ([sketch]) => sketch,
    finalize: (sketch) => call(round ? 'hyper_unique_round_estimate' : 'hyper_unique_estimate', [sketch]),
    ranksByState: true,
    combining: { type: 'hyperUnique', name, fieldName: name, isInputHyperUnique: false, round },
  };
}

export const HYPER_UNIQUE_AGGREGATORS = {
  hyperUnique: variant(
    'Estimates a distinct count from sketches that were made at ingestion.',
    { name: text, fieldName: text, isInputHyperUnique: v.nullish(flag, false), round },
    ({ name, fieldName, isInputHyperUnique, round }): Aggregator => {
      const field = column(fieldName);
      const loaded = isInputHyperUnique
        ? call('sketch_from_text', [field], HYPER_UNIQUE_TYPE)
        : call('observe', [field], 'utf8');
      return {
        ...distinctCount(name, round, reduction(HYPER_UNIQUE_REDUCER, [field], 'stored')),
        field: { name: fieldName, type: 'STRING' },
        rollupFolds: [reduction(HYPER_UNIQUE_REDUCER, [loaded], 'observed')],
      };
    },
  ),
  cardinality: variant(
    'Estimates the distinct values of some dimensions, or with `byRow` their distinct combinations. `fieldNames` is an older name for `fields`.',
    {
      name: text,
      fields: v.nullish(v.array(dimensionSpecSchema)),
      fieldNames: v.nullish(v.array(dimensionSpecSchema)),
      byRow: v.nullish(flag, false),
      round,
    },
    ({ name, byRow, round, ...given }): Aggregator => {
      const fields = given.fields ?? given.fieldNames;
      if (!fields) throw invalidInput('fields', 'this field is required');
      // The output type plays no part: a number is hashed as a number unless an extraction has made text of it.
      const values = fields.map((field) => eachValue(field.extract(call('as_dimension', [field.values]))));
      const inputs = byRow ? [call('observe_row', values)] : values.map((value) => call('observe', [value], 'utf16'));
      return distinctCount(name, round, reduction(HYPER_UNIQUE_REDUCER, inputs, 'observed'));
    },
  ),
};
