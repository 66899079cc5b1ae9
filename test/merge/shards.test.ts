import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { CHAT_LOGS } from '../../fixtures/chat-logs.js';
import { audit, breakdown, failures, ingest, listRuns, merge } from '../../index.js';
import { packagePath } from '../../store/package-path.js';
import { isInShard } from '../../store/shard.js';
import { select, trial } from '../identity/support.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldEpisode, osworldRun } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';
import { digestFiles, digestViews, expectClose, ingestShards, mergeAll } from './support.js';

const TASKS = Array.from({ length: 9 }, (_, at) => `t${at}`);
const scores = (score) => Object.fromEntries(TASKS.map((task, at) => [`os/${task}`, score(at)]));
const countEpisodes = async (store) => (await listRuns(store)).rows.map(({ run, episodes }) => [run, episodes]);

it('gives each task the same shard in every release', () => {
  expect(TASKS.map((task) => [1, 2, 3].find((part) => isInShard(`${part}/3`, task)))).toEqual([
    2, 2, 3, 3, 1, 2, 1, 1, 1,
  ]);
});

describe('the shards of logs in several formats', () => {
  let [whole, shards, merged] = [];
  beforeAll(async () => {
    const root = writeFiles({
      ...CHAT_LOGS,
      ...Object.assign(
        {},
        ...TASKS.flatMap((task, at) => ['a', 'b'].map((name) => trial(`job/${task}__${name}`, task, at % 2, name))),
      ),
      'table.csv': ['task_id,score', ...[...TASKS, ...TASKS].map((task, at) => `${task},${at / 20}`), 't1,oops'].join(
        '\n',
      ),
      'torn/os/t7/traj.jsonl': '{"step_num": 1, "action": "WAIT"}\nnot JSON\n',
    });
    const paths = [packagePath('fixtures', 'demo', 'results'), root];
    whole = (await storeOf(paths)).store;
    shards = await ingestShards(paths, 3);
    merged = await mergeAll(shards);
  }, 600_000);

  it('hold each episode once, and the whole catalogue', async () => {
    const sizes = await Promise.all([whole, ...shards].map(async (store) => (await digestViews(store)).episodes.size));
    expect(Math.min(...sizes)).toBeGreaterThan(5);
    expect(sizes[1] + sizes[2] + sizes[3]).toBe(sizes[0]);
    const listed = 'SELECT task_id FROM tasks WHERE in_catalogue ORDER BY ALL';
    expect(await select(shards[1], listed)).toEqual(await select(whole, listed));
  });

  it('say that they are partial, until the last is merged', async () => {
    expect((await breakdown(shards[0], { by: ['app'] })).scope).toMatch(/only shard 1\/3 .* not the whole run's/);
    expect((await audit(shards[0])).notices).toContainEqual(expect.objectContaining({ code: 'partial_run' }));
    const { store, summary } = await mergeAll([shards[2], shards[0]]);
    expect(summary.notes.join()).toContain('only shard 1,3/3');
    expect((await merge(store, [shards[1].folder])).notes).toEqual([]);
    expect((await listRuns(store)).scope).toBe('');
  });

  it('merge into the views and figures of one ingest', async () => {
    expect(merged.summary.conflicts).toEqual([]);
    expect(await digestViews(merged.store)).toEqual(await digestViews(whole));
    for (const ask of [listRuns, audit, failures, (store) => breakdown(store, { by: ['app'] })]) {
      expectClose(await ask(merged.store), await ask(whole));
    }
  });

  it('change nothing when they are merged again, and neither does an ingest', async () => {
    const before = [merged.store, ...shards].map(digestFiles);
    expect(await merge(merged.store, shards.map(({ folder }) => folder).reverse())).toMatchObject({ changed: false });
    expect([merged.store, ...shards].map(digestFiles)).toEqual(before);
    expect(await ingest(shards[1])).toMatchObject({ changed: false });
    const { rows } = await ingest(merged.store);
    expect(rows.filter(({ format, updated }) => /osworld|harbor/.test(format) && updated > 0)).toEqual([]);
    expect(await digestViews(merged.store)).toEqual(await digestViews(whole));
  });
});

it('joins shards that were read under other paths, without the logs, and keeps two runs apart', async () => {
  const first = writeFiles({
    ...osworldRun(
      'a/agent',
      scores(() => 1),
    ),
    ...osworldRun(
      'b/agent',
      scores((at) => at % 2),
    ),
  });
  const second = scratch();
  cpSync(first, second, { recursive: true });
  const shards = [(await storeOf(first, { shard: '1/2' })).store, (await storeOf(second, { shard: '2/2' })).store];
  for (const root of [first, second]) rmSync(root, { recursive: true });
  const { store } = await mergeAll(shards);
  await ingest(store);
  const totals = 'SELECT count(*) AS n, sum(score) AS passed FROM episodes GROUP BY run ORDER BY ALL';
  expect(await select(store, totals)).toEqual([
    { n: 9, passed: 4 },
    { n: 9, passed: 9 },
  ]);
});

it("joins no score that one ingest would refuse, though a shard's rows are all of one model", async () => {
  const root = writeFiles({
    ...osworldRun(
      'agent',
      scores(() => null),
    ),
    // The two tasks are in different shards of three.
    'graded/scores.csv': 'model,task_id,score\nlarge,t0,1\nsmall,t2,1\n',
  });
  const request = [join(root, 'agent'), { scores: join(root, 'graded/scores.csv') }];
  const { store } = await mergeAll(await ingestShards(request[0], 3, request[1]));
  expect(await select(store, 'SELECT count(score) AS scored FROM episodes')).toEqual([{ scored: 0 }]);
  expect(await digestViews(store)).toEqual(await digestViews((await storeOf(...request)).store));
});

it("keeps a shard's store to its share, until it is merged into or asked for all", async () => {
  const root = writeFiles(
    osworldRun(
      'agent',
      scores(() => 0),
    ),
  );
  const [one, two] = await ingestShards(root, 2);
  const more = ['u1', 'u2', 'u3', 'u4'];
  for (const task of more) writeFiles(osworldEpisode(`agent/os/${task}`, ['DONE'], 1), root);
  await ingest(one);
  expect(await countEpisodes(one)).toEqual([
    ['agent', [...TASKS, ...more].filter((task) => isInShard('1/2', task)).length],
  ]);
  await expect(ingest(one, [root], { shard: '2/2' })).rejects.toThrow(/has shard 1\/2.*--store of its own/);
  await merge(one, [two.folder]);
  await ingest(one);
  await ingest(two, [], { shard: '1/1' });
  for (const store of [one, two]) expect(await listRuns(store)).toMatchObject({ rows: [{ episodes: 13 }], scope: '' });
});

it('gives each shard its rows of a table of scores', async () => {
  const root = writeFiles(
    osworldRun(
      'agent',
      scores(() => null),
    ),
  );
  const table = writeFiles({ 'grades.csv': ['task_id,score', ...TASKS.map((task) => `${task},1`)].join('\n') });
  const { store } = await mergeAll(await ingestShards(root, 2, { scores: join(table, 'grades.csv') }));
  expect((await audit(store)).notices.filter(({ code }) => code.startsWith('unmatched'))).toEqual([]);
  await ingest(store);
  expect((await listRuns(store)).rows).toMatchObject([{ episodes: 9, score: 1 }]);
});

it('says when a file grew between the ingests of two shards', async () => {
  const table = (tasks) => ({ 'scores.csv': ['task_id,score', ...tasks.map((task) => `${task},1`)].join('\n') });
  const root = writeFiles(table(TASKS.slice(0, 3)));
  const { store: early } = await storeOf(root, { shard: '1/2' });
  const { store: late } = await storeOf(writeFiles(table(TASKS), root), { shard: '2/2' });
  const { store, summary } = await mergeAll([early, late]);
  expect(summary.conflicts).toMatchObject([{ code: 'shard_conflict' }]);
  await ingest(store);
  expect(await countEpisodes(store)).toEqual([['scores', 9]]);
});

it.each(['0/2', '3/2', '2', '1,2/3', 'a/b'])('refuses the shard %s', async (shard) => {
  await expect(ingest(await emptyStore(), [scratch()], { shard })).rejects.toThrow(/--shard takes I\/N/);
});
