import { defaultExclude, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [...defaultExclude, 'test/integration/**'],
    // A zone far from UTC, with clock changes, shows any use of the machine's local time.
    env: { TZ: 'Pacific/Chatham' },
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // The default of a second is too short on a busy machine.
    expect: { poll: { timeout: 20_000 } },
  },
});
