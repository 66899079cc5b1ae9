import { expect, test } from 'vitest';
import { listEpisodes } from '../../analysis/episodes.js';
import { writeFiles } from '../support/files.js';
import { osworldEpisode } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

const THOUGHTS = { plain: 'Open SETTINGS (ssh)', folded: 'ſettingſ in \u212aelvin', partial: 'betting on elvin' };
const run = (name) =>
  Object.entries(THOUGHTS).map(([task, response]) =>
    osworldEpisode(`${name}/os/${task}`, [{ action: 'DONE', response }], 1),
  );

test('a search that starts with s or k finds every form of them, and nothing less, in its runs alone', async () => {
  const { store } = await storeOf(writeFiles(Object.assign({}, ...run('a'), ...run('b'), ...run('c'))));
  const find = async (search) =>
    (await listEpisodes(store, { search, runs: ['b'] })).rows.map((row) => `${row.run}/${row.task_id}`);
  expect(await find('settings')).toEqual(['b/folded', 'b/plain']);
  expect(await find('kelvin')).toEqual(['b/folded']);
  expect(await find('s (ssh)')).toEqual(['b/plain']);
  expect(await find('ss')).toEqual(['b/plain']);
});
