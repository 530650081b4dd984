import { describe, test } from 'vitest';
import { damageEachFile } from '../reliability/storage-damage.js';
import { CHANGES, cutPowerAtEachStep, failEachStep } from '../reliability/storage-sweeps.js';

describe.each(Object.entries(CHANGES))('%s', { timeout: 600_000 }, (_, change) => {
  test('is whole or absent after a power cut at any step', async ({ annotate }) => {
    await annotate(JSON.stringify(await cutPowerAtEachStep(change)));
  });

  test('is whole or absent, as it says, if any step fails', async ({ annotate }) => {
    await annotate(JSON.stringify(await failEachStep(change)));
  });
});

test('damage to any file is reported, and does no other harm', { timeout: 3_600_000 }, async ({ annotate }) => {
  await annotate(`${await damageEachFile(Number(process.env.DAMAGE_PLACES ?? 4))} damaged folders`);
});
