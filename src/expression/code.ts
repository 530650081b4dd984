/** A piece of a generated loop: the JavaScript text of one value. */

/**
 * Nullness is kept apart from the value, so that a nullable number never has to be boxed. `isNull` is evaluated first,
 * and may assign temporaries that `value` reads. `value` is evaluated only when `isNull` is false.
 */
export interface Code {
  readonly isNull: string;
  readonly value: string;
  /** Both texts are cheap, cannot throw and assign nothing, so they may be evaluated in any order, without a branch. */
  readonly isPure: boolean;
  /** Shorter ways to test a condition than through `isNull` and `value`. */
  readonly truth?: Truth;
}

/** Each text stands alone. Neither holds for an unknown condition. */
export interface Truth {
  readonly isTrue: string;
  readonly isFalse: string;
}

export const NEVER = 'false';
export const ALWAYS = 'true';

/** Joins tests with `&` when all are pure, which costs no branch, and otherwise with `&&`. */
export function allOf(tests: readonly string[], isPure: boolean): string {
  const needed = tests.filter((test) => test !== ALWAYS);
  if (needed.length <= 1) return needed[0] ?? ALWAYS;
  return `(${needed.join(isPure ? ' & ' : ' && ')})`;
}

export function anyOf(tests: readonly string[], isPure: boolean): string {
  const needed = tests.filter((test) => test !== NEVER);
  if (needed.length <= 1) return needed[0] ?? NEVER;
  return `(${needed.join(isPure ? ' | ' : ' || ')})`;
}

export function negate(test: string): string {
  if (test === NEVER) return ALWAYS;
  return test === ALWAYS ? NEVER : `!${test}`;
}

/**
 * The sum of two numbers that may not fit 32 bits. Once a `+` has seen only whole numbers, V8 converts its operands to 64-bit
 * integers and the result back, which made a grouped sum 2.5 times slower. It leaves a subtraction alone.
 */
export function plus(a: string, b: string): string {
  return `${a} - -(${b})`;
}

/** A condition that is unknown when `isNull` holds, and otherwise is what `test` says. */
export function testCode(test: string, isNull: string, isPure: boolean): Code {
  const known = negate(isNull);
  const truth = { isTrue: allOf([known, test], isPure), isFalse: allOf([known, negate(test)], isPure) };
  return { isNull, value: `(+${test})`, isPure, truth };
}

export function truthCode(truth: Truth, isNullable: boolean, isPure: boolean, temporary: () => string): Code {
  if (!isNullable) return { isNull: NEVER, value: `(+${truth.isTrue})`, isPure, truth };
  if (isPure) return { isNull: `!(${truth.isTrue} | ${truth.isFalse})`, value: `(+${truth.isTrue})`, isPure, truth };
  const result = temporary();
  return { isNull: `!((${result} = ${truth.isTrue}) || ${truth.isFalse})`, value: `(+${result})`, isPure, truth };
}

/** A number is true when it is above zero, as in Druid. */
export function truthOf(code: Code): Truth {
  return code.truth ?? (testCode(`(${code.value} > 0)`, code.isNull, code.isPure).truth as Truth);
}

export function longestTextOf({ isNull, value, truth }: Code): number {
  return Math.max(isNull.length, value.length, truth?.isTrue.length ?? 0, truth?.isFalse.length ?? 0);
}

/** One text that gives the value or `null`. */
export function boxed({ isNull, value }: Code): string {
  if (isNull === NEVER) return value;
  return isNull === ALWAYS ? 'null' : `(${isNull} ? null : ${value})`;
}

/** The reverse of `boxed`. */
export function unboxed(text: string, temporary: string): Code {
  return { isNull: `((${temporary} = ${text}) === null)`, value: temporary, isPure: false };
}
