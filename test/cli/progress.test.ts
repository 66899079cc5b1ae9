import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { compare } from '../../analysis/comparisons/compare.js';
import { merge } from '../../api/merge.js';
import { exportStore, report } from '../../api/reports.js';
import { showProgress } from '../../cli/progress.js';
import { trackProgress, watchProgress } from '../../store/progress.js';
import { cli } from '../support/cli.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

const CLEAR_LINE = '\x1b[2K';
const runs = (...names) =>
  writeFiles(Object.assign({}, ...names.map((name) => osworldRun(name, { 'os/t1': 1, 'gimp/t2': 0 }))));
let store;

beforeAll(async () => {
  const tasks = writeFiles({ 'tasks.csv': 'task_id,instruction\nt1,Open the file\n' });
  ({ store } = await storeOf(runs('a', 'b', 'c'), { tasks: [join(tasks, 'tasks.csv')] }));
});

it.each([
  ['a comparison', 'Comparing', () => compare(store, { by: ['app'] })],
  ['a report', 'Making the report', () => report(store, { out: scratch(), items: [{ table: 'compare' }] })],
  ...['parquet', 'csv', 'arrow', 'atif', 'messages', 'site'].map((to) => [
    `an export as ${to}`,
    'Exporting',
    () => exportStore(store, { to, out: scratch() }),
  ]),
  ['a merge', 'Merging', async () => merge(store, [(await storeOf(runs('d'))).store.folder])],
])('%s counts its steps from 0 to their total, so that its bar is gone before it prints', async (_, title, work) => {
  const calls = [];
  watchProgress(store, (named, done, total) => named === title && calls.push({ done, total }));
  await work();
  const { total } = calls.at(-1);
  expect(total).toBeGreaterThan(1);
  expect(calls.slice(-total - 1)).toEqual(Array.from({ length: total + 1 }, (_, done) => ({ done, total })));
});

it('gives the bar to work within other work, then back, and clears it at the end', () => {
  let written = '';
  const terminal = Object.assign(new PassThrough(), { isTTY: true, columns: 80 });
  terminal.write = (text) => {
    written += text;
  };
  showProgress(store, terminal);
  const outer = trackProgress(store, 'Outer', 2);
  outer();
  trackProgress(store, 'Inner', 1)();
  expect(stripVTControlCharacters(written)).toMatch(/Outer ░+ 0\/2.*Inner ░+ 0\/1.*Outer █+░+ 1\/2$/s);
  outer();
  expect(written.endsWith(CLEAR_LINE)).toBe(true);
});

it('shows nothing where there is no terminal', async () => {
  expect(await cli(store, 'compare')).toMatchObject({ code: 0, stderr: '' });
});
