import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { findCountFilter } from '../../../analysis/dimensions/count-filters.js';
import { valuesSql } from '../../../analysis/dimensions/dimension.js';
import { resolveScope } from '../../../analysis/scoped.js';
import { analyse } from '../../../index.js';
import { Database } from '../../../store/database.js';
import { Spark } from '../../../store/spark/driver.js';
import { withSparkStore } from '../../../store/spark/open.js';
import { literal } from '../../../store/sql-text.js';
import { expectClose } from '../../merge/support.js';

/** One Spark for the tests around the call, since each start takes seconds. */
export function shareSpark() {
  const shared = {};
  let [release, stopped] = [];
  beforeAll(() => {
    stopped = Spark.during((spark) => {
      shared.spark = spark;
      return new Promise((resolve) => {
        release = resolve;
      });
    });
  });
  afterAll(() => {
    release();
    return stopped;
  });
  return shared;
}

/** The tasks that succeeded in the application that is running or ran last, from Spark's own record. */
export function listTasks() {
  const folder = join(process.env.SPARK_CONF_DIR, 'events');
  const last = readdirSync(folder)
    .filter((name) => name.startsWith('app-'))
    .sort()
    .at(-1);
  return readFileSync(join(folder, last), 'utf8')
    .split('\n')
    .slice(0, -1)
    .filter((line) => line.startsWith('{"Event":"SparkListenerTaskEnd"'))
    .map((line) => JSON.parse(line))
    .filter((event) => event['Task End Reason'].Reason === 'Success')
    .map(({ 'Task Info': task, 'Task Metrics': metrics }) => ({
      executor: `${task.Host} ${task['Executor ID']}`,
      attempt: task.Attempt,
      read: metrics['Input Metrics']['Records Read'],
    }));
}

export function expectTwoExecutors(tasks) {
  expect([...new Set(tasks.map(({ executor }) => executor))].sort()).toEqual(['127.0.0.1 0', '127.0.0.1 1']);
}

/** The Parquet has the rows of the store's views, and its ids tie them together. DuckDB reads it, as anyone might. */
export async function expectSameViews(folder, store) {
  const database = await Database.open(':memory:', {});
  const read = (view) =>
    `read_parquet(${literal(join(folder.replace(/[*?[]/g, '[$&]'), view, '**', '*.parquet'))}, hive_types_autocast = false)`;
  try {
    for (const view of ['runs', 'tasks', 'episodes', 'steps', 'actions', 'ops', 'checks', 'findings']) {
      const columns = await store.query(
        `SELECT column_name AS name FROM (DESCRIBE ${view}) WHERE name NOT IN ('run_id', 'episode_id')`,
      );
      const digest = (rows) => `SELECT count(*) AS size,
        sum(hash(json_array(${columns.map(({ name }) => `"${name}"::VARCHAR`)})::VARCHAR)::HUGEINT)::VARCHAR AS digest FROM ${rows}`;
      expect(await database.query(digest(read(view))), view).toEqual(await store.query(digest(view)));
      if (view === 'runs' || view === 'tasks') continue;
      const strays = `FROM ${read(view)} own ANTI JOIN ${read('episodes')} USING (episode_id, run, task_id, attempt)`;
      expect(await database.query(`${strays} LIMIT 1`), view).toEqual([]);
    }
    expect(await database.query(`SELECT episode_id FROM ${read('episodes')} GROUP BY ALL HAVING count(*) > 1`)).toEqual(
      [],
    );
    expect(
      await database.query(`FROM ${read('episodes')} own ANTI JOIN ${read('runs')} USING (run_id, run) LIMIT 1`),
    ).toEqual([]);
  } finally {
    database.close();
  }
}

export async function expectSameAnswer(spark, folder, store, name, options) {
  const wanted = await analyse(store, name, options);
  expect(wanted.rows.length).toBeGreaterThan(0);
  expectClose(await withSparkStore(spark, folder, (own) => analyse(own, name, options)), wanted);
}

/** Each row of the scope has the same values of these dimensions in both engines. One query does for them all. */
export async function expectSameValues(spark, folder, store, names, scope) {
  const readValues = async (from) => {
    const { sql, runs, findDimension } = await resolveScope(from, scope);
    const find = async (name) => (await findCountFilter(name, { store: from, systems: runs })) ?? findDimension(name);
    const values = (await Promise.all(names.map(find))).map((dimension, at) => `${valuesSql(dimension)} AS v${at}`);
    const rows = await from.query(`SELECT run, task_id, attempt, ${values} FROM (${sql}) e`);
    const parse = (texts) => texts.map((text) => JSON.parse(text)).sort();
    return Object.fromEntries(
      rows.map((row) => [
        `${row.run} ${row.task_id} ${row.attempt}`,
        Object.fromEntries(names.map((name, at) => [name, parse(row[`v${at}`])])),
      ]),
    );
  };
  expect(await withSparkStore(spark, folder, readValues)).toEqual(await readValues(store));
}
