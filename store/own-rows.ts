import type { Queryable } from './database.js';
import { literal } from './sql-text.js';

/**
 * The rows of public views, with `episode_id` and their own columns only. DuckDB makes a view's joins even when a query
 * uses none of their columns, which costs a scan of all ops several times what the scan itself does.
 */
export const OWN_ROWS = {
  episodes: 'private.episode',
  steps: 'private.step',
  actions: 'private.action',
  ops: 'private.op',
  findings: 'private.finding',
  checked: 'private.checked',
} as const;

/** Ids this close share DuckDB's blocks, so a gap between them saves nothing. */
const NEAR = 4096;
const MOST_RANGES = 8;

/**
 * An SQL condition on `episode_id` that all episodes of these runs meet, and some others. Rows lie in the order of
 * their ids, so it lets a scan of steps, ops or findings skip the rest of the store.
 */
export async function readRanges(database: Queryable, runIds: readonly string[]): Promise<string> {
  const blocks = await database.query<{ first: number; last: number }>(`
    SELECT min(episode_id) AS first, max(episode_id) AS last FROM private.episode
    WHERE run_id IN (${[...runIds.map(literal), 'NULL']}) GROUP BY episode_id // ${NEAR} ORDER BY first`);
  const gaps = blocks
    .map(({ first }, at) => ({ from: blocks[at - 1]?.last ?? first, to: first }))
    .filter(({ from, to }) => to - from > NEAR)
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, MOST_RANGES - 1);
  const whole = `episode_id BETWEEN ${blocks[0]?.first ?? 1} AND ${blocks.at(-1)?.last ?? 0}`;
  return [whole, ...gaps.map(({ from, to }) => `(episode_id <= ${from} OR episode_id >= ${to})`)].join(' AND ');
}
