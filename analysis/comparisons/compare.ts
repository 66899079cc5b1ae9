import { UsageError } from '../../model/errors.js';
import { trackProgress } from '../../store/progress.js';
import type { Store } from '../../store/store.js';
import type { Dimension, KnownDimension } from '../dimensions/dimension.js';
import type { EpisodeSummary } from '../episode-summaries.js';
import type { AnalysisOptions } from '../listing.js';
import { type AnalysisBasis, analysisBasis } from '../listing.js';
import { remembering } from '../remember.js';
import type { Scope } from '../scope.js';
import type { Scoped } from '../scoped.js';
import { resolveScope } from '../scoped.js';
import type { Axis } from '../slices.js';
import type { System } from '../systems.js';
import type { SummedRun } from '../task-sums.js';
import { sumTasks } from '../task-sums.js';
import { cohortsToCompare, pairsOf } from './cohorts.js';
import { cellOf, contrastRuns, contrastSides, numberClusters, sideOf, sliceTasks } from './contrast.js';
import { checkGate, type Gate, type GateOptions } from './gate.js';
import { type ComparedTask, comparedTask, disagreementsFirst, type RankedRun, rank } from './ranking.js';
import { type GridTask, taskGrid } from './task-grid.js';
import { describeSlices, selectionBiasNotes, taskDimensions } from './task-level.js';
import type { ComparisonRow } from './verdict.js';
import { correctRows, familySentence, leadOf, pairSentence, sliceLead } from './verdict.js';

export interface CompareOptions extends AnalysisOptions, GateOptions {
  /** Task dimensions. */
  by?: readonly string[];
  /** Takes the first of two runs as the new one, and adds `gate`. */
  failIfWorse?: boolean;
}

/**
 * For two runs, an episode's figure is `both`, `only_a`, `only_b`, `neither` or `unpaired`. For more it is its task's
 * `agreement`.
 */
export interface Comparison extends AnalysisBasis {
  /** One for each pair of runs and slice. */
  rows: ComparisonRow[];
  /** One for each pair of runs, over all slices. */
  overall: ComparisonRow[];
  by: Axis[];
  ranking: RankedRun[];
  /** Disagreements first. */
  tasks: ComparedTask[];
  verdict: string;
  /** Only with `failIfWorse`. */
  gate?: Gate;
}

interface Cohort {
  systems: SummedRun[];
  grid: GridTask[];
  tasks: ComparedTask[];
}

/** Remembered, since a report asks for it three times, and all pairs of many runs take seconds. */
const compareWhole = remembering(1, async (store, scope: Scope) => {
  const scoped = await resolveScope(store, scope);
  const summed = await sumTasks(scoped);
  const named = Boolean(scope.runs?.length);
  if (named && summed.length < 2) {
    throw new UsageError('Name two or more different runs to compare, or none to compare them all.');
  }
  const notes = selectionBiasNotes(scoped);
  const sets = cohortsToCompare(summed, named, notes);
  const cohorts = sets.map((systems) => ({ systems, grid: taskGrid(systems) }));
  return { sets, notes, overall: compareSlices(scoped, cohorts, []) };
});

/** Compares each pair of runs on the tasks that both have. With no runs named, all that share tasks. */
export async function compare(store: Store, options: CompareOptions = {}): Promise<Comparison> {
  const scoped = await resolveScope(store, options);
  const dimensions = await taskDimensions(scoped, options.by ?? [], firstAttemptsSql(scoped));
  // Of the files' names, only a task list's is part of a selector.
  const taskList = scoped.scope.files?.taskList;
  const whole = await compareWhole(store, { ...scoped.scope, files: taskList ? { taskList } : undefined });
  const { sets, notes } = whole;
  const gated = chooseGated(sets.flat(), options);
  const runs = sets.flat();
  const cohorts = sets.map((systems): Cohort => {
    const grid = taskGrid(systems, dimensions);
    return { systems, grid, tasks: grid.map((task) => comparedTask(task, systems, runs)) };
  });
  const overall = whole.overall.map((row) => ({ ...row }));
  const rows = dimensions.length === 0 ? overall : compareSlices(scoped, cohorts, dimensions);
  const slices = await describeSlices(
    scoped,
    dimensions,
    cohorts.flatMap(({ grid }) => grid.map((task) => task.facts)),
  );
  const gate = gated && checkGate(scoped, gated, cohorts[0]?.grid ?? [], dimensions, options);
  const places = placeTasks(options.episodes ? cohorts : [], runs.length);
  const find = ({ task_id }: EpisodeSummary, { run }: System): Place | undefined => places.get(`${run}\n${task_id}`);
  return {
    rows,
    overall,
    by: slices.by,
    ranking: cohorts.flatMap(({ systems, tasks }) => rank(systems, scoped, overall, tasks)),
    tasks: disagreementsFirst(cohorts.flatMap(({ tasks }) => tasks)),
    verdict: [gate?.reason, writeVerdict(overall, rows, dimensions)].filter(Boolean).join(' '),
    ...(gate && { gate }),
    ...(await analysisBasis(
      { ...scoped, runs },
      options,
      [...notes, ...slices.notes],
      (entry, run) => [find(entry, run)?.figure ?? 'unshared'],
      (entry, run) => find(entry, run)?.place ?? 0,
    )),
  };
}

