/**
 * A kernel is a generated function, cached by its text. The text holds no name or value from a user: those are
 * arguments. Arrays are offsets into views of whole arenas, which V8 compiles in as constants. For example:
 *
 *   const Int32Array_0 = view('Int32Array', 0);
 *   return function sum(inputs, from, to) {
 *     const n0 = inputs[0] | 0;
 *     let total = 0;
 *     for (let row = from; row < to; row++) total += Int32Array_0[(n0 + row) | 0];
 *     return total;
 *   };
 */
import { arenaBuffers } from '../base/arena.js';
import { sumOf } from '../base/collections.js';
import { type DruidError, limitExceeded } from '../base/errors.js';
import { ARRAY_KINDS, type ArrayKind, type ArrayKindName, kindNameOf, type TypedArray } from '../base/memory.js';
import { defineMaker, type Portable, portable } from '../base/portable.js';
import { Recent } from '../base/recent.js';

export interface Kernel {
  readonly source: string;
  readonly inputs: readonly Portable<unknown>[];
}

export type KernelFunction = (inputs: readonly unknown[], ...parameters: unknown[]) => unknown;

/** Gives the text of one element of an array. */
export type Accessor = (index: string) => string;

export const plainData = defineMaker('plainData', (data: unknown) => data);

const MOST_CACHED_KERNELS = 1000;
const LONGEST_SOURCE = 2 ** 24;
/** Each name takes room on the stack, which holds about 120,000. */
const MOST_NAMES = 100_000;
const compiledKernels = new Recent<string, KernelFunction>(MOST_CACHED_KERNELS);

export function compileKernel(source: string): KernelFunction {
  const kernel = compiledKernels.get(source) ?? (new Function('view', source)(viewOfArena) as KernelFunction);
  return compiledKernels.keep(source, kernel);
}

function viewOfArena(kindName: ArrayKindName, arena: number): TypedArray {
  const kind: ArrayKind = ARRAY_KINDS[kindName];
  const buffer = arenaBuffers()[arena];
  return new kind(buffer, 0, buffer.byteLength / kind.BYTES_PER_ELEMENT);
}

/** Runs a kernel once, on this thread. */
export function runKernel({ source, inputs }: Kernel): unknown {
  const values = inputs.map((input) => input.value);
  return compileKernel(source)(values);
}

export class KernelBuilder {
  /** Without captures, a kernel does only arithmetic on arrays. */
  hasCaptures = false;
  private readonly inputs: Portable<unknown>[] = [];
  /** The text of each, by name. */
  private readonly constants = new Map<string, string>();
  private readonly declarations: string[] = [];
  private readonly accessors = new Map<TypedArray, Accessor>();
  private nameCount = 0;

  number(value: number): string {
    const input = this.addInput(portable(plainData, value));
    return this.declare('n', Object.is(value | 0, value) ? `${input} | 0` : `+${input}`);
  }

  /** Any other argument. `label` tells apart kernels that call different functions, so each is compiled for its own. */
  capture(value: Portable<unknown>, label = ''): string {
    this.hasCaptures = true;
    return this.declare('c', `${this.addInput(value)}${label && ` /* ${label} */`}`);
  }

  /** `array` must be in shared memory. */
  array(array: TypedArray): Accessor {
    return this.accessors.getOrInsertComputed(array, () => {
      const arena = arenaBuffers().indexOf(array.buffer as SharedArrayBuffer);
      if (arena < 0) throw new Error('A kernel was given an array that is not in shared memory');
      const kind = kindNameOf(array);
      this.constants.set(`${kind}_${arena}`, `view('${kind}', ${arena})`);
      const offset = this.number(array.byteOffset / array.BYTES_PER_ELEMENT);
      // Without the `| 0`, V8 checks each sum for overflow, which costs a simple loop a third of its time.
      return (index) => `${kind}_${arena}[(${offset} + ${index}) | 0]`;
    });
  }

  /** A constant that is computed once for each call of the kernel. */
  declare(prefix: string, text: string): string {
    const name = this.newName(prefix);
    this.declarations.push(`const ${name} = ${text};`);
    return name;
  }

  /** A buffer that is made once for each thread, and shared by all calls of the kernel. */
  scratch(name: string, text: string): string {
    this.constants.set(name, text);
    return name;
  }

  readonly temporary = (initial?: string): string => {
    const name = this.newName('t');
    this.declarations.push(initial === undefined ? `let ${name};` : `let ${name} = ${initial};`);
    return name;
  };

  newName(prefix: string): string {
    if (this.nameCount >= MOST_NAMES) throw expressionTooLarge();
    return `${prefix}${this.nameCount++}`;
  }

  /** Keeps the kernel on this thread. */
  keepLocal(): void {
    this.addInput({ value: undefined });
  }

  build(name: string, parameters: readonly string[], body: string): Kernel {
    const signature = `function ${name}(${['inputs', ...parameters].join(', ')})`;
    const constants = [...this.constants].map(([name, text]) => `const ${name} = ${text}, outer_${name} = ${name};`);
    // Inside nested loops V8 sees a constant array only through a local, and is three times slower without.
    const locals = [...this.constants.keys()].map((name) => `const ${name} = outer_${name};`);
    const statements = [...this.declarations, '{', ...locals, body, '}'];
    const lines = ["'use strict';", ...constants, `return ${signature} {`, ...statements, '};'];
    if (sumOf(lines, (line) => line.length) > LONGEST_SOURCE) throw expressionTooLarge();
    return { source: lines.join('\n'), inputs: [...this.inputs] };
  }

  private addInput(input: Portable<unknown>): string {
    return `inputs[${this.inputs.push(input) - 1}]`;
  }
}

export function expressionTooLarge(): DruidError {
  return limitExceeded('An expression is too large to compile; split it up, or put a long list in an "in" filter');
}
