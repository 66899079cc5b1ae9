import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { merge } from '../../api/merge.js';
import { emptyStore, storeOf } from '../support/store.js';

const VIEWS = ['runs', 'tasks', 'episodes', 'steps', 'actions', 'ops', 'checks', 'checked', 'findings'];

/** For each public view, its size and a hash of its rows without their ids and these columns. */
export async function digestViews(store, without = []) {
  const digests = {};
  const left = JSON.stringify(['run_id', 'episode_id', ...without]).replaceAll('"', "'");
  for (const view of VIEWS) {
    [digests[view]] = await store.query(
      `SELECT count(*) AS size, sum(hash(to_json(v)::VARCHAR)::HUGEINT)::VARCHAR AS digest
       FROM (SELECT COLUMNS(lambda name: name NOT IN ${left}) FROM ${view}) v`,
    );
  }
  return digests;
}

/** A hash of each file of a store, but for its locks. */
export function digestFiles({ folder }) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => !name.startsWith('work') && statSync(join(folder, name)).isFile())
    .sort()
    .map((name) => [
      name,
      createHash('sha1')
        .update(readFileSync(join(folder, name)))
        .digest('hex'),
    ]);
}

export async function ingestShards(paths, total, options = {}) {
  const shards = [];
  for (let part = 1; part <= total; part++) {
    shards.push((await storeOf(paths, { ...options, shard: `${part}/${total}` })).store);
  }
  return shards;
}

export async function mergeAll(stores) {
  const store = await emptyStore();
  const summary = await merge(
    store,
    stores.map(({ folder }) => folder),
  );
  return { store, summary };
}

/** Sums in another order can differ in their last digits. */
export function expectClose(actual, expected) {
  const loosen = (_, value) => (typeof value === 'number' ? expect.closeTo(value, 9) : value);
  const clean = (result) =>
    JSON.stringify(result, (key, value) => (/^(run|episode)_id$/.test(key) ? undefined : value));
  expect(JSON.parse(clean(actual))).toEqual(JSON.parse(clean(expected), loosen));
}
