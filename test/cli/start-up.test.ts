import { expect, test } from 'vitest';
import { startCli } from '../support/cli.js';

const NO_ADDONS = { env: { ...process.env, NODE_OPTIONS: '--no-addons' } };

// One misplaced import puts DuckDB into the file that every command starts with.
test.skipIf(process.env.TRAJSCOPE_FROM_SOURCE)('help is given without loading DuckDB', async () => {
  for (const args of [['--help'], ['breakdown', '--help']]) {
    const { code, stdout } = await startCli(args, NO_ADDONS).ended;
    expect([code, stdout]).toEqual([0, expect.stringContaining('--store')]);
  }
  expect((await startCli(['breakdown'], NO_ADDONS).ended).stderr).toMatch(/addon/);
});
