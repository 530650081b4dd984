import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathWithPython, run } from './programs.js';
import { serveClient } from './support.js';

const { url } = await serveClient();

test.each(['native', 'dbapi', 'sqlalchemy'])('pydruid: %s', async (name) => {
  const variables = { PATH: pathWithPython(), DRUID_URL: url };
  const output = await run(
    ['pytest', '-q', '--tb=short', `test_${name}.py`],
    join(import.meta.dirname, 'python'),
    variables,
  );
  expect(output).toMatch(/^\d+ passed/m);
});
