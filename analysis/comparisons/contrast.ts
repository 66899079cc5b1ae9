import type { Value } from '../../model/filter.js';
import type { Selecting, Selector } from '../../model/selector.js';
import { narrow, selectCounts } from '../../model/selector.js';
import { PAIR_CELL } from '../dimensions/count-filters.js';
import type { KnownDimension } from '../dimensions/dimension.js';
import type { Scoped } from '../scoped.js';
import type { TaskMean } from '../scores.js';
import { startedClauses } from '../scores.js';
import { listValues } from '../selection.js';
import { sliceBy, sliceClauses } from '../slices.js';
import { type Cluster, meanOfClusters, type Observation } from '../stats/clusters.js';
import { signTest } from '../stats/distributions.js';
import { type PairedDifference, summedDifference } from '../stats/paired.js';
import type { System } from '../systems.js';
import type { DetailedSum, TaskDetails } from '../task-sums.js';

/** One task on two sides, either of which may lack it. */
export interface Pair {
  cluster: string;
  a: DetailedSum | undefined;
  b: DetailedSum | undefined;
}

export type Cell = 'both' | 'only_a' | 'only_b' | 'neither' | 'unpaired';

/** A paired comparison. `unpaired` counts the tasks that were left out for lacking a score on a side. */
export interface Contrast extends PairedDifference, Record<Cell, number> {
  /** Each side's mean over the paired tasks. */
  score_a: number | null;
  score_b: number | null;
  /** Episodes without a score, on either side. */
  unscored: number;
  /** Null where tasks are not independent. */
  p_mcnemar: number | null;
}

/** With repeats, most attempts must pass. */
export function isSolved(score: TaskMean): boolean {
  return score.passed > 0.5;
}

export function cellOf({ a, b }: Pair): Cell {
  if (!a?.score || !b?.score) return 'unpaired';
  if (isSolved(a.score)) return isSolved(b.score) ? 'both' : 'only_a';
  return isSolved(b.score) ? 'only_b' : 'neither';
}

/** A's score less B's, on each task that both scored. */
export function listDifferences(pairs: readonly Pair[]): Observation[] {
  return pairs.flatMap(({ cluster, a, b }) =>
    a?.score && b?.score ? { value: a.score.value - b.score.value, cluster } : [],
  );
}

const [ABSENT, UNSCORED, UNSOLVED, SOLVED] = [0, 1, 2, 3];

/** What one side did on a list of tasks, as plain numbers, since 200 runs are set side by side 19,900 times. */
export interface Side {
  states: Uint8Array;
  scores: Float64Array;
  /** Episodes without a score. */
  unscored: number;
}

export function sideOf(sums: readonly (DetailedSum | undefined)[]): Side {
  const side = { states: new Uint8Array(sums.length), scores: new Float64Array(sums.length), unscored: 0 };
  sums.forEach((task, at) => {
    if (!task) return;
    side.states[at] = task.score ? (isSolved(task.score) ? SOLVED : UNSOLVED) : UNSCORED;
    side.scores[at] = task.score?.value ?? 0;
    side.unscored += task.unscored;
  });
  return side;
}

/** For each task, the place of the first of its cluster. */
export function numberClusters(tasks: readonly { cluster: string }[]): Int32Array {
  const firsts = new Map<string, number>();
  return Int32Array.from(tasks, ({ cluster }, at) => {
    if (!firsts.has(cluster)) firsts.set(cluster, at);
    return firsts.get(cluster) ?? at;
  });
}

export function contrast(pairs: readonly Pair[]): Contrast {
  return contrastSides(numberClusters(pairs), sideOf(pairs.map(({ a }) => a)), sideOf(pairs.map(({ b }) => b)));
}

