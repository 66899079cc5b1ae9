import type { Task } from '../model/task.js';
import type { Queryable } from './database.js';
import type { Transaction } from './transaction.js';

export function countCatalogueTasks(
  database: Queryable,
): Promise<{ benchmark: string | null; tasks: number; with_reference_steps: number }[]> {
  return database.query(
    `SELECT benchmark, count_if(in_catalogue) AS tasks, count(reference_steps) AS with_reference_steps
     FROM private.task GROUP BY ALL ORDER BY benchmark`,
  );
}

/** The catalogue files that were read, each with a hash of its entries. */
export function readCatalogueStamps(database: Queryable): Promise<{ path: string; stamp: string }[]> {
  return database.query('SELECT * FROM private.catalogue');
}

export async function deleteCatalogues(transaction: Transaction, dropped: readonly string[]): Promise<void> {
  const among = `IN (SELECT unnest(from_json($paths, '["VARCHAR"]')))`;
  const paths = JSON.stringify(dropped);
  await transaction.run(`DELETE FROM private.catalogue WHERE path ${among}`, { paths });
  await transaction.run(`DELETE FROM private.catalogue_entry WHERE catalogue ${among}`, { paths });
}

export function readCatalogueEntries<Entry>(database: Queryable): Promise<Entry[]> {
  return database.query('SELECT * FROM private.catalogue_entry ORDER BY catalogue, task_id');
}

/** A run without a benchmark of its own gets the one whose catalogue lists most of its tasks. */
export function settleBenchmarks(transaction: Transaction): Promise<void> {
  return transaction.run(`
    WITH started AS (
      SELECT run_id, task_id, count(*) OVER (PARTITION BY run_id) AS tasks
      FROM (SELECT DISTINCT run_id, task_id FROM private.episode SEMI JOIN (FROM private.run WHERE own_benchmark IS NULL) USING (run_id))),
    listing AS (
      SELECT run_id, benchmark, count(*) AS listed
      FROM started JOIN (SELECT DISTINCT benchmark, task_id FROM private.catalogue_entry WHERE kind = 'listed') USING (task_id)
      GROUP BY run_id, benchmark HAVING count(*) * 2 > min(tasks))
    UPDATE private.run r SET benchmark = coalesce(own_benchmark,
      (SELECT first(benchmark ORDER BY listed DESC, benchmark) FROM listing WHERE listing.run_id = r.run_id))`);
}

export async function hasTaskTables(database: Queryable): Promise<boolean> {
  return (await database.query("SELECT kind FROM private.catalogue_entry WHERE kind = 'table' LIMIT 1")).length > 0;
}

export async function replaceTasks(transaction: Transaction, tasks: readonly Task[]): Promise<void> {
  await transaction.run('DELETE FROM private.task');
  await transaction.append('task', tasks);
}
