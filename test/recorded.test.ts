import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findDifference } from './reference/difference.js';
import { RECORDINGS, readRecording } from './reference/recording.js';
import { type Ask, miniDruid, type System } from './reference/system.js';

describe.each(readdirSync(RECORDINGS))("Druid's recorded answers in %s", (file) => {
  const { fixture, cases } = readRecording(file);
  let system: System;
  let ask: Ask;

  beforeAll(async () => {
    system = await miniDruid();
    ask = await system.load(fixture);
  });
  afterAll(() => system?.close());

  test.each(cases)('query %$', async ({ query, reply }) => {
    expect(findDifference(query, reply, await ask(query)), query).toBeUndefined();
  });
});