/** A task that neither side has counts nowhere. */
export function contrastSides(clusterNumbers: Int32Array, a: Side, b: Side): Contrast {
  const cells = { both: 0, only_a: 0, only_b: 0, neither: 0, unpaired: 0 };
  const byNumber = new Array<Cluster | undefined>(clusterNumbers.length);
  const clusters: Cluster[] = [];
  let [n, total, totalA, totalB, range] = [0, 0, 0, 0, 1];
  for (let at = 0; at < clusterNumbers.length; at++) {
    const stateA = a.states[at] ?? ABSENT;
    const stateB = b.states[at] ?? ABSENT;
    if (stateA <= UNSCORED || stateB <= UNSCORED) {
      if (stateA !== ABSENT || stateB !== ABSENT) cells.unpaired++;
      continue;
    }
    if (stateA === SOLVED) stateB === SOLVED ? cells.both++ : cells.only_a++;
    else stateB === SOLVED ? cells.only_b++ : cells.neither++;
    const scoreA = a.scores[at] ?? 0;
    const scoreB = b.scores[at] ?? 0;
    const value = scoreA - scoreB;
    n++;
    total += value;
    totalA += scoreA;
    totalB += scoreB;
    range = Math.max(range, Math.abs(value));
    const number = clusterNumbers[at] ?? at;
    const cluster = byNumber[number];
    if (cluster) {
      cluster.size += 1;
      cluster.total += value;
    } else {
      const first = { size: 1, total: value };
      byNumber[number] = first;
      clusters.push(first);
    }
  }
  return Object.assign(summedDifference(meanOfClusters(clusters, n, total), range), {
    score_a: n > 0 ? totalA / n : null,
    score_b: n > 0 ? totalB / n : null,
    ...cells,
    unscored: a.unscored + b.unscored,
    p_mcnemar: n > 0 && n === clusters.length ? signTest(cells.only_a, cells.only_b) : null,
  });
}

export type ContrastSelectors = Selecting<Cell | 'unscored'>;

/** The selectors of a contrast's counts. `whole` selects both sides, and the filter `name` knows each task's cell. */
export function selectContrast(scoped: Scoped, whole: Selector, name: string, counts: Contrast): ContrastSelectors {
  const paired = (cell: string): string[] => [`${name}=${cell}`, ...scoped.counted];
  return {
    selector: narrow(whole, ...paired('both,only_a,only_b,neither')),
    selectors: selectCounts(whole, counts, {
      both: paired('both'),
      only_a: paired('only_a'),
      only_b: paired('only_b'),
      neither: paired('neither'),
      unpaired: [`${name}=unpaired`],
      unscored: [`${name}!=unknown`, 'outcome=unscored', ...startedClauses(scoped)],
    }),
  };
}

/** The contrast of two runs on some of their tasks, which the clauses select. */
export function contrastRuns(
  scoped: Scoped,
  [a, b]: [System, System],
  counts: Contrast,
  clauses: readonly string[] = [],
): Contrast & ContrastSelectors & { a: string; b: string } {
  return {
    a: a.run,
    b: b.run,
    ...counts,
    ...selectContrast(scoped, scoped.selector([a, b], ...clauses), PAIR_CELL, counts),
  };
}

export interface TaskSlice<Task> {
  values: Record<string, Value>;
  tasks: Task[];
  clauses: string[];
}

/** Slices tasks by the facts that stand for each. Where its sides disagree on those, only ids select a slice exactly. */
export function sliceTasks<Task extends { facts: TaskDetails }>(
  tasks: readonly Task[],
  dimensions: readonly KnownDimension[],
  listSides: (task: Task) => TaskDetails[],
): TaskSlice<Task>[] {
  const byFacts = new Map(tasks.map((task) => [task.facts, task]));
  const agree = dimensions.every(({ valuesOf }) =>
    tasks.every((task) => listSides(task).every((side) => valuesOf(side) === valuesOf(task.facts))),
  );
  const listIds = (some: readonly Task[]): string[] => some.flatMap(listSides).map((side) => side.task_id);
  return sliceBy([...byFacts.keys()], dimensions).map(({ values, entries }) => {
    const own = entries.flatMap((entry) => byFacts.get(entry) ?? []);
    const clauses = agree ? sliceClauses(values, dimensions) : listValues('task_id', listIds(own), listIds(tasks));
    return { values, tasks: own, clauses };
  });
}
