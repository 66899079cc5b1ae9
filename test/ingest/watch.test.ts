import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ingestWithFocus } from '../../api/ingest.js';
import { watch } from '../../api/watch.js';
import { FolderEvents } from '../../files/folder-events.js';
import { OutOfFocusError } from '../../ingest/ingest.js';
import { digestViews } from '../merge/support.js';
import { writeFiles } from '../support/files.js';
import { osworldEpisode, osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

async function start() {
  const root = writeFiles({ ...osworldRun('one', { 'os/a': 0, 'os/b': 1 }), ...osworldRun('two', { 'os/a': 1 }) });
  const { store } = await storeOf(root);
  const focusOn = (...paths) =>
    ingestWithFocus(
      store,
      [root],
      {},
      paths.map((path) => join(root, path)),
    );
  return { root, store, focusOn };
}

describe('an ingest with a focus', () => {
  it('reads what is new there, and nothing else', async () => {
    const { root, store, focusOn } = await start();
    writeFiles({ ...osworldRun('one', { 'gimp/c': 1, 'os/d': 0 }), 'one/os/a/result.txt': '0.5\n' }, root);
    expect((await focusOn('one/gimp', 'one/os/a/result.txt')).rows).toMatchObject([
      { added: 1, updated: 1, episodes: 3 },
    ]);
    await focusOn('one/os/d');
    expect(await digestViews(store)).toEqual(await digestViews((await storeOf(root)).store));
  });

  it.each([
    ['a new run', (root) => writeFiles(osworldRun('three', { 'os/a': 1 }), root), 'three'],
    ['an episode that moved', (root) => renameSync(join(root, 'one/os/b'), join(root, 'one/os/c')), 'one/os/c'],
    ['one that went', (root) => rmSync(join(root, 'one/os/b'), { recursive: true }), 'one/os'],
  ])('leaves %s to a whole ingest', async (_, change, path) => {
    const { root, store, focusOn } = await start();
    const before = store.stamp();
    change(root);
    await expect(focusOn(path)).rejects.toThrow(OutOfFocusError);
    expect(store.stamp()).toBe(before);
  });
});

it('hears of a new folder, and then of what is written in it', async () => {
  const root = writeFiles({ 'run/': '' });
  const [events, { signal }] = [new FolderEvents(join(root, 'run', 'store')), new AbortController()];
  onTestFinished(() => events.close());
  const take = () => events.take(Date.now() + 60_000, signal);
  events.listenTo([join(root, 'run'), join(root, 'missing')]);
  writeFiles({ 'run/store/file': '', 'run/os/task/traj.jsonl': '' }, root);
  expect(await take()).toEqual([join(root, 'run/os')]);
  appendFileSync(join(root, 'run/os/task/traj.jsonl'), 'more');
  expect(await take()).toEqual([join(root, 'run/os/task/traj.jsonl')]);
});

it('reads a new episode between two polls, and tells of all runs', async () => {
  const { root, store } = await start();
  // With the clock stopped, the next poll never comes.
  vi.useFakeTimers({ toFake: ['Date'] });
  const [stop, summaries] = [new AbortController(), []];
  const watching = watch(store, [root], { signal: stop.signal, onIngest: (summary) => summaries.push(summary) });
  onTestFinished(async () => {
    stop.abort();
    await watching;
    vi.useRealTimers();
  });
  const told = async (count) => {
    while (summaries.length < count) await new Promise((resolve) => setTimeout(resolve, 20));
  };
  await told(1);
  writeFiles(osworldEpisode('two/os/b', ['DONE'], 1), root);
  await told(2);
  expect(summaries[1]).toMatchObject({
    changed: true,
    rows: [
      { run: 'one', episodes: 2, added: 0 },
      { run: 'two', episodes: 2, added: 1 },
    ],
  });
});
