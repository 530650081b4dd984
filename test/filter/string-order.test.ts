import { expect, test } from 'vitest';
import { MiniDruid } from '../../src/index.js';
import { idsWhere, inlineTexts } from './support.js';

test.each([
  ['lexicographic', ['', '10', '9', 'B', 'a', '😀', '\uffee']],
  ['alphanumeric', ['', '0a', '0', '9', '09', '١٠', '11', 'a2', 'A10', 'b']],
  ['numeric', ['', 'NaN', 'a', '-1e400', '-.5', '0', '9', '9007199254740992.5', '9007199254740993', '1E400']],
  ['strlen', ['', 'b', 'aa', 'ab']],
  ['version', ['1-a1', '1.0-beta', '1.0-RC2', '1.0-rc10', '1-SNAPSHOT', '1.0', '1-sp', '1-x', '1-1', '1.0.1', '1.10']],
])('the %s order', async (ordering, ascending) => {
  await using druid = await MiniDruid.open();
  const ids = ascending.map((_, id) => id);
  for (const [id, lower] of ascending.entries()) {
    const filter = { type: 'bound', dimension: 'text', lower, ordering };
    expect(await idsWhere(druid, filter, inlineTexts(ascending))).toEqual(ids.slice(id));
  }
});
