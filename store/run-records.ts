import type { Run } from '../model/run.js';
import { toWellFormedJson } from '../model/text.js';
import type { Queryable } from './database.js';
import { literal } from './sql-text.js';
import type { Transaction } from './transaction.js';

/** A row of the private run table, before the catalogues have their say on its benchmark. */
export interface RunRecord extends Omit<Run, 'benchmark'> {
  position: number;
  own_benchmark: string | null;
}

export function readRunRecords(database: Queryable): Promise<RunRecord[]> {
  return database.query('SELECT * EXCLUDE (benchmark) FROM private.run');
}

export async function writeRunRecord(transaction: Transaction, record: RunRecord): Promise<void> {
  await transaction.run('DELETE FROM private.run WHERE run_id = $run_id', { run_id: record.run_id });
  await transaction.append('run', [record]);
}

export function countEpisodes(
  database: Queryable,
): Promise<{ run_id: string; benchmark: string | null; episodes: number; unscored: number }[]> {
  return database.query(`
    SELECT run_id, benchmark, coalesce(episodes, 0) AS episodes, coalesce(unscored, 0) AS unscored FROM private.run
    LEFT JOIN (SELECT run_id, count(*) AS episodes, count(*) - count(score) AS unscored FROM private.episode GROUP BY run_id)
    USING (run_id)`);
}

/** Ends the stamp of a source that a merge brought from another copy of a run's logs, which this copy need not have. */
export const FROM_ELSEWHERE = ' elsewhere';

/** By run id, the stamp that each source had when it was read: of these runs, or else of all. */
export async function readSourceStamps(
  database: Queryable,
  runIds?: readonly string[],
): Promise<Map<string, [source: string, stamp: string][]>> {
  const chosen = runIds ? `run_id IN (${[...runIds.map(literal), 'NULL'].join(', ')})` : 'true';
  const rows = await database.query<{ run_id: string; stamps: [string, string][] }>(
    `SELECT run_id, list([source, stamp]) AS stamps FROM private.source WHERE ${chosen} GROUP BY run_id`,
  );
  return new Map(rows.map(({ run_id, stamps }) => [run_id, stamps]));
}

/** The folders that hold the sources of the runs with these roots, each from its root, and those of the newest runs first. */
export function listSourceFolders(
  database: Queryable,
  roots: readonly string[],
): Promise<{ root: string; folder: string }[]> {
  return database.query(
    `SELECT root, regexp_replace(source, '/?[^/]*$', '') AS folder FROM private.source JOIN private.run USING (run_id)
     WHERE root IN (SELECT unnest(from_json($roots, '["VARCHAR"]'))) GROUP BY ALL ORDER BY max(position) DESC, folder`,
    { roots: toWellFormedJson(roots) },
  );
}
