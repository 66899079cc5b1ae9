import { cpSync, renameSync, rmSync, statSync, symlinkSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { ingest } from '../../api/ingest.js';
import { Looks, looksTheSame, unpackLines } from '../../files/looks.js';
import { CHAT_LOGS } from '../../fixtures/chat-logs.js';
import { WEB_LOGS } from '../../fixtures/web-logs.js';
import { packagePath } from '../../store/package-path.js';
import { removeRun } from '../../store/runs.js';
import { digestViews } from '../merge/support.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldEpisode, osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';
import { makeTar } from '../support/tar.js';

const config = (instruction) => ({ id: 'a', instruction, snapshot: 'os', evaluator: { func: 'check' } });
const memory = (store) => join(store.layout.cache, 'last-ingest.gz');

/** An ingest that the last one answers for does not even take the write lock. */
async function recall(store, ...args) {
  const writes = vi.spyOn(store, 'write');
  const summary = await ingest(store, ...args);
  expect(writes).not.toHaveBeenCalled();
  writes.mockRestore();
  return summary;
}

/** Formats list a few folders above the results too, and other tests change the temporary one. */
const quietFolder = () => join(scratch(), 'a', 'b', 'c', 'd');

async function start() {
  const root = writeFiles(
    {
      ...osworldRun('results/agent', { 'os/a': 0, 'os/b': 1, 'os/late': null }),
      'results/agent/args.json': { max_steps: 15 },
      'results/packed.tar': await makeTar(osworldRun('packed', { 'os/a': 1 })),
      'first/examples/os/a.json': config('one'),
      'second/examples/os/a.json': config('two'),
      'scores.csv': 'task_id,score\nlate,0.25\n',
    },
    quietFolder(),
  );
  symlinkSync(join(root, 'first'), join(root, 'evaluation_examples'), 'junction');
  const request = [[join(root, 'results')], { scores: join(root, 'scores.csv') }];
  const { store } = await storeOf(...request);
  expect(await recall(store, ...request)).toMatchObject({ changed: false });
  return { root, store, request };
}

const write = (files) => (root) => writeFiles(files, root);

it.each([
  ['a new episode', write(osworldEpisode('results/agent/gimp/c', ['DONE'], 1))],
  ['a folder that was never used', write({ 'results/agent/os/d/': '' })],
  ['a new frame', write({ 'results/agent/os/a/step_1.png': 'x' })],
  ['a file that is no log', write({ 'results/notes.md': 'x' })],
  ["a run's settings", write({ 'results/agent/args.json': { max_steps: 50 } })],
  ['an archive', write({ 'results/packed.tar': await makeTar(osworldRun('packed', { 'os/a': 0 })) })],
  ['a task config above the results', write({ 'first/examples/os/a.json': config('new') })],
  [
    'a new catalogue above them',
    write({ 'osworld-human/os/a.json': { ...config('one'), 'human-ground-truth': { 'single-action': ['x'] } } }),
  ],
  ['a table of scores', write({ 'scores.csv': 'task_id,score\nlate,0.75\n' })],
  ['a deleted episode', (root) => rmSync(join(root, 'results/agent/os/b'), { recursive: true })],
  ['a renamed task', (root) => renameSync(join(root, 'results/agent/os/b'), join(root, 'results/agent/os/c'))],
  [
    'a score of the same size and time',
    (root) => {
      const path = join(root, 'results/agent/os/a/result.txt');
      const { atime, mtime } = statSync(path);
      writeFiles({ 'results/agent/os/a/result.txt': '1\n' }, root);
      utimesSync(path, atime, mtime);
    },
  ],
  [
    'a link that leads elsewhere',
    (root) => {
      rmSync(join(root, 'evaluation_examples'));
      symlinkSync(join(root, 'second'), join(root, 'evaluation_examples'), 'junction');
    },
  ],
  ['a run that was removed from the store', (_, store) => removeRun(store, 'agent')],
  ['a deleted database', (_, store) => rmSync(store.layout.database)],
])('sees %s', async (_, change) => {
  const { root, store, request } = await start();
  await change(root, store);
  expect(await ingest(store, ...request)).toMatchObject({ changed: true });
  const recalled = await recall(store, ...request);
  rmSync(memory(store));
  expect(await ingest(store, ...request)).toEqual(recalled);
});

it('does not answer for other options, or from a file that was cut short', async () => {
  const { store, request } = await start();
  const [paths, options] = request;
  expect(await ingest(store, paths, { ...options, benchmark: 'mine' })).toMatchObject({ changed: true });
  const before = await ingest(store, ...request);
  truncateSync(memory(store), statSync(memory(store)).size - 5);
  expect(await ingest(store, ...request)).toEqual(before);
});

it('keeps any number of looks, in order', async () => {
  const [root, looks] = [scratch(), new Looks()];
  for (let at = 0; at < 10_000; at++) looks.stat(join(root, `line\n${at}`));
  const lines = unpackLines(looks.pack(['last']));
  expect([lines.pop(), lines.length]).toEqual(['last', 10_000]);
  expect(await looksTheSame(lines)).toBe(true);
  writeFiles({ 'line\n4999': '' }, root);
  expect(await looksTheSame(lines)).toBe(false);
});

it('says of every format what a whole ingest says', async () => {
  const root = writeFiles({ ...CHAT_LOGS, ...WEB_LOGS }, quietFolder());
  cpSync(packagePath('fixtures', 'demo'), join(root, 'demo'), { recursive: true });
  const { store } = await storeOf(root);
  const [recalled, views] = [await recall(store, [root]), await digestViews(store)];
  expect(new Set(recalled.rows.map(({ format }) => format)).size).toBeGreaterThan(10);
  rmSync(memory(store));
  expect(await ingest(store, [root])).toEqual(recalled);
  expect(await digestViews(store)).toEqual(views);
});
