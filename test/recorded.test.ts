import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findDifference } from './reference/difference.js';
import { RECORDINGS, readRecording } from './reference/recording.js';
import { type Ask, miniDruid, type System } from './reference/system.js';

/** The first start also compiles the engine and the server. */
const START_MILLIS = 60_000;

describe.each(readdirSync(RECORDINGS))("Druid's recorded answers in %s", (file) => {
  const { fixture, cases, gaps } = readRecording(file);
  let system: System;
  let ask: Ask;

  beforeAll(async () => {
    system = await miniDruid();
    ask = await system.load(fixture);
  }, START_MILLIS);
  afterAll(() => system?.close());

  for (const [at, { query, reply }] of cases.entries()) {
    // A gap is expected to fail, so closing one fails the run until its group is recorded again.
    (gaps.includes(at) ? test.fails : test)(`query ${at}`, async () => {
      expect(findDifference(query, reply, await ask(query)), query).toBeUndefined();
    });
  }
});
