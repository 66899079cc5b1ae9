import { compareText, concat, groupBy } from '../model/collections.js';
import type { Value } from '../model/filter.js';
import type { Dimension, RowKey } from './dimensions/dimension.js';
import { compareValues, valuesSql } from './dimensions/dimension.js';
import type { EpisodeSummary } from './episode-summaries.js';
import type { Scoped } from './scoped.js';
import type { ScoreSummary, SeedScore, TaskMean } from './scores.js';
import { clusterOf, summariseMeans } from './scores.js';
import type { System } from './systems.js';

/** What one run did on one task, as DuckDB sums it. */
export interface TaskSum {
  task_id: string;
  /** Absent when the denominator counts none of its attempts. */
  score: TaskMean | undefined;
  /** Its attempts that are counted, that have no score, and that stand for never starting it. */
  attempts: number;
  unscored: number;
  never_started: number;
  /** Its counted attempts. Empty where the scope has no system of several seeds. */
  bySeed: readonly SeedScore[];
}

/** What the first attempt says of its task. */
export type TaskDetails = RowKey &
  Pick<EpisodeSummary, 'app' | 'instruction' | 'counterpart' | 'style' | 'skills' | 'skill_groups'>;

export interface DetailedSum extends TaskSum {
  facts: TaskDetails;
}

/** A run or a system with its tasks, by id and in that order. */
export interface SummedRun extends System {
  tasks: Map<string, DetailedSum>;
}

type Sums = [
  system: number,
  attempts: number,
  total: number,
  passes: number,
  unscored: number,
  never_started: number,
  bySeed?: SeedScore[] | null,
];

const NO_SEEDS: readonly SeedScore[] = [];
const BY_SEED = 'list(json_array(position, coalesce(score, 0)) ORDER BY position, attempt) FILTER (counted)';
const sumsSql = (
  runs: readonly System[],
): string => `json_array(system, count_if(counted), coalesce(sum(score), 0), count_if(outcome = 'pass'),
  count_if(started AND score IS NULL), count_if(NOT started), ${runs.some(({ seeds }) => seeds.length > 1) ? BY_SEED : 'NULL'})`;
const first = (value: string): string => `arg_min_null(${value}, position::BIGINT * 4294967296 + attempt)`;

function readSums(task: Pick<EpisodeSummary, 'task_id' | 'counterpart'>, sums: Sums): TaskSum {
  // By index, since taking an array apart goes through its iterator, which is slow until V8 has compiled it.
  const { 1: attempts, 2: total, 3: passes, 4: unscored, 5: never_started, 6: bySeed } = sums;
  const { task_id } = task;
  const score =
    attempts > 0
      ? { task_id, cluster: clusterOf(task), value: total / attempts, passed: passes / attempts }
      : undefined;
  return { task_id, score, attempts, unscored, never_started, bySeed: bySeed ?? NO_SEEDS };
}

export function summariseSums(sums: Iterable<TaskSum>): ScoreSummary {
  const scores: TaskMean[] = [];
  const attempts: TaskSum['bySeed'][] = [];
  let [unscored, never_started] = [0, 0];
  for (const task of sums) {
    if (task.score) scores.push(task.score);
    if (task.bySeed.length > 0) attempts.push(task.bySeed);
    unscored += task.unscored;
    never_started += task.never_started;
  }
  return summariseMeans(scores, unscored, never_started, attempts);
}

export interface SummedSlice {
  run: System;
  values: Record<string, Value>;
  tasks: TaskSum[];
}

/** Each run's tasks in each slice that has episodes, in the order of the runs and of the dimensions' values. */
export async function sumSlices({ store, sql, runs }: Scoped, by: readonly Dimension[]): Promise<SummedSlice[]> {
  const sliced = by.reduce(
    (rows, dimension) =>
      `SELECT * REPLACE (list_append(slice, unnest(${valuesSql(dimension)})) AS slice) FROM (${rows}) e`,
    `SELECT *, []::VARCHAR[] AS slice FROM (${sql})`,
  );
  const groups = await store.query<{ slice: string[]; task_id: string; counterpart: string | null; sums: Sums[] }>(`
    SELECT slice, task_id, counterpart, list(sums) AS sums FROM (
      SELECT slice, task_id, ${first('counterpart')} AS counterpart, ${sumsSql(runs)} AS sums FROM (${sliced})
      GROUP BY system, slice, task_id)
    GROUP BY ALL`);
  groups.sort((a, b) => compareText(a.task_id, b.task_id));
  const slices = [...groupBy(groups, ({ slice }) => `[${slice}]`)].map(([json, own]) => {
    const values: Value[] = JSON.parse(json);
    const tasks = runs.map((): TaskSum[] => []);
    for (const task of own) for (const sums of task.sums) tasks[sums[0]]?.push(readSums(task, sums));
    return { values: Object.fromEntries(by.map(({ name }, at) => [name, values[at] ?? null])), tasks };
  });
  slices.sort((a, b) =>
    by.reduce((order, one) => order || compareValues(one, a.values[one.name] ?? null, b.values[one.name] ?? null), 0),
  );
  return runs.flatMap((run, system) => {
    const own = slices.map(({ values, tasks }) => ({ run, values, tasks: tasks[system] ?? [] }));
    return by.length > 0
      ? own.filter(({ tasks }) => tasks.length > 0)
      : { run, values: {}, tasks: own[0]?.tasks ?? [] };
  });
}

/** What `sumSlices` gives with no dimensions. It takes no query where each run's task is in just one of `slices`. */
export async function joinSlices(scoped: Scoped, slices: readonly SummedSlice[]): Promise<SummedSlice[]> {
  const byRun = groupBy(slices, ({ run }) => run);
  const joined = scoped.runs.map((run) => {
    const tasks = concat((byRun.get(run) ?? []).map((slice) => slice.tasks));
    return { run, values: {}, tasks: tasks.sort((a, b) => compareText(a.task_id, b.task_id)) };
  });
  const overlap = joined.some(({ tasks }) => tasks.some((task, at) => task.task_id === tasks[at + 1]?.task_id));
  return overlap ? sumSlices(scoped, []) : joined;
}

/** Each run's tasks, for setting runs side by side. A run that the filters leave empty is kept only if it was named. */
export async function sumTasks({ store, sql, runs, scope }: Scoped): Promise<SummedRun[]> {
  const facts = 'struct_pack(benchmark, task_id, app, instruction, counterpart, style, skills, skill_groups)';
  type Own = Pick<RowKey, 'episode_id' | 'run_id'>;
  const groups = await store.query<{ facts: Omit<TaskDetails, keyof Own>; own: { key: Own; sums: Sums }[] }>(`
    SELECT facts, list(struct_pack("key", sums)) AS own FROM (
      SELECT ${first(facts)} AS facts, ${first('struct_pack(episode_id, run_id)')} AS "key", ${sumsSql(runs)} AS sums FROM (${sql})
      GROUP BY system, task_id)
    GROUP BY facts`);
  const summed = runs.map((run): SummedRun => ({ ...run, tasks: new Map() }));
  for (const { facts, own } of groups.sort((a, b) => compareText(a.facts.task_id, b.facts.task_id))) {
    for (const { key, sums } of own) {
      // V8 gives each object that extends a spread a shape of its own, which makes comparing many runs slow.
      const detailed = Object.assign(readSums(facts, sums), { facts: Object.assign(key, facts) });
      summed[sums[0]]?.tasks.set(facts.task_id, detailed);
    }
  }
  return summed.filter(({ tasks }) => scope.runs?.length || tasks.size > 0);
}
