/** A format's `flattenSpec`, which makes fields of the values that are nested in a record. */
import * as v from 'valibot';
import { byType, converted, flag, object, shortOrFull, show, text, warnWhileParsing } from '../../base/schema.js';
import { checkDistinct } from './columns.js';
import type { FlattenedField, Flattening } from './spec.js';

const expressionField = (type: 'path' | 'jq') =>
  v.pipe(
    object({ name: text, expr: text }),
    v.transform(({ name, expr }): FlattenedField => ({ type, name, expr })),
  );

const rootField = (name: string, key = name): FlattenedField => ({ type: 'tree', name, nodes: [key] });

const fieldSchema = shortOrFull(
  v.pipe(
    text,
    v.transform((name) => rootField(name)),
  ),
  byType(
    { noun: 'flattenSpec field type' },
    {
      root: v.pipe(
        object({ name: text, expr: v.nullish(text) }),
        v.transform(({ name, expr }) => rootField(name, expr ?? name)),
      ),
      path: expressionField('path'),
      jq: expressionField('jq'),
      tree: v.pipe(
        object({ name: text, nodes: v.pipe(v.array(text), v.nonEmpty('list the keys that lead to the value')) }),
        v.transform(({ name, nodes }): FlattenedField => ({ type: 'tree', name, nodes })),
      ),
    },
  ),
);

const flatteningSchema = v.pipe(
  object({ useFieldDiscovery: v.nullish(flag, true), fields: v.nullish(v.array(fieldSchema), []) }),
  converted((flattening): Flattening => {
    const names = flattening.fields.map(({ name }) => name);
    checkDistinct(names, 'flattenSpec');
    return flattening;
  }),
);

export const flattenSpec = v.nullish(flatteningSchema);

/** That of Parquet or Avro. */
export const binaryFlattenSpec = v.nullish(
  v.pipe(
    flatteningSchema,
    v.transform((flattening) => {
      for (const field of flattening.fields) {
        if (field.type !== 'jq' && !(field.type === 'tree' && field.nodes.length > 1)) continue;
        warnWhileParsing(
          'flatten-field-type',
          `The field ${show(field.name)} is a ${field.type} field; write it as a path.`,
        );
      }
      return flattening;
    }),
  ),
);
