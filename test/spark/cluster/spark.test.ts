import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { listDimensions } from '../../../analysis/dimensions/index.js';
import { ingestOnSpark } from '../../../api/spark/job.js';
import { breakdown } from '../../../index.js';
import { withSparkStore } from '../../../store/spark/open.js';
import { literal } from '../../../store/sql-text.js';
import { cli, startCli } from '../../support/cli.js';
import { corpusPath } from '../../support/corpus.js';
import { scratch, writeFiles } from '../../support/files.js';
import { osworldRun } from '../../support/osworld.js';
import { storeOf } from '../../support/store.js';
import { listQuestions, ODD, ON_SPARK, SHARDS, writeLogs } from '../scripted.js';
import {
  expectSameAnswer,
  expectSameValues,
  expectSameViews,
  expectTwoExecutors,
  listTasks,
  shareSpark,
} from './support.js';

const written = await writeLogs();
const folder = join(scratch(), 'out [1] 50%');
/** Its detector reads what only the whole can tell. It kills one task in each stage, after that task has written. */
const plugin = join(
  writeFiles({
    'flaky.mjs': `import { mkdirSync } from 'node:fs';
      const stage = process.argv.includes('--shard') ? 'read' : process.argv[1].endsWith('spark-task.js') && 'write';
      console.log('A plug-in may print.');
      export default { detectors: [{ name: 'flaky', version: 1, check({ benchmark }) {
        if (stage && mkdirSync(new URL(stage, import.meta.url), { recursive: true })) process.kill(process.pid, 'SIGKILL');
        return benchmark === 'spider2v' ? [] : null;
      } }] };`,
  }),
  'flaky.mjs',
);
let whole;
beforeAll(async () => {
  whole = await storeOf(written.paths, { tasks: [written.tasks], scores: written.scores, plugins: [plugin] });
});

const listFiles = (root) => readdirSync(root, { recursive: true }).sort();
const listOwnDimensions = async (store) =>
  (await listDimensions(store)).map(({ name }) => name).filter((name) => /^(task|setting)\./.test(name));

