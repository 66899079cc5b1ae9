import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import * as library from '../../index.js';
import { Database } from '../../store/database.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldEpisode } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';

const CLICK = 'pyautogui.click(10, 20)';
const SHELL = { action: "import subprocess; subprocess.run('ls', shell=True)", response: 'Let me list the files.' };
const FIRST = {
  ...osworldEpisode('agent/os/t1', [SHELL, CLICK, CLICK, CLICK, CLICK, CLICK, 'DONE'], 0),
  ...osworldEpisode('agent/os/t2', [CLICK, 'DONE'], 1),
};
const RERUN = osworldEpisode('agent/os/t1', ["pyautogui.press('enter')", 'DONE'], 1);

afterEach(() => vi.restoreAllMocks());

/** A store whose summary of episodes is in memory, and an ingest that replaces one of them. */
async function aboutToChange() {
  const root = writeFiles(FIRST);
  const { store } = await storeOf(root);
  const other = await emptyStore(store.folder);
  await library.listRuns(store);
  return { store, rerun: () => library.ingest(other, [writeFiles(RERUN, root)]) };
}

function beforeNextRead(store, change) {
  let changed: Promise<unknown> | undefined;
  const read = store.read.bind(store);
  return vi.spyOn(store, 'read').mockImplementation(async (work) => {
    changed ??= change();
    await changed;
    return read(work);
  });
}

async function fromViewer(store, route) {
  const viewer = await library.serve(store, { port: 0 });
  try {
    return await (await fetch(new URL(`api/${route}`, viewer.url))).json();
  } finally {
    await viewer.close();
  }
}

it.each([
  ['codeUse', async (store) => (await library.codeUse(store)).rows],
  ['failures', async (store) => (await library.failures(store)).rows],
  ['a search', async (store) => (await library.listEpisodes(store, { search: 'Let me list' })).rows.length],
  ['getEpisode', async (store) => (await library.getEpisode(store, { run: 'agent', task: 't1' })).steps.length],
  ['a figure', async (store) => (await library.buildFigure(store, 'actions')).rows],
  ["the viewer's list", async (store) => (await fromViewer(store, 'episodes')).rows.map((row) => row.marks)],
])('%s answers from the data that it began with when an ingest ends meanwhile', async (_name, ask) => {
  const before = await ask((await aboutToChange()).store);
  const { store, rerun } = await aboutToChange();
  const reads = beforeNextRead(store, rerun);
  expect(await ask(store)).toEqual(before);
  expect(reads).toHaveBeenCalled();
  expect(await ask(store)).not.toEqual(before);
});

it('a question sees an ingest that ended before it, though an earlier question is still at work', async () => {
  const { store, rerun } = await aboutToChange();
  const scores = async () => (await library.listEpisodes(store)).rows.map(({ score }) => score);
  const ingested = Promise.resolve().then(rerun);
  const later = ingested.then(scores);
  const earlier = store.withSnapshot(() => later.then(scores));
  expect([await earlier, await later]).toEqual([
    [0, 1],
    [1, 1],
  ]);
});

it('an export selects again when an ingest ends before it has opened the database', async () => {
  const { store, rerun } = await aboutToChange();
  const open = Database.open;
  let changed = false;
  vi.spyOn(Database, 'open').mockImplementation(async (path, options) => {
    if (!changed && options.temp_directory?.includes('spill')) {
      changed = true;
      await rerun();
    }
    return open(path, options);
  });
  const out = join(scratch(), 'out');
  const { counts } = await library.exportStore(store, { to: 'csv', out, where: ['outcome=pass'] });
  expect(changed).toBe(true);
  expect(counts.episodes).toBe(2);
  expect(readFileSync(join(out, 'episodes.csv'), 'utf8')).not.toContain(',fail,');
});
