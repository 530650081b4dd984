/** Functions that look for values in an array. Null equals null here. */
import { coercer } from '../../base/cast.js';
import { type ColumnType, elementOf, isArray, isComplex, type Value } from '../../base/types.js';
import { jsonTextOf } from '../../segment/codec.js';
import { type Argument, CONDITION, type FunctionDefinition, type Implementation } from '../definition.js';
import { arrayTypeOf, isFirst, type List } from './array.js';
import { COUNT, documented, failing } from './define.js';
import { byRowType } from './row-type.js';

/** Makes a test of whether an array of this type holds a value. A constant array is indexed, once. */
export function membership(type: ColumnType, array: Argument): (values: List, value: Value) => boolean {
  const element = elementOf(type);
  const keyOf = isArray(element) || isComplex(element) ? jsonTextOf(element) : undefined;
  if (array.constant === undefined) {
    return keyOf
      ? (values, value) => values.map(keyOf).includes(keyOf(value))
      : (values, value) => values.includes(value);
  }
  let keys: ReadonlySet<Value> | undefined;
  return (values, value) => {
    keys ??= new Set(keyOf ? values.map(keyOf) : values);
    return keys.has(keyOf ? keyOf(value) : value);
  };
}

function implementContains([array, sought]: readonly Argument[]): Implementation {
  const type = arrayTypeOf(array);
  const holds = membership(type, array);
  const signature = { ...CONDITION, acceptsNull: true };
  if (isArray(sought.type)) {
    const run = (values: List | null, others: List | null) =>
      values && Number(others?.every((other) => holds(values, other)) ?? false);
    return { ...signature, argTypes: [type], run };
  }
  const toElement = coercer(sought.type, elementOf(type));
  const run = (values: List | null, value: Value) => {
    const element = toElement(value);
    return values && Number((element !== null || value === null) && holds(values, element));
  };
  return { ...signature, argTypes: [type, undefined], run };
}

function implementOverlap([array, other]: readonly Argument[]): Implementation {
  const type = arrayTypeOf(array);
  const holds = membership(type, other);
  const run = (values: List | null, others: List | null) =>
    values && Number(others !== null && values.some((value) => holds(others, value)));
  return { ...CONDITION, argTypes: [type], acceptsNull: true, run };
}

function implementScalarIn([scalar, array]: readonly Argument[]): Implementation {
  const type = arrayTypeOf(array);
  const holds = membership(type, array);
  const toElement = coercer(scalar.type, elementOf(type));
  const toDouble = coercer(scalar.type, 'DOUBLE');
  const mayLoseFraction = type === 'ARRAY<LONG>' && scalar.type !== 'LONG';
  const run = (value: Value, values: List | null) => {
    if (values === null) return null;
    if (value === null) return holds(values, null) ? 1 : null;
    const element = toElement(value);
    if (element === null || (mayLoseFraction && Number(element) !== toDouble(value))) return 0;
    return Number(holds(values, element));
  };
  return { ...CONDITION, argTypes: [undefined, type], acceptsNull: true, run };
}

/** Nothing is converted, so the long 1 is not found among doubles. */
function positionOf(name: string, first: 0 | 1): FunctionDefinition {
  const implement = ([array, sought]: readonly Argument[]): Implementation => {
    if (isArray(sought.type) || isComplex(sought.type)) {
      return failing(name, () => `the second argument must be a scalar, not of type ${sought.type}`);
    }
    const type = arrayTypeOf(array);
    const isSameType = type === arrayTypeOf(sought);
    const run = (values: List | null, value: Value) => {
      const index =
        values && (isSameType || value === null) ? values.findIndex((other) => Object.is(other, value)) : -1;
      return index < 0 ? null : index + first;
    };
    return { ...COUNT, argTypes: [type, undefined], acceptsNull: true, run };
  };
  const summary = `Where \`a\` first occurs, counting from ${first}, or null.`;
  return { ...documented(`${name}(array, a)`, summary), takesArray: isFirst, implement: byRowType(implement, COUNT) };
}

export const ARRAY_SEARCHES: readonly FunctionDefinition[] = [
  {
    ...documented(
      'array_contains(array, a)',
      '1 when the array holds `a` or, if `a` is an array, all of its elements.',
    ),
    takesArray: () => true,
    implement: byRowType(implementContains, CONDITION),
  },
  {
    ...documented('array_overlap(array, other)', '1 when the arrays have an element in common.'),
    takesArray: () => true,
    implement: byRowType(implementOverlap, CONDITION),
  },
  {
    ...documented('scalar_in_array(a, array)', '1 when the array holds `a`. A null that it lacks gives null.'),
    takesArray: (index) => index === 1,
    implement: byRowType(implementScalarIn, CONDITION),
  },
  positionOf('array_offset_of', 0),
  positionOf('array_ordinal_of', 1),
];
