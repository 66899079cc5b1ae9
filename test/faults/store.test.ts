import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, it } from 'vitest';
import { addLabel, listLabels } from '../../analysis/labels/labels.js';
import { listRuns } from '../../analysis/runs.js';
import { sql } from '../../analysis/sql.js';
import { seededRandom } from '../../analysis/stats/random.js';
import { ingest } from '../../api/ingest.js';
import { writeEpisode } from '../../bench/generate.js';
import { Database } from '../../store/database.js';
import { updateRun } from '../../store/runs.js';
import { MIGRATIONS, migrate, versionOf } from '../../store/schema/migrations.js';
import { openStore } from '../../store/store.js';
import { serve } from '../../viewer/server/serve.js';
import { digestViews } from '../merge/support.js';
import { CLI_COMMAND, cli, startCli } from '../support/cli.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldRun } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';

const BIG = 150;
const big = {};
beforeAll(() => {
  for (const name of ['one', 'two']) {
    big[name] = join(scratch(), name);
    for (let task = 0; task < BIG; task++)
      writeEpisode(join(big[name], 'os', `t${task}`), task + name.charCodeAt(0) * BIG);
  }
});

const LABEL = { run: 'old', task: 'a', label: 'planning', labeller: 'tester' };
const episodesByRun = async (store) =>
  Object.fromEntries((await listRuns(store)).rows.map((row) => [row.run, row.episodes]));
const debrisIn = (store) =>
  readdirSync(store.folder, { recursive: true }).filter((name) => /draft|\.wal$|\.next$|\.tmp$/.test(name));

async function labelledStore() {
  const { store } = await storeOf(writeFiles(osworldRun('old', { 'os/a': 0, 'os/b': 1 })));
  await addLabel(store, LABEL);
  return store;
}

async function expectLabelsWhole(store, count = 1) {
  expect((await listLabels(store)).rows.map((row) => row.orphaned)).toEqual(Array(count).fill(false));
}

describe('an ingest that is cut short leaves the old data or the new', () => {
  it('when it is killed', async () => {
    const random = seededRandom(8);
    let killedMidway = 0;
    for (let round = 0; round < 5; round++) {
      const store = await labelledStore();
      const { child, ended } = startCli(['ingest', big.one, '--store', store.folder]);
      const draft = join(store.layout.work, 'draft');
      while (!existsSync(draft) && child.exitCode === null) await sleep(2);
      await sleep(round * random() * 250);
      child.kill('SIGKILL');
      await ended;
      if (existsSync(draft)) killedMidway++;

      const reopened = await emptyStore(store.folder);
      expect([{ old: 2 }, { old: 2, one: BIG }]).toContainEqual(await episodesByRun(reopened));
      await expectLabelsWhole(reopened);
      await ingest(reopened, [big.one]);
      expect(await episodesByRun(reopened)).toEqual({ old: 2, one: BIG });
      expect(debrisIn(reopened)).toEqual([]);
    }
    expect(killedMidway).toBeGreaterThan(0);
  });

  it('when it is killed before any one step of bringing the spare up to date or of replacing the database', async () => {
    const root = writeFiles(osworldRun('old', { 'os/a': 0, 'os/b': 1 }));
    const { store } = await storeOf(root);
    await addLabel(store, LABEL);
    const outcomes = new Set();
    for (let step = 1, code = null; code === null; step++) {
      const { old } = await episodesByRun(store);
      writeFiles(osworldRun('old', { [`os/new-${step}`]: 1 }), root);
      const env = { ...process.env, DIE_AT: step, NODE_OPTIONS: `--import ${new URL('die-at.mjs', import.meta.url)}` };
      ({ code } = await startCli(['ingest', root, '--store', store.folder], { env }).ended);
      const added = (await episodesByRun(store)).old - old;
      outcomes.add(code === null ? `killed with ${added}` : `exit ${code} with ${added}`);
      await expectLabelsWhole(store);
      await ingest(store, [root]);
      expect(await episodesByRun(store)).toEqual({ old: old + 1 });
      // Leaves a spare that is one write behind, as the next round needs.
      await updateRun(store, 'old', { name: 'old' });
    }
    expect(outcomes).toEqual(new Set(['killed with 0', 'killed with 1', 'exit 0 with 1']));
    expect(debrisIn(store)).toEqual([]);
    expect(await digestViews(store)).toEqual(await digestViews((await storeOf(root)).store));
  });

  // A limit on file size stands in for the disk. Windows has none.
  it.skipIf(process.platform === 'win32').each([0.5, 1.05])(
    'when the disk has room for %s of the database',
    async (room) => {
      const store = await labelledStore();
      const blocks = Math.floor((statSync(store.layout.database).size * room) / 512);
      const command = [process.execPath, ...CLI_COMMAND, 'ingest', big.one, '--store', store.folder];
      const { status, stderr } = spawnSync('sh', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', ...command], {
        encoding: 'utf8',
      });
      expect({ status, stderr }).toEqual({
        status: 1,
        stderr: expect.stringMatching(/^trajscope: The disk .* is full/),
      });
      expect(await episodesByRun(store)).toEqual({ old: 2 });
      expect(debrisIn(store)).toEqual([]);
      await expectLabelsWhole(store);
      await ingest(store, [big.one]);
      expect(await episodesByRun(store)).toEqual({ old: 2, one: BIG });
    },
  );

  it('when it left half a lock file', async () => {
    const store = await labelledStore();
    truncateSync(join(store.layout.work, 'write.lock'), 100);
    await updateRun(store, 'old', { name: 'renamed' });
    expect(await episodesByRun(store)).toEqual({ renamed: 2 });
  });
});

