/**
 * Druid types each value as it meets it. Here a value whose type varies by row is a COMPLEX<json>, and a function that
 * cares about types is implemented again for each combination of them that turns up.
 */
import { converter, typeOfJson } from '../../base/cast.js';
import type { Json } from '../../base/json.js';
import { type ColumnType, JSON_TYPE, type Value } from '../../base/types.js';
import type { Argument, Implementation } from '../definition.js';
import { implicitConverter } from './conversion.js';
import { rememberLast } from './define.js';

type Implement = (args: readonly Argument[]) => Implementation;

/** The type that an expression sees in a JSON value. Null, and an array with nothing else in it, are of strings. */
export function rowTypeOf(json: Json): ColumnType {
  if (Array.isArray(json) && json.every((element) => element === null)) return 'ARRAY<STRING>';
  return typeOfJson(json) ?? 'STRING';
}

/** `result` is for a function whose type is the same whatever its arguments. `implement` must not give an `emit`. */
export function byRowType(implement: Implement, result: Argument = { type: JSON_TYPE }): Implement {
  return (args) => {
    const isVarying = args.map(({ type }) => type === JSON_TYPE);
    if (!isVarying.includes(true)) return implement(args);
    const byTypes = new Map<string, (values: readonly Value[]) => Value>();
    const specializedFor = rememberLast((...types: (ColumnType | '')[]) =>
      byTypes.getOrInsertComputed(types.join(), () => {
        const actual = args.map((arg, index) => (isVarying[index] ? argumentOf(types[index]) : arg));
        const readers = args.map(({ type }, index) => converter(type, actual[index].type));
        const compute = asFunction(implement(actual), actual, result.type);
        return (values) => compute(values.map((value, index) => readers[index](value)));
      }),
    );
    const run = (...values: Value[]) => {
      const types = values.map((value, index) => (isVarying[index] && value !== null ? rowTypeOf(value as Json) : ''));
      return specializedFor(...types)(values);
    };
    return { ...result, acceptsNull: true, run };
  };
}

function argumentOf(type: ColumnType | ''): Argument {
  return type === '' ? { type: 'STRING', constant: null } : { type };
}

/** Does for one row what the binder and the generator do for a loop. */
export function asFunction(code: Implementation, args: readonly Argument[], resultType: ColumnType) {
  const { argTypes = [] } = code;
  const converters = args.map(({ type }, index) => {
    const wanted = argTypes[Math.min(index, argTypes.length - 1)] as ColumnType | undefined;
    return implicitConverter(type, wanted ?? type);
  });
  const compute = computationOf(code, args.length);
  const acceptsNull = 'run' in code && code.acceptsNull;
  const convertResult = implicitConverter(code.type, resultType);
  return (values: readonly Value[]): Value => {
    const converted = values.map((value, index) => converters[index](value));
    return !acceptsNull && converted.includes(null) ? null : convertResult(compute(...converted));
  };
}

function computationOf(code: Implementation, count: number): (...values: Value[]) => Value {
  if ('run' in code) return code.run as (...values: Value[]) => Value;
  if ('emit' in code) throw new Error('A function that is typed by row must be a template or a plain function');
  const names = Array.from({ length: count }, (_, index) => `operand${index}`);
  return new Function(...names, `return +(${code.inline(...names)});`) as (...values: Value[]) => Value;
}
