import { defaultExclude, defineConfig } from 'vitest/config';

/** These replace a module, so the engine has to be loaded anew for them. */
const MOCKING = ['test/engine/no-workers.test.ts', 'test/ingest/inflating.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'test/package/shared-build.ts',
    restoreMocks: true,
    unstubEnvs: true,
    // A zone far from UTC, with clock changes, shows any use of the machine's local time.
    env: { TZ: 'Pacific/Chatham' },
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // The default of a second is too short on a busy machine.
    expect: { poll: { timeout: 20_000 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'shared',
          include: ['test/**/*.test.ts'],
          exclude: [...defaultExclude, 'test/integration/**', ...MOCKING],
          // Loading and warming up the engine anew for each file would take a quarter of the time.
          isolate: false,
        },
      },
      { extends: true, test: { name: 'isolated', include: MOCKING } },
    ],
  },
});
