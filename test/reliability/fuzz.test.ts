import { afterAll, expect, test } from 'vitest';
import { FUZZERS } from './fuzz/fuzzers.js';
import { inputOf, openBench, outcomeOf, showInput } from './fuzz/run.js';

const { FUZZ_COUNT = '200', FUZZ_SEED = '1' } = process.env;

const bench = await openBench();
afterAll(() => bench[Symbol.asyncDispose]());

test.each(Object.entries(FUZZERS))('bad input is refused on purpose: %s', async (_name, fuzzer) => {
  const outcomes = new Set();
  for (let index = 0; index < Number(FUZZ_COUNT); index++) {
    const input = inputOf(fuzzer, FUZZ_SEED, index);
    const outcome = await outcomeOf(fuzzer, bench, input).catch((cause) => {
      throw new Error(`Input ${index}: ${showInput(input)}`, { cause });
    });
    outcomes.add(outcome);
  }
  // A fuzzer whose inputs all meet the same end tries too little.
  expect(outcomes).toEqual(new Set(['accepted', 'refused']));
});
