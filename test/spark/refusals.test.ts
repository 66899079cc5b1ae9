import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeAnalysisTool } from '../../api/mcp/analysis-tools.js';
import { breakdown, serve } from '../../index.js';
import { ANALYSES, TABLES } from '../../reports/analyses/index.js';
import { startCli } from '../support/cli.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldRun } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';

const cwd = writeFiles({
  ...osworldRun('logs/one', { 'os/a': 1 }),
  'mine/notes.txt': 'keep',
  'newer/trajscope-spark.json': { version: 2 },
});
const run = (args, python = join(cwd, 'no-python')) =>
  startCli(args.split(' '), { cwd, env: { ...process.env, PYSPARK_DRIVER_PYTHON: python } }).ended;

it.each([
  [
    'ingest logs --spark out',
    1,
    /cannot run .*no-python\. It needs Java 17 or later, and Python with `pip install pyspark`/,
  ],
  ['ingest --spark out', 2, /needs the paths/],
  ['ingest logs --spark logs/out', 2, /among the logs/],
  ['ingest logs --spark mine', 1, /has notes\.txt, which no job on Spark wrote/],
  ['ingest logs --spark mine/notes.txt', 1, /it is a file/],
  ['ingest logs --spark mine/notes.txt/out', 1, /Cannot write into .*ENOTDIR/],
  ['ingest logs --spark out --shards 0', 2, /whole number/],
  ['ingest logs --shards 2', 2, /shards -> spark/],
  ['ingest logs --spark out --shard 1/2', 2, /mutually exclusive/],
  ['ingest logs --spark out --watch', 2, /mutually exclusive/],
  ['ingest logs --spark out --score-max 0', 2, /above 0/],
  ['breakdown --spark mine', 1, /has no trajscope-spark\.json/],
  ['breakdown --spark newer', 1, /newer trajscope/],
  ['breakdown --spark out --store mine', 2, /Leave out --store/],
  ['breakdown --spark out --baselines all', 2, /cannot take --baselines/],
  ['compare --spark out --episodes', 2, /cannot take --episodes/],
  ['compare --spark out --labeller ann', 2, /cannot take --labeller/],
  ['failures --spark out', 2, /Unknown argument: spark/],
])('refuses %s', async (args, exit, message) => {
  const { code, stderr } = await run(args);
  expect(stderr).toMatch(message);
  expect(code).toBe(exit);
  expect(readdirSync(cwd).filter((name) => /^(out|\.trajscope)$/.test(name))).toEqual([]);
});

it('reports a driver that ends without an answer', async () => {
  // Node fails on the driver's source, as a broken Python might.
  const { code, stderr } = await run('ingest logs --spark out', process.execPath);
  expect(stderr).toMatch(/Spark failed: its driver ended/);
  expect(code).toBe(1);
});

it('takes the folder as an option of the library', async () => {
  await expect(breakdown(await emptyStore(), { spark: scratch() })).rejects.toThrow(/has no trajscope-spark\.json/);
});

it('offers Spark to no request, MCP client or report file', async () => {
  const viewer = await serve((await storeOf(join(cwd, 'logs'))).store, { port: 0 });
  onTestFinished(() => viewer.close());
  const get = (path) => fetch(new URL(`/api/analyses${path}`, viewer.url));
  const offering = ANALYSES.filter(({ options }) => 'spark' in options);
  expect(offering.map(({ name }) => name)).toEqual(['breakdown', 'compare']);
  for (const analysis of offering) {
    expect(makeAnalysisTool(analysis).input).not.toHaveProperty('spark');
    for (const route of ['', '/tables']) {
      expect(await (await get(`/${analysis.name}${route}?spark=out`)).text()).toContain('has no parameter');
    }
  }
  expect(await (await get('')).text()).not.toContain('spark');
  expect(TABLES.filter(({ options }) => 'spark' in options)).toEqual([]);
});
