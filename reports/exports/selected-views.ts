import { diagnose } from '../../analysis/causes/diagnosis.js';
import { listLabels } from '../../analysis/labels/labels.js';
import type { Scope } from '../../analysis/scope.js';
import { resolveScope, type Scoped } from '../../analysis/scoped.js';
import { addDiagnosis } from '../../store/diagnosis-view.js';
import { createLabelsView } from '../../store/labels-view.js';
import { OWN_ROWS } from '../../store/own-rows.js';
import { FAILURE_KIND_SQL } from '../../store/schema/failure-columns.js';
import { inlineTable } from '../../store/sql-text.js';
import type { Store } from '../../store/store.js';
import type { SqlResult } from '../../store/user-sql.js';
import { awaitAll, type Lanes, withLanes } from './lanes.js';

/** A sorted query. `run` is null for `runs` and `tasks`, which are not split. */
export interface Part {
  run: string | null;
  query: string;
}

/** A public view, cut down to the selection. */
export interface SelectedView {
  name: string;
  columns: SqlResult['columns'];
  /** Its number of rows, counted apart from `parts`. */
  size: number;
  /** Together they give its rows, in order. */
  parts: Part[];
}

/** The parts of a view that one lane writes. */
export interface Share extends Pick<SelectedView, 'name' | 'columns' | 'size'> {
  parts: AsyncIterable<Part>;
}

/** Joining or sorting a whole view of millions of rows would outgrow the memory. */
const BYTES_IN_A_PART = 40_000_000;
const BYTES_OF_A_BARE_ROW = 300;

/** A range of ids, unlike a list, reaches every table behind a view, which then reads only that part. */
const RANGES = `
  WITH texts AS (
    SELECT episode_id, strlen(thought) AS bytes FROM ${OWN_ROWS.steps}
    UNION ALL SELECT episode_id, coalesce(strlen(raw), 0) + coalesce(strlen(output), 0) FROM ${OWN_ROWS.actions}),
  sizes AS (
    SELECT episode_id, sum(sum(coalesce(bytes, 0) + ${BYTES_OF_A_BARE_ROW})) OVER (ORDER BY episode_id) AS so_far
    FROM texts GROUP BY episode_id)
  SELECT run, min(episode_id) AS low, max(episode_id) AS high
  FROM sizes JOIN chosen USING (episode_id)
  GROUP BY run, so_far // ${BYTES_IN_A_PART} ORDER BY run, low`;

const RUNS = 'FROM runs SEMI JOIN chosen_runs USING (run_id)';

export function quoted(text: string, mark = "'"): string {
  return `${mark}${text.replaceAll(mark, mark + mark)}${mark}`;
}

/** Each of the lanes can run every part of the views. Call it within `withSnapshot`. */
export async function withSelectedViews<Result>(
  store: Store,
  scope: Scope,
  spill: string,
  work: (lanes: Lanes, views: SelectedView[], scoped: Scoped) => Promise<Result>,
): Promise<Result> {
  for (;;) {
    const scoped = await resolveScope(store, scope);
    const done = await store.withFile((path) =>
      withLanes(path, spill, async (lanes) => {
        // An ingest has ended since the scope was resolved, so these files may hold other episodes.
        if (await store.catchUp()) return null;
        return { result: await work(lanes, await viewsOf(lanes, scoped, await choose(lanes, scoped)), scoped) };
      }),
    );
    if (done) return done.result;
  }
}

interface Range {
  run: string;
  low: number;
  high: number;
}

/** Gives each lane the selection as temporary tables, and cuts its episodes into ranges. */
async function choose(lanes: Lanes, { store, scope, sql, runs: systems }: Scoped): Promise<Range[]> {
  const runs = systems.flatMap(({ seeds }) => seeds);
  const labels =
    runs.length > 0 ? (await listLabels(store, { ...scope, runs: runs.map((run) => run.run_id) })).rows : [];
  const tables = `
    CREATE TEMP TABLE chosen AS SELECT episode_id, run, benchmark, task_id, outcome FROM (${sql});
    CREATE TEMP TABLE chosen_runs AS FROM ${inlineTable(runs, { run_id: 'VARCHAR', benchmark: 'VARCHAR' })};
    CREATE TEMP TABLE chosen_labels AS FROM ${inlineTable(labels, { label_id: 'VARCHAR' })}`;
  await awaitAll(lanes.map((lane) => lane.run(tables)));
  const [ranges, diagnosis] = await awaitAll([lanes[0].query<Range>(RANGES), diagnose(store, sql, scope.labellers)]);
  for (const lane of lanes) {
    await createLabelsView(lane, store.layout);
    await addDiagnosis(lane, diagnosis);
  }
  return ranges;
}

async function viewsOf([database]: Lanes, { scope }: Scoped, ranges: readonly Range[]): Promise<SelectedView[]> {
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
    counted = source,
  ): Promise<SelectedView> => {
    const [{ size = 0 } = {}] = await database.query<{ size?: number }>(`SELECT count(*) AS size FROM (${counted})`);
    return {
      name,
      size,
      columns: await database.columnsOf(name),
      parts: (size > 0 ? parts : []).map(({ run, filter }) => ({
        run,
        query: `FROM (${source}) WHERE ${filter} ORDER BY ${order}`,
      })),
    };
  };
  const sameBenchmark = 'c.benchmark IS NOT DISTINCT FROM t.benchmark';
  const chosenTasks =
    scope.where?.length || scope.taskList
      ? `WHERE EXISTS (FROM chosen c WHERE ${sameBenchmark} AND c.task_id = t.task_id)`
      : `WHERE ${!scope.runs?.length} OR EXISTS (FROM chosen_runs c WHERE ${sameBenchmark})`;
  const episodes = `SELECT * REPLACE (${FAILURE_KIND_SQL} AS failure)
    FROM (SELECT e.* REPLACE (c.outcome AS outcome) FROM episodes e JOIN chosen c USING (episode_id))`;
  const ofChosen = (name: string): string => `FROM ${name} SEMI JOIN chosen USING (episode_id)`;
  const key = 'task_id, attempt';
  const chosenLabels = 'FROM labels SEMI JOIN chosen_labels USING (label_id)';
  return [
    await view('runs', RUNS, 'run', whole),
    await view('tasks', `FROM tasks t ${chosenTasks}`, 'benchmark, task_id', whole),
    await view('episodes', episodes, key, byRun),
    await view('steps', ofChosen('steps'), `${key}, step`, byRange, ofChosen(OWN_ROWS.steps)),
    await view('actions', ofChosen('actions'), `${key}, action`, byRange, ofChosen(OWN_ROWS.actions)),
    await view('ops', ofChosen('ops'), `${key}, action, op`, byRange, ofChosen(OWN_ROWS.ops)),
    await view('checks', ofChosen('checks'), `${key}, position`, byRun),
    await view('findings', ofChosen('findings'), `${key}, step, detector, last_step, evidence`, byRun),
    await view('labels', chosenLabels, `${key}, step, label, labeller, label_id`, byRun),
  ];
}
