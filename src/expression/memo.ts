/** Wraps generated code so that it remembers its results. */
import type { Scope } from '../base/memory.js';
import { portable } from '../base/portable.js';
import { allOf, boxed, type Code, type Truth, unboxed } from './code.js';
import type { Domain } from './domain.js';
import type { KernelBuilder } from './kernel.js';
import { emptyArray, MEMO_FALSE, MEMO_TRUE, MEMO_UNKNOWN } from './runtime.js';

/** Each thread computes the value once for each index in the domain. */
export function rememberValues(code: Code, domain: Domain, kernel: KernelBuilder): Code {
  const index = kernel.temporary('0');
  const memo = kernel.capture(portable(emptyArray, domain.size));
  const cell = `${memo}[${index}]`;
  const read = `(${index} = ${domain.index()}, ${cell} === undefined ? (${cell} = ${boxed(code)}) : ${cell})`;
  return unboxed(read, kernel.temporary());
}

/** The same for a value that is 0, 1 or null, in bytes that the threads share. Two that race write the same byte. */
export function rememberTruths(code: Code, domain: Domain, kernel: KernelBuilder, scope: Scope): Code {
  const index = kernel.temporary('0');
  const state = kernel.temporary('0');
  const cell = kernel.array(scope.zeros(Uint8Array, domain.size))(index);
  const computed = `${code.isNull} ? ${MEMO_UNKNOWN} : ${code.value} + ${MEMO_FALSE}`;
  const read = `(${index} = ${domain.index()}, ${state} = ${cell} || (${cell} = ${computed}))`;
  return {
    isNull: `(${read} === ${MEMO_UNKNOWN})`,
    value: `(${state} - ${MEMO_FALSE})`,
    isPure: false,
    truth: truthOfState(read),
  };
}

export function truthOfState(state: string): Truth {
  return { isTrue: `(${state} === ${MEMO_TRUE})`, isFalse: `(${state} === ${MEMO_FALSE})` };
}

/** Declares a function that computes `code` only when its arguments differ from the last call's. Gives its name. */
export function declareRemembering(code: Code, parameters: readonly string[], kernel: KernelBuilder): string {
  const result = kernel.temporary();
  const lastArgs = parameters.map(() => kernel.temporary());
  const areSame = parameters.map((parameter, index) => `Object.is(${parameter}, ${lastArgs[index]})`);
  const compute = `(${parameters.join(', ')}) => {
    if (${allOf([`${result} !== undefined`, ...areSame], false)}) return ${result};
    ${result} = ${boxed(code)};
    ${parameters.map((parameter, index) => `${lastArgs[index]} = ${parameter};`).join('\n')}
    return ${result};
  }`;
  return kernel.declare('operand', compute);
}
