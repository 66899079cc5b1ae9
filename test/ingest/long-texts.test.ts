import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ingest, merge } from '../../index.js';
import { writeFiles } from '../support/files.js';
import { osworldEpisode } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';

const LENGTH = 40_000_000;
const TASKS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const LENGTHS = 'SELECT task_id, thought[:2] AS start, strlen(thought) AS length FROM steps ORDER BY ALL';
const expected = (tasks) => tasks.map((at) => ({ task_id: `t${at}`, start: `${at} `, length: LENGTH }));

it("stores, changes and merges neighbouring texts that together exceed a write's usual memory", async () => {
  const root = writeFiles({});
  for (const at of TASKS) {
    writeFiles(osworldEpisode(`run/os/t${at}`, [{ action: 'DONE', response: `${at} `.padEnd(LENGTH, 'x') }], 1), root);
  }
  const { store } = await storeOf(root);
  expect(await store.query(LENGTHS)).toEqual(expected(TASKS));

  rmSync(join(root, 'run', 'os', 't0'), { recursive: true });
  await ingest(store);
  const merged = await emptyStore();
  await merge(merged, [store.folder]);
  expect(await merged.query(LENGTHS)).toEqual(expected(TASKS.slice(1)));
}, 600_000);
