import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // Generous, since a slow machine must not fail a test: speed is the benchmark's concern.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      {
        extends: true,
        test: { name: 'main', include: ['test/**/*.test.ts'], exclude: ['test/corpus/**', 'test/spark/cluster/**'] },
      },
      { extends: true, test: { name: 'corpus', include: ['test/corpus/**/*.test.ts'] } },
      { extends: true, test: { name: 'spark', include: ['test/spark/cluster/*.test.ts'], testTimeout: 1_200_000 } },
    ],
  },
});
