import { defaultExclude, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [...defaultExclude, 'test/integration/**'],
    // A zone far from UTC, with clock changes, shows any use of the machine's local time.
    env: { TZ: 'Pacific/Chatham' },
    testTimeout: 30_000,
  },
});