describe('the commands', () => {
  it('ingest on two executors as one ingest does, though tasks are killed', async () => {
    const options = ['--tasks', written.tasks, '--scores', written.scores, '--plugin', plugin, '--strict'];
    const { code, stdout, stderr } = await startCli([
      'ingest',
      ...written.paths,
      ...options,
      '--spark',
      folder,
      '--shards',
      `${SHARDS}`,
      '--format',
      'json',
    ]).ended;
    expect(stderr).toMatch(/Warning: .*traj\.jsonl:2.*--strict fails on \d+ warnings/s);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toEqual(whole.summary);
    expect(JSON.parse(readFileSync(join(folder, 'ingest.json'), 'utf8'))).toEqual({
      ...whole.summary,
      skipped_files: [expect.stringMatching(/README\.md: skipped/)],
    });
    await expectSameViews(folder, whole.store);
    const tasks = listTasks();
    expectTwoExecutors(tasks);
    expect(tasks).toHaveLength(2 * SHARDS);
    expect(tasks.filter(({ attempt }) => attempt > 0).length).toBeGreaterThanOrEqual(2);
  });

  it('print the tables of a store, where the only store is damaged', async () => {
    const cwd = writeFiles({ '.trajscope/trajscope.duckdb': 'no database' });
    const question = ['compare', '001', ODD, '--where', 'attempt=1'];
    const wanted = await cli(whole.store, ...question);
    expect(wanted.stdout).toContain('attempt=1');
    expect(await startCli([...question, '--spark', folder], { cwd }).ended).toEqual(wanted);
    expectTwoExecutors(listTasks().filter(({ read }) => read > 0));
  });

  it('say so when Java is missing', async () => {
    const env = { ...process.env, JAVA_HOME: scratch() };
    const { code, stderr } = await startCli(['breakdown', '--spark', folder], { env }).ended;
    expect(stderr).toMatch(/could not start Spark's Java process: .*bin\/java.*\nIt needs Java 17/);
    expect(code).toBe(1);
  });
});

describe('one application', () => {
  const shared = shareSpark();
  const runJob = (paths, target, more = {}) =>
    ingestOnSpark(shared.spark, {
      paths,
      flags: [],
      plugins: [],
      folder: target,
      shards: 2,
      inform: () => {},
      ...more,
    });

  it.each(listQuestions(written))('answers %s %j as DuckDB does', (name, options) =>
    expectSameAnswer(shared.spark, folder, whole.store, name, options),
  );

  it('gives each episode the values that DuckDB does', async () => {
    const names = [...ON_SPARK, ...(await listOwnDimensions(whole.store))];
    await expectSameValues(shared.spark, folder, whole.store, names, { denominator: 'tasks' });
  });

  it('means what DuckDB means where the dialects differ', async () => {
    const numbers = [
      '3d',
      '2f',
      '0x10',
      '0x1p3',
      '1_000',
      '1__0',
      ' 5 ',
      '+.5',
      '5.',
      '1e2',
      '1e',
      '',
      '-Infinity',
      '1,5',
      '٣',
    ];
    const values = [
      ...numbers.map((text) => `try_cast(${literal(text)} AS DOUBLE) > 0.25`),
      ...[
        literal(`${ODD}\0\n\\n\\u0041"`),
        "''",
        `to_json(${literal(`"${ODD}\n\u2028`)})::VARCHAR`,
        'to_json(NULL::VARCHAR)',
      ],
      ...[
        "concat('a', NULL, 1)",
        "string_split('a.b|c', '.')",
        '[5, 6][1]',
        '[5][2]',
        'flatten([[1], NULL])',
        'len(NULL::VARCHAR[])',
      ],
      ...[
        "list_has_any(['a', NULL], ['b', NULL])",
        "list_contains(['a', NULL], 'b')",
        "list_distinct(['a', NULL, 'a'])",
      ],
      ...[
        "list_append(NULL::VARCHAR[], 'a')",
        "list_sort(['b', NULL, 'B', 'é'])",
        'isnan(NULL::DOUBLE)',
        "json_array(1, NULL, 'null', 0.1)",
      ],
      ...["'a' = 'A'", '1 NOT IN (2, NULL)', `'{"a.b": "x"}' ->> '/a.b'`, `'{"a": null}' ->> '/a'`],
    ];
    const sums = `list(n ORDER BY 0 - n), list(n) FILTER (n > 9), any_value(n) IS NULL, count_if(n > 1), count_if(n > 1 AND NULL),
      arg_min_null(n, coalesce(n, 0)), avg(n)`;
    const rows = '(SELECT unnest([NULL, 2, 1]) AS n)';
    const queries = [
      `SELECT ${values.map((value, at) => `${value} AS v${at}`)}`,
      `SELECT json_array(${sums}) AS sums FROM ${rows}`,
      `SELECT n, count(*) FILTER (n > 1) OVER () AS large FROM ${rows} ORDER BY n`,
    ];
    await withSparkStore(shared.spark, folder, async (store) => {
      for (const sql of queries) expect(await store.query(sql)).toEqual(await whole.store.query(sql));
      await expect(store.query('SELECT 1.5::DOUBLE::INTEGER AS n')).rejects.toThrow(/would differ from DuckDB's/);
    });
  });

  it('refuses an output that has lost a file', async () => {
    const copy = join(scratch(), 'copy');
    cpSync(folder, copy, { recursive: true });
    rmSync(join(copy, 'episodes', 'run=001'), { recursive: true });
    await expect(withSparkStore(shared.spark, copy, breakdown)).rejects.toThrow(
      /episodes has \d+ files where the job wrote \d+/,
    );
  });

  it('keeps the earlier output when a job fails, and replaces all of it when one succeeds', async () => {
    const root = writeFiles({
      ...osworldRun('logs/one', { 'os/only': 1 }),
      'broken.mjs': "console.error('out of order'); process.exit(1);",
    });
    const [logs, target] = [join(root, 'logs'), join(root, 'out')];
    cpSync(folder, target, { recursive: true });
    await expect(
      runJob([logs], target, { flags: [`--plugin=${join(root, 'broken.mjs')}`], shards: 1 }),
    ).rejects.toThrow('A task failed on Spark, each time that it was tried: out of order');
    await expect(runJob([logs], target, { flags: ['--name= '], shards: 1 })).rejects.toThrow(/^A run needs a name/);
    expect(listFiles(target)).toEqual(listFiles(folder));
    // One of the two shards has no episode.
    const { store, summary } = await storeOf(logs);
    expect(await runJob([logs], target)).toEqual(summary);
    await expectSameViews(target, store);
    expect(listFiles(join(root, '.out.trajscope'))).toEqual(['job.lock']);
  });

  describe.runIf(process.env.TRAJSCOPE_CORPUS)('on the corpus', () => {
    const target = join(scratch(), 'corpus');
    let store;

    it('writes the views of one ingest', async () => {
      const [summary, one] = await Promise.all([runJob([corpusPath()], target), storeOf(corpusPath())]);
      store = one.store;
      expect(summary).toEqual(one.summary);
      await expectSameViews(target, store);
    });

    it('gives each episode the values that DuckDB does', async () => {
      const own = await listOwnDimensions(store);
      const some = own.filter((_, at) => at % Math.ceil(own.length / 8) === 0);
      await expectSameValues(shared.spark, target, store, [...ON_SPARK, ...some], { denominator: 'tasks' });
    });

    it.each([
      ['breakdown', { by: ['app'] }],
      ['breakdown', { by: ['skill_group', 'ending'], denominator: 'tasks', passAt: 0.5 }],
      ['breakdown', { by: ['failure'], denominator: 'attempted', where: ['step_count>3', 'finding!=loop'] }],
      ['compare', { by: ['category'] }],
    ])('answers %s %j to 1e-9', (name, options) => expectSameAnswer(shared.spark, target, store, name, options));
  });
});
