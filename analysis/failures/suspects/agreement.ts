import { groupBy, unique } from '../../../model/collections.js';
import { taskKey } from '../../../model/task.js';
import type { Queryable } from '../../../store/database.js';
import { textList } from '../../../store/sql-text.js';
import { atLastStep, type EpisodeResult, readResults, type Suspicion } from './suspicion.js';

const FEWEST_RUNS = 3;
const HIGHEST_CHANCE = 0.05;

/** An infeasible task is left out, since there a zero is earned. */
const IS_JUDGED = 'score IS NOT NULL AND ending IS NOT NULL AND feasible IS NOT false';
const IS_IN_VAIN = "ending = 'done' AND score = 0";

/** By benchmark: how many tasks were judged, and those on which all episodes may agree. */
const AGREED = `
  SELECT benchmark, count_if(judged > 0) AS tasks,
    coalesce(list(task_id) FILTER (in_vain = judged AND judged >= ${FEWEST_RUNS} OR partial = scored AND scored > 1), []) AS agreed
  FROM (
    SELECT benchmark, task_id, count_if(${IS_JUDGED}) AS judged, count_if(${IS_JUDGED} AND ${IS_IN_VAIN}) AS in_vain,
      count(score) AS scored, count_if(outcome = 'partial') AS partial
    FROM episodes GROUP BY ALL)
  GROUP BY ALL`;

/** By run, how likely it is to say done and score 0 on a task. One task of each kind is added, so that few say little. */
const RATES = `
  SELECT run_id, (count_if(in_vain) + 1) / (count(*) + 2) AS rate
  FROM (SELECT run_id, task_id, bool_and(${IS_IN_VAIN}) AS in_vain FROM episodes WHERE ${IS_JUDGED} GROUP BY ALL)
  GROUP BY ALL`;

const listRuns = (entries: readonly EpisodeResult[]): string[] => unique(entries.map(({ run_id }) => run_id));
const isDoneButZero = ({ ending, score }: EpisodeResult): boolean => ending === 'done' && score === 0;

/** The tasks on which every run does the same. */
export async function agreements(database: Queryable): Promise<Suspicion[]> {
  const benchmarks = await database.query<{ benchmark: string | null; tasks: number; agreed: string[] }>(AGREED);
  const ids = benchmarks.flatMap(({ agreed }) => agreed);
  const [entries = [], rates = []] =
    ids.length === 0
      ? []
      : await Promise.all([
          readResults(database, `task_id IN (SELECT unnest(${textList(ids)}))`),
          database.query<{ run_id: string; rate: number }>(RATES),
        ]);
  return [
    doneButZero(
      entries,
      new Map(rates.map(({ run_id, rate }) => [run_id, rate])),
      new Map(benchmarks.map(({ benchmark, tasks }) => [benchmark, tasks])),
    ),
    samePartialScore(entries),
  ];
}

/**
 * Runs that often say done in vain will often do so together, so it takes enough runs that chance would give less than
 * one such task in the benchmark.
 */
function doneButZero(
  entries: readonly EpisodeResult[],
  rates: ReadonlyMap<string, number>,
  sizes: ReadonlyMap<string | null, number>,
): Suspicion {
  const judged = entries.filter((entry) => entry.score !== null && entry.ending !== null && entry.feasible !== false);
  const own = [...groupBy(judged, (entry) => entry.benchmark)].flatMap(([benchmark, all]) =>
    [...groupBy(all, taskKey).values()].flatMap((task) => {
      const runs = listRuns(task);
      const chance = runs.reduce((product, run) => product * (rates.get(run) ?? 1), 1);
      const isUnlikely =
        runs.length >= FEWEST_RUNS && chance <= Math.min(HIGHEST_CHANCE, 1 / (sizes.get(benchmark) ?? 1));
      return isUnlikely && task.every(isDoneButZero) ? task : [];
    }),
  );
  return {
    kind: 'done_but_zero',
    name: 'done_but_zero',
    title: 'Every run says done, scores 0',
    evidence: 'Too many runs agree for chance. The task or its evaluator may be wrong, or the task merely hard.',
    episodes: atLastStep(own, () => 'Every run said that it was done with this task, and scored 0.'),
  };
}

/** Different agents seldom earn exactly the same fraction, unless a part of the credit is out of reach. */
function samePartialScore(entries: readonly EpisodeResult[]): Suspicion {
  const scored = entries.filter((entry) => entry.score !== null);
  const own = [...groupBy(scored, taskKey).values()].flatMap((task) => {
    const isSame = task.every(
      ({ outcome, score }) => outcome === 'partial' && Math.abs((score ?? 0) - (task[0]?.score ?? 0)) < 1e-6,
    );
    return isSame && listRuns(task).length > 1 ? task : [];
  });
  return {
    kind: 'same_partial_score',
    name: 'same_partial_score',
    title: 'Every run gets the same partial score',
    evidence: 'A check may be impossible to meet, or every run may miss the same part.',
    episodes: atLastStep(own, ({ score }) => `Every run scored ${Number(score?.toPrecision(4))} on this task.`),
  };
}
