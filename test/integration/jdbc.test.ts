import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from './programs.js';
import { serveClient } from './support.js';

const { url } = await serveClient();

test('the Avatica JDBC driver', async () => {
  const output = await run(
    ['mvn', '--batch-mode', '--no-transfer-progress', 'test'],
    join(import.meta.dirname, 'jdbc'),
    { DRUID_URL: url },
  );
  expect(output).toMatch(/Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0/);
});
