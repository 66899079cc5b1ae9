import { diagnose } from '../../analysis/causes/diagnosis.js';
import { listLabels } from '../../analysis/labels/labels.js';
import type { Scope } from '../../analysis/scope.js';
import { type Selection, select } from '../../analysis/selection.js';
import type { Database } from '../../store/database.js';
import { addDiagnosis } from '../../store/diagnosis-view.js';
import { withReadOnly } from '../../store/held-file.js';
import { createLabelsView } from '../../store/labels-view.js';
import { FAILURE_KIND_SQL } from '../../store/schema/failure-columns.js';
import type { Store } from '../../store/store.js';
import type { SqlResult } from '../../store/user-sql.js';

/** A public view, cut down to the selection. */
export interface SelectedView {
  name: string;
  columns: SqlResult['columns'];
  /** Its number of rows, counted apart from `parts`. */
  size: number;
  /** Sorted queries that together give its rows, in order. `run` is null for `runs` and `tasks`, which are not split. */
  parts(): AsyncIterable<{ run: string | null; query: string }>;
}

/** Joining or sorting a whole view of millions of rows would outgrow the memory. */
const BYTES_IN_A_PART = 40_000_000;
const BYTES_OF_A_BARE_ROW = 300;
/** Only outputs of hundreds of kilobytes each come near it. */
const MOST_MEMORY = '2GB';
const MOST_CACHED = '100MB';

/** A range of ids, unlike a list, reaches every table behind a view, which then reads only that part. */
const RANGES = `
  WITH texts AS (
    SELECT episode_id, strlen(thought) AS bytes FROM steps
    UNION ALL SELECT episode_id, coalesce(strlen(raw), 0) + coalesce(strlen(output), 0) FROM actions),
  sizes AS (
    SELECT episode_id, sum(sum(coalesce(bytes, 0) + ${BYTES_OF_A_BARE_ROW})) OVER (ORDER BY episode_id) AS so_far
    FROM texts GROUP BY episode_id)
  SELECT run, min(episode_id) AS low, max(episode_id) AS high
  FROM sizes SEMI JOIN chosen USING (episode_id) JOIN episodes USING (episode_id)
  GROUP BY run, so_far // ${BYTES_IN_A_PART} ORDER BY run, low`;

const RUNS = 'FROM runs SEMI JOIN chosen_runs USING (run_id)';

export function quoted(text: string, mark = "'"): string {
  return `${mark}${text.replaceAll(mark, mark + mark)}${mark}`;
}

/** Opens the database with bounded memory: what does not fit spills into `spill`. Call it within `withSnapshot`. */
export async function withSelectedViews<Result>(
  store: Store,
  scope: Scope,
  spill: string,
  work: (database: Database, views: SelectedView[], selection: Selection) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const selection = await select(store, scope);
    const diagnosis = await diagnose(store, selection.entries, scope.labellers);
    // A part is too small to share out, so more threads would only take more memory.
    const settings = { temp_directory: spill, memory_limit: MOST_MEMORY, threads: '1' };
    const done = await withReadOnly(store.layout.database, settings, async (database) => {
      // An ingest has ended since the selection was made, so this file holds other episodes.
      if (await store.catchUp()) return null;
      await createLabelsView(database, store.layout);
      await addDiagnosis(database, diagnosis);
      return { result: await work(database, await viewsOf(database, selection, scope), selection) };
    });
    if (done) return done.result;
  }
}

/** DuckDB keeps all that it has read until it meets its limit, so the limit is lowered for a moment. */
export async function shrinkCache(database: Database): Promise<void> {
  // It refuses a limit below what it cannot give up, which costs only memory.
  await database.run(`SET memory_limit = '${MOST_CACHED}'`).catch(() => undefined);
  await database.run(`SET memory_limit = '${MOST_MEMORY}'`);
}

