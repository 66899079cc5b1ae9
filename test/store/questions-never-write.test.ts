import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { addLabel, breakdown, exportStore, ingest, listEpisodes, serve, sql, updateRun } from '../../index.js';
import { stampOf } from '../../store/held-file.js';
import { packagePath } from '../../store/package-path.js';
import { cli, startCli } from '../support/cli.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldEpisode, osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

const CLICK = 'pyautogui.click(10, 20)';
const HOLD = `const held = await (await import('@duckdb/node-api')).DuckDBInstance.create(process.argv[1]);
  console.log('held'); process.stdin.on('end', () => held.closeSync()).resume();`;
const LONG = { name: 'long', sql: 'SELECT episode_id FROM episodes WHERE step_count > 2' };
const NOTED = { name: 'noted', sql: 'SELECT episode_id FROM labels' };

afterEach(() => vi.unstubAllEnvs());

async function setUp(detectors) {
  const root = writeFiles({
    ...osworldRun('run', { 'os/short': 1, 'os/other': 0 }),
    ...osworldEpisode('run/os/stuck', [CLICK, CLICK, CLICK, CLICK], 0),
  });
  const { store } = await storeOf(root);
  const define = (all) => writeFileSync(store.layout.settings, JSON.stringify({ version: 1, detectors: all }));
  define(detectors);
  const [out, temporary] = [scratch(), scratch()];
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, temporary);
  const listCopies = () => readdirSync(temporary).filter((name) => name.startsWith('trajscope-copy-'));
  return { store, root, out, temporary, define, listCopies };
}

/** Another process takes the store's write lock, as a long ingest does. */
async function holdLock(store) {
  const args = ['--input-type=module', '-e', HOLD, join(store.layout.work, 'write.lock')];
  const holder = spawn(process.execPath, args, { cwd: packagePath() });
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  return () => holder.stdin.end();
}

const tasksWith = async (store, name) =>
  (await listEpisodes(store, { where: [`finding=${name}`] })).rows.map((row) => row.task_id);

test('while the write lock is held, every kind of question gives new findings and leaves the database alone', async () => {
  const { store, out } = await setUp([LONG]);
  await store.write(async (write) =>
    (await write.transaction()).run(`UPDATE private.detector SET signature = 'old' WHERE detector = 'loop';
      UPDATE private.finding SET evidence = 'old' WHERE detector = 'loop'`),
  );
  const before = stampOf(store.layout.database);
  const letGo = await holdLock(store);
  const onWait = vi.fn();
  const writer = store.write(async () => {}, onWait);
  await vi.waitFor(() => expect(onWait).toHaveBeenCalled());

  expect(await tasksWith(store, 'long')).toEqual(['stuck']);
  const { rows } = await sql(
    store,
    "SELECT evidence FROM findings WHERE detector IN ('long', 'loop') ORDER BY detector",
  );
  expect(rows.map((row) => row.evidence)).toEqual([
    'The query of long selects it.',
    expect.stringContaining('4 times'),
  ]);
  await exportStore(store, { to: 'csv', out });
  expect(readFileSync(join(out, 'findings.csv'), 'utf8')).toContain('The query of long');
  const viewer = await serve(store, { port: 0 });
  const page = await fetch(new URL('api/episodes?where=finding%3Dlong', viewer.url)).then((response) =>
    response.json(),
  );
  await viewer.close();
  expect(page.rows.map((row) => row.task_id)).toEqual(['stuck']);
  for (const args of [['failures'], ['show', 'run', 'stuck'], ['evidence', 'run', 'stuck']]) {
    const { code, stdout, stderr } = await cli(store, ...args);
    expect([code, stdout, stderr]).toEqual([
      0,
      expect.stringMatching(/\blong\b/),
      expect.stringContaining('ingest` saves'),
    ]);
  }
  expect(stampOf(store.layout.database)).toBe(before);
  letGo();
  await writer;
});

test('the viewer opens while the write lock is held', async () => {
  const { store } = await setUp([LONG]);
  await holdLock(store);
  const { child, output, ended } = startCli(['view', '--no-open', '--port', '0', '--store', store.folder]);
  await Promise.race([once(child.stdout, 'data'), ended]);
  child.kill();
  await ended;
  expect(output).toEqual({ stdout: expect.stringMatching(/^http:/), stderr: expect.stringContaining('is writing') });
});

test('findings follow labels and detectors from copy to copy, and only one is kept', async () => {
  const { store, define, listCopies } = await setUp([NOTED]);
  await ingest(store);
  const before = stampOf(store.layout.database);
  const label = (task) => addLabel(store, { run: 'run', task, label: 'planning', labeller: 'me' });
  await label('stuck');
  const answers = await Promise.all([tasksWith(store, 'noted'), tasksWith(store, 'noted'), breakdown(store)]);
  expect(answers.slice(0, 2)).toEqual([['stuck'], ['stuck']]);
  await label('other');
  expect(await tasksWith(store, 'noted')).toEqual(['other', 'stuck']);
  expect(listCopies()).toHaveLength(1);
  store.close();
  expect(listCopies()).toEqual([]);
  expect(await tasksWith(store, 'noted')).toEqual(['other', 'stuck']);
  define([]);
  expect((await sql(store, "FROM checked WHERE detector = 'noted'")).rows).toEqual([]);
  expect(stampOf(store.layout.database)).toBe(before);
});

test('an ingest or a rename saves the findings, though a copy has them already', async () => {
  const { store, root, define, listCopies } = await setUp([LONG]);
  expect(await tasksWith(store, 'long')).toEqual(['stuck']);
  await ingest(store);
  expect([await tasksWith(store, 'long'), listCopies()]).toEqual([['stuck'], []]);
  define([LONG, NOTED]);
  await tasksWith(store, 'long');
  await ingest(store, [writeFiles(osworldEpisode('run/os/too', [CLICK, CLICK, CLICK], 0), root)]);
  await updateRun(store, 'run', { name: 'renamed' });
  expect([await tasksWith(store, 'long'), listCopies()]).toEqual([['stuck', 'too'], []]);
});

test('a command leaves no copy behind, and clears that of a process that was killed', async () => {
  const { store, temporary, listCopies } = await setUp([LONG]);
  const ended = spawn(process.execPath, ['-e', '0']);
  await once(ended, 'close');
  mkdirSync(join(temporary, `trajscope-copy-${ended.pid}-left`));
  expect((await cli(store, 'failures')).code).toBe(0);
  expect(listCopies()).toEqual([]);
});