it('lets two ingests run at once, while the viewer serves and labels are written', async () => {
  const store = await labelledStore();
  const viewer = await serve(store, { port: 0 });
  let running = true;
  const ingests = Promise.all([big.one, big.two].map((path) => cli(store, 'ingest', path))).finally(() => {
    running = false;
  });
  let labels = 1;
  try {
    while (running) {
      await addLabel(store, { ...LABEL, note: `note ${labels}`, labeller: `tester ${labels++}` });
      const answer = await fetch(
        new URL('api/sql?query=SELECT%20count(*)%20AS%20episodes%20FROM%20episodes%20GROUP%20BY%20run', viewer.url),
      );
      expect(answer.status).toBe(200);
      for (const { episodes } of (await answer.json()).rows) expect([2, BIG]).toContain(episodes);
      await sleep(50);
    }
  } finally {
    await viewer.close();
  }
  expect((await ingests).map(({ code }) => code)).toEqual([0, 0]);
  expect(await episodesByRun(store)).toEqual({ old: 2, one: BIG, two: BIG });
  expect((await sql(store, 'SELECT count(DISTINCT episode_id) AS n FROM steps')).rows).toEqual([{ n: 2 + 2 * BIG }]);
  await expectLabelsWhole(store, labels);
});

describe('a store from a newer release is refused and left untouched', () => {
  const contentOf = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name)).toString('base64')]);

  it.each([
    [
      'database',
      async ({ database }) => {
        const written = await Database.open(database, {});
        await written.run('UPDATE private.meta SET version = 999');
        written.close();
      },
    ],
    ['registry', ({ registry }) => writeFileSync(registry, '{"version": 999}')],
    ['settings', ({ settings }) => writeFileSync(settings, '{"version": 999}')],
  ])('by its %s', async (_, upgrade) => {
    const store = await labelledStore();
    store.close();
    await upgrade(store.layout);
    const before = contentOf(store.folder);
    await expect(openStore(store.folder)).rejects.toMatchObject({ name: 'StoreTooNewError' });
    expect(await cli(store, 'ingest', big.one)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('newer trajscope'),
    });
    expect(contentOf(store.folder)).toEqual(before);
  });
});

it.each([
  ['cut short', (bytes) => bytes.subarray(0, 20_000)],
  ['overwritten', (bytes) => bytes.fill(7)],
  ['spoilt inside', (bytes) => bytes.fill(7, 12_288)],
])('says how to rebuild a database that is %s, and keeps the labels and names', async (_, damage) => {
  const store = await labelledStore();
  await updateRun(store, 'old', { name: 'ours' });
  store.close();
  writeFileSync(store.layout.database, damage(readFileSync(store.layout.database)));
  expect(await cli(store, 'breakdown')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/damaged.*\nDelete that one file and run `trajscope ingest`/),
  });
  rmSync(store.layout.database);
  expect((await cli(store, 'ingest')).code).toBe(0);
  expect(await episodesByRun(store)).toEqual({ ours: 2 });
  await expectLabelsWhole(store);
});

it('applies only the migrations that a database lacks, and keeps its rows', async () => {
  const store = await labelledStore();
  store.close();
  const database = await Database.open(store.layout.database, {});
  await migrate(database, await versionOf(database), [
    ...MIGRATIONS,
    'ALTER TABLE private.episode ADD COLUMN later INTEGER DEFAULT 5',
  ]);
  expect(await versionOf(database)).toBe(MIGRATIONS.length + 1);
  expect(
    await database.query('SELECT v.score, later FROM episodes v JOIN private.episode USING (episode_id) ORDER BY ALL'),
  ).toEqual([
    { score: 0, later: 5 },
    { score: 1, later: 5 },
  ]);
  database.close();
});