async function viewsOf(database: Database, selection: Selection, scope: Scope): Promise<SelectedView[]> {
  const { store, entries } = selection;
  const runs = selection.runs.flatMap(({ seeds }) => seeds);
  const hold = (table: string, fields: string[], records: readonly object[]): Promise<void> =>
    database.run(`CREATE TEMP TABLE ${table} AS SELECT unnest(from_json($records, $shape), recursive := true)`, {
      records: JSON.stringify(records, fields),
      shape: JSON.stringify([Object.fromEntries(fields.map((field) => [field, 'VARCHAR']))]),
    });
  const labels =
    runs.length > 0 ? (await listLabels(store, { ...scope, runs: runs.map((run) => run.run_id) })).rows : [];
  await hold('chosen_runs', ['run_id', 'benchmark'], runs);
  await hold('chosen_entries', ['episode_id', 'benchmark', 'task_id', 'outcome'], entries);
  await hold('chosen_labels', ['label_id'], labels);
  await database.run(`CREATE TEMP TABLE chosen AS
    SELECT episode_id::INTEGER AS episode_id, outcome AS chosen_outcome FROM chosen_entries`);

  const ranges = await database.query<{ run: string; low: number; high: number }>(RANGES);
  const whole = [{ run: null, filter: 'true' }];
  const byRun = (await database.query<{ run: string }>(`SELECT run FROM (${RUNS}) ORDER BY run`)).map(({ run }) => ({
    run,
    filter: `run = ${quoted(run)}`,
  }));
  const byRange = ranges.map(({ run, low, high }) => ({
    run,
    filter: `run = ${quoted(run)} AND episode_id BETWEEN ${low} AND ${high}`,
  }));

  const view = async (
    name: string,
    source: string,
    order: string,
    parts: readonly { run: string | null; filter: string }[],
  ): Promise<SelectedView> => {
    const [counted] = await database.query<{ size: number }>(`SELECT count(*) AS size FROM (${source})`);
    return {
      name,
      size: counted?.size ?? 0,
      columns: await database.columnsOf(name),
      async *parts() {
        for (const { run, filter } of parts) {
          await shrinkCache(database);
          yield { run, query: `FROM (${source}) WHERE ${filter} ORDER BY ${order}` };
        }
      },
    };
  };
  const sameBenchmark = 'c.benchmark IS NOT DISTINCT FROM t.benchmark';
  const chosenTasks =
    scope.where?.length || scope.taskList
      ? `WHERE EXISTS (FROM chosen_entries c WHERE ${sameBenchmark} AND c.task_id = t.task_id)`
      : `WHERE ${!scope.runs?.length} OR EXISTS (FROM chosen_runs c WHERE ${sameBenchmark})`;
  const episodes = `SELECT * REPLACE (${FAILURE_KIND_SQL} AS failure)
    FROM (SELECT e.* REPLACE (chosen_outcome AS outcome) FROM episodes e JOIN chosen USING (episode_id))`;
  const ofChosen = (name: string): string => `FROM ${name} SEMI JOIN chosen USING (episode_id)`;
  const key = 'task_id, attempt';
  const chosenLabels = 'FROM labels SEMI JOIN chosen_labels USING (label_id)';
  return [
    await view('runs', RUNS, 'run', whole),
    await view('tasks', `FROM tasks t ${chosenTasks}`, 'benchmark, task_id', whole),
    await view('episodes', episodes, key, byRun),
    await view('steps', ofChosen('steps'), `${key}, step`, byRange),
    await view('actions', ofChosen('actions'), `${key}, action`, byRange),
    await view('ops', ofChosen('ops'), `${key}, action, op`, byRange),
    await view('checks', ofChosen('checks'), `${key}, position`, byRun),
    await view('findings', ofChosen('findings'), `${key}, step, detector, last_step, evidence`, byRun),
    await view('labels', chosenLabels, `${key}, step, label, labeller, label_id`, byRun),
  ];
}
