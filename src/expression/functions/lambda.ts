/** Functions that apply a lambda to the elements of arrays. */
import { arrayOf, type ColumnType, elementOf, type Value } from '../../base/types.js';
import { boxed, type Code, unboxed } from '../code.js';
import { type Argument, CONDITION, type FunctionDefinition, isNullConstant, type Primitive } from '../definition.js';
import { arrayTypeOf, type List } from './array.js';
import { documented } from './define.js';
import { cartesianProduct } from './sizes.js';

type Lambda = (...values: Value[]) => Value;
type Definition = Omit<Primitive, 'name' | 'arity'>;

/** Given several arrays, Druid converts them all to the type of the last. */
const arrayTypesOf = (arrays: readonly Argument[]) => arrays.map(() => arrayTypeOf(arrays[arrays.length - 1]));
const elementTypesOf = (arrays: readonly Argument[]) => arrayTypesOf(arrays).map(elementOf);
const OVER_ARRAYS = { takesArray: () => true, lambdaParameters: elementTypesOf };

/** Written into the loop, a call over one array has just one lambda, which V8 then inlines. */
function inLoop(call: (lambda: string, array: string, initial: string) => string) {
  return ([lambda, array, initial]: readonly Code[], temporary: () => string): Code => {
    const value = call(lambda.value, `(${array.value})`, initial && boxed(initial));
    return unboxed(boxed({ ...array, value }), temporary());
  };
}

const MAP: Definition = {
  ...OVER_ARRAYS,
  implement: ([lambda, ...arrays]) => {
    const signature = { type: arrayOf(lambda.type), argTypes: [undefined, ...arrayTypesOf(arrays)] };
    if (arrays.length === 1 && !isNullConstant(arrays[0])) {
      return { ...signature, emit: inLoop((compute, values) => `${values}.map(${compute})`) };
    }
    const run = (compute: Lambda, ...lists: List[]) => cartesianProduct(lists).map((values) => compute(...values));
    return { ...signature, run };
  },
};

/** The accumulator keeps the type of its first value, as in Druid: a sum that starts at 0 stays a long. */
function accumulatorType(initial: Argument): ColumnType {
  return isNullConstant(initial) && initial.type === 'STRING' ? 'LONG' : initial.type;
}

const FOLD: Definition = {
  takesArray: () => true,
  lambdaParameters: (rest) => [...elementTypesOf(rest.slice(0, -1)), accumulatorType(rest[rest.length - 1])],
  implement: (args) => {
    const type = accumulatorType(args[args.length - 1]);
    const run = (step: Lambda, ...rest: Value[]) => {
      const lists = rest.slice(0, -1) as (List | null)[];
      if (lists.includes(null)) return null;
      const initial = rest[rest.length - 1];
      return cartesianProduct(lists as List[]).reduce<Value>((total, values) => step(...values, total), initial);
    };
    const signature = { type, argTypes: [type, ...arrayTypesOf(args.slice(1, -1)), type] };
    if (args.length > 3) return { ...signature, acceptsNull: true, run };
    const overOne = (step: string, values: string, initial: string) =>
      `${values}.reduce((total, value) => ${step}(value, total), ${initial})`;
    return { ...signature, emit: inLoop(overOne) };
  },
};

function passes(test: Lambda): (value: Value) => boolean {
  return (value) => (test(value) as number) > 0;
}

function quantifier(method: 'some' | 'every'): Definition {
  return {
    ...OVER_ARRAYS,
    implement: ([, array]) => ({
      ...CONDITION,
      argTypes: ['CONDITION', arrayTypeOf(array)],
      acceptsNull: true,
      run: (test: Lambda, values: List | null) => Number(values?.[method](passes(test)) ?? false),
    }),
  };
}

export const LAMBDAS: readonly FunctionDefinition[] = [
  { ...documented('map(lambda, array)', 'The result of `(x) -> ...` for each element.'), ...MAP },
  {
    ...documented(
      'cartesian_map(lambda, array, ...)',
      'The result of `(x, y) -> ...` for each combination of elements.',
    ),
    ...MAP,
  },
  {
    ...documented('filter(lambda, array)', 'The elements for which `(x) -> ...` is true, or null when there is none.'),
    ...OVER_ARRAYS,
    implement: ([, array]) => {
      const run = (test: Lambda, values: List) => {
        const kept = values.filter(passes(test));
        return kept.length === 0 ? null : kept;
      };
      return { type: arrayTypeOf(array), argTypes: ['CONDITION', arrayTypeOf(array)], run };
    },
  },
  { ...documented('fold(lambda, array, initial)', 'Accumulates the elements with `(x, total) -> ...`.'), ...FOLD },
  {
    ...documented(
      'cartesian_fold(lambda, array, ..., initial)',
      'Accumulates each combination with `(x, y, total) -> ...`.',
    ),
    ...FOLD,
  },
  { ...documented('any(lambda, array)', '1 when `(x) -> ...` is true of some element.'), ...quantifier('some') },
  { ...documented('all(lambda, array)', '1 when `(x) -> ...` is true of every element.'), ...quantifier('every') },
];
