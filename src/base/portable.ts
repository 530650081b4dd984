/** Functions cannot be sent to a worker. A recipe can, and the worker makes the same function from it. */

export interface Recipe {
  readonly maker: string;
  /** Plain data. Typed arrays in shared memory arrive without a copy. */
  readonly input: unknown;
}

export interface Portable<T> {
  readonly value: T;
  /** Absent when the value exists on this thread only. */
  readonly recipe?: Recipe;
}

/** Every maker is listed in the worker's entry file, which finds it by name. */
export interface Maker<Input, Output> {
  readonly name: string;
  make(input: Input): Output;
}

export function defineMaker<Input, Output>(name: string, make: (input: Input) => Output): Maker<Input, Output> {
  return { name, make };
}

export function portable<Input, Output>(maker: Maker<Input, Output>, input: Input): Portable<Output> {
  return { value: maker.make(input), recipe: { maker: maker.name, input } };
}