/** A task's values are those of its first attempt, so no more than a row for each run and task is read. */
function firstAttemptsSql({ sql }: Scoped): string {
  return `FROM (SELECT *, row_number() OVER (PARTITION BY system, task_id ORDER BY position, attempt) AS nth FROM (${sql})) WHERE nth = 1`;
}

/** The new run and the old, where a gate was asked for. */
function chooseGated(systems: readonly System[], options: CompareOptions): [System, System] | null {
  const [fresh, old, third] = options.runs?.length ? systems : [];
  if (!options.failIfWorse) {
    if (options.margin === undefined && options.minPaired === undefined) return null;
    throw new UsageError('--margin and --min-paired are for a gate. Add --fail-if-worse.');
  }
  if (fresh && old && !third) return [fresh, old];
  throw new UsageError('--fail-if-worse needs exactly two runs: the new one, then the old.');
}

function compareSlices(
  scoped: Scoped,
  cohorts: readonly Omit<Cohort, 'tasks'>[],
  by: readonly KnownDimension[],
): ComparisonRow[] {
  return correctRows(
    cohorts.flatMap(({ systems, grid }) => {
      const slices = sliceTasks(grid, by, ({ sides }) => [...sides.values()].map((side) => side.facts));
      const clusters = slices.map(({ tasks }) => numberClusters(tasks));
      const runs = systems.map((system) => ({
        system,
        sides: slices.map(({ tasks }) => sideOf(tasks.map(({ sides }) => sides.get(system)))),
      }));
      const pairs = pairsOf(runs);
      const advance = trackProgress(scoped.store, 'Comparing', pairs.length * slices.length);
      return pairs.flatMap(([a, b]) =>
        slices.flatMap(({ values, clauses }, at) => {
          advance();
          const [own, sideA, sideB] = [clusters[at], a.sides[at], b.sides[at]];
          if (!own || !sideA || !sideB) return [];
          const counts = contrastSides(own, sideA, sideB);
          if (counts.n + counts.unpaired === 0 && by.length > 0) return [];
          return { values, row: contrastRuns(scoped, [a.system, b.system], counts, clauses) };
        }),
      );
    }),
  );
}

interface Place {
  figure: string;
  place: number;
}

/** By run and task, so that the list of episodes has a task's runs side by side. */
function placeTasks(cohorts: readonly Cohort[], runCount: number): Map<string, Place> {
  const places = new Map<string, Place>();
  for (const { systems, grid, tasks } of cohorts) {
    for (const [at, { cluster, sides, facts }] of grid.entries()) {
      const [a, b] = systems.map((system) => sides.get(system));
      const figure = runCount === 2 ? cellOf({ cluster, a, b }) : (tasks[at]?.agreement ?? 'unshared');
      for (const { run } of systems) places.set(`${run}\n${facts.task_id}`, { figure, place: places.size });
    }
  }
  return places;
}

function writeVerdict(
  overall: readonly ComparisonRow[],
  rows: readonly ComparisonRow[],
  by: readonly Dimension[],
): string {
  const [first] = overall;
  if (!first) return 'No two runs have a task in common, so there is nothing to compare.';
  const whole = overall.length === 1 ? pairSentence(first) : familySentence(overall, 'pair', leadOf);
  if (by.length === 0 || overall.every((row) => row.n === 0)) return whole;
  return `${whole} ${familySentence(rows, 'slice', (row) => sliceLead(row, by))}`;
}
