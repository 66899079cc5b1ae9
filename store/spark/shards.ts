import { cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { TrajscopeError } from '../../model/errors.js';
import type { Notice } from '../../model/notice.js';
import type { ColumnSpec } from '../columns.js';
import { EPISODE_TABLES } from '../episode-chunks.js';
import { withReadOnly } from '../held-file.js';
import { createLabelsView } from '../labels-view.js';
import { type Layout, layoutOf } from '../layout.js';
import { readNotices } from '../notices.js';
import { isInShard } from '../shard.js';
import { literal, textList } from '../sql-text.js';
import { openStore, type Store } from '../store.js';
import type { Transaction } from '../transaction.js';

/**
 * A run's id, its benchmark, the tasks that a user's table applies to and the scores that one gives all depend on the
 * whole run. They are settled in an outline: the first shard's store, with a bare row for each episode of any shard.
 */
export interface Outlined {
  /** What to add to its episodes' ids. */
  offset: number;
  /** What it said of the table of scores, from its own share. */
  scoreNotices: Notice[];
}

const RUNS = 'SELECT position, run, format, root FROM private.run ORDER BY position';
const parquetIn = (folder: string, name: string): string => literal(join(folder, `${name}.parquet`));
/** DuckDB takes a path for a pattern, and a folder named A=B for a column. */
const readParquet = (folder: string, name: string): string =>
  `read_parquet(${parquetIn(folder.replace(/[*?[]/g, '[$&]'), name)}, hive_partitioning = false)`;

/** Opens a copy of a store that nobody is writing to. */
export function openCopy(store: string, copy: string): Promise<Store> {
  const { work } = layoutOf(store);
  cpSync(store, copy, { recursive: true, filter: (path) => path !== work });
  return openStore(copy);
}

/** Replaces the episodes of a copy of the first shard. `scratch` is a folder to pass rows through. */
export async function outlineShards(
  outline: Transaction,
  shards: readonly Layout[],
  scratch: string,
): Promise<Outlined[]> {
  for (const table of EPISODE_TABLES) await outline.run(`DELETE FROM private.${table}`);
  const runs = JSON.stringify(await outline.query(RUNS));
  const outlined: Outlined[] = [];
  let offset = 0;
  for (const [at, layout] of shards.entries()) {
    await withReadOnly(layout.database, {}, async (shard) => {
      if (JSON.stringify(await shard.query(RUNS)) !== runs) {
        throw new TrajscopeError(
          `Shards 1 and ${at + 1} found different runs. Every executor must see the same logs, and no run may begin during the job.`,
        );
      }
      await shard.run(`COPY (SELECT position, episode_id + ${offset} AS episode_id, task_id, attempt, score, score_file
        FROM private.episode JOIN private.run USING (run_id)) TO ${parquetIn(scratch, 'share')}`);
      await outline.run(`INSERT INTO private.episode BY NAME SELECT s.* EXCLUDE (position), run_id
        FROM ${readParquet(scratch, 'share')} s JOIN private.run USING (position)`);
      outlined.push({ offset, scoreNotices: await readNotices(shard, 'scores') });
      const [last] = await shard.query<{ id: number | null }>('SELECT max(episode_id) AS id FROM private.episode');
      offset += last?.id ?? 0;
    });
  }
  return outlined;
}

/** Writes what the outline has settled into a folder, for `followOutline`. */
export async function saveOutline(outline: Transaction, folder: string): Promise<void> {
  for (const table of ['run', 'task']) await outline.run(`COPY private.${table} TO ${parquetIn(folder, table)}`);
  await outline.run(`COPY (SELECT episode_id, score, score_file FROM private.episode WHERE score_file IS NOT NULL)
    TO ${parquetIn(folder, 'score')}`);
}

/** Gives a shard the ids, benchmarks, tasks and scores that its episodes have in the whole. */
export async function followOutline(shard: Transaction, folder: string, offset: number): Promise<void> {
  for (const table of EPISODE_TABLES)
    await shard.run(`UPDATE private.${table} SET episode_id = episode_id + ${offset}`);
  shard.markRechecked(0);
  await shard.run(`
    UPDATE private.episode e SET run_id = whole.run_id
      FROM private.run own JOIN ${readParquet(folder, 'run')} whole USING (position) WHERE e.run_id = own.run_id;
    UPDATE private.episode SET score = NULL, score_file = NULL WHERE score_file IS NOT NULL;
    UPDATE private.episode e SET score = s.score, score_file = s.score_file
      FROM ${readParquet(folder, 'score')} s WHERE e.episode_id = s.episode_id`);
  for (const table of ['run', 'task']) {
    await shard.run(
      `DELETE FROM private.${table}; INSERT INTO private.${table} BY NAME FROM ${readParquet(folder, table)}`,
    );
  }
}

/** Each task is then in the `tasks` view of one shard, which has all that the logs say of it. */
export async function keepOwnTasks(shard: Transaction, share: string): Promise<void> {
  const tasks = await shard.query<{ task_id: string }>('SELECT DISTINCT task_id FROM private.task');
  const others = tasks.flatMap(({ task_id }) => (isInShard(share, task_id) ? [] : task_id));
  await shard.run(`DELETE FROM private.task WHERE task_id IN (SELECT unnest(${textList(others)}))`);
}

/** What questions need and an export lacks, each in a folder of `private`. Gives the number of rows by folder. */
export function exportPrivateTables(layout: Layout, folder: string): Promise<Record<string, number>> {
  return withReadOnly(layout.database, {}, async (database) => {
    const counts: Record<string, number> = {};
    for (const table of ['run', 'task', 'checked']) {
      const place = join(folder, 'private', table);
      mkdirSync(place, { recursive: true });
      const values = (await database.columnsOf(`private.${table}`)).map(
        ({ name, type }) => `"${name}"${type === 'JSON' ? '::VARCHAR' : ''} AS "${name}"`,
      );
      const copy = `COPY (SELECT ${values} FROM private.${table}) TO ${parquetIn(place, 'part-00000')} (COMPRESSION zstd)`;
      counts[`private/${table}`] = (await database.connection.run(copy)).rowsChanged;
    }
    return counts;
  });
}

/** The columns of the exported tables, by their folders. */
export function describeExported(layout: Layout, tables: readonly string[]): Promise<Record<string, ColumnSpec[]>> {
  return withReadOnly(layout.database, {}, async (database) => {
    await createLabelsView(database, layout);
    const columns: Record<string, ColumnSpec[]> = {};
    for (const table of tables) columns[table] = await database.columnsOf(table.replace('/', '.'));
    return columns;
  });
}
