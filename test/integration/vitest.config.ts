import { defineConfig } from 'vitest/config';

/** `npm run test:integration`: tests that need more than Node and the root install. */
export default defineConfig({
  test: {
    include: ['test/integration/**/*.test.ts'],
    globalSetup: 'test/package/shared-build.ts',
    env: { TZ: 'Pacific/Chatham' },
    maxWorkers: 2,
    // A test here may start a browser, a JVM or npm.
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
