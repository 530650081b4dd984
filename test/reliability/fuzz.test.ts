import { afterAll, expect, test } from 'vitest';
import { FUZZERS } from './fuzz/fuzzers.js';
import { inputOf, openBench, outcomeOf, showInput } from './fuzz/run.js';

const { FUZZ_COUNT, FUZZ_SEED = '1' } = process.env;
/** These write a file for each input, which takes several times as long. */
const OF_FILES = ['csv', 'jsonFile', 'binaryFile', 'segment'];

const bench = await openBench();
afterAll(() => bench[Symbol.asyncDispose]());

test.each(Object.entries(FUZZERS))('bad input is refused on purpose: %s', async (name, fuzzer) => {
  const count = Number(FUZZ_COUNT ?? (OF_FILES.includes(name) ? 100 : 200));
  const outcomes = new Set();
  for (let index = 0; index < count; index++) {
    const input = inputOf(fuzzer, FUZZ_SEED, index);
    const outcome = await outcomeOf(fuzzer, bench, input).catch((cause) => {
      throw new Error(`Input ${index}: ${showInput(input)}`, { cause });
    });
    outcomes.add(outcome);
  }
  // A fuzzer whose inputs all meet the same end tries too little.
  expect(outcomes).toEqual(new Set(['accepted', 'refused']));
});
