/** Transforms, expression metrics, appending, and columns whose type differs between segments. */
import type { Feature } from '../feature.js';

export const ingestion: Feature = {
  columns: [
    { name: 'shifting', kind: 'string', values: [null, 1, 2, 10, '3', 2.5], dimension: {} },
    { name: 'shout', kind: 'string', values: [null, 'RED', 'BLUE'], dimension: {} },
    { name: 'doubled', kind: 'long', values: [null, 2, 4], metric: { type: 'longSum', expression: 'small * 2' } },
  ],
  refineLoad(random, { dataSchema, ioConfig, tuningConfig }, index) {
    const dimension = (name: string) => dataSchema.dimensionsSpec.dimensions.find((spec) => spec.name === name) ?? {};
    dimension('shifting').type = random.pick(['string', 'long', 'double', 'auto']);
    dimension('tags').multiValueHandling = random.optional('SORTED_SET', 'ARRAY');
    dataSchema.transformSpec = {
      transforms: [{ type: 'expression', name: 'shout', expression: 'upper(color)' }],
      filter: random.optional({ type: 'not', field: { type: 'selector', dimension: 'color', value: 'green' } }),
    };
    if (index > 0 && random.chance(0.25)) dataSchema.dimensionsSpec.useSchemaDiscovery = true;
    if (index > 0 && !tuningConfig.forceGuaranteedRollup) ioConfig.appendToExisting = random.chance();
  },
};
