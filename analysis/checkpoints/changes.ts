import { UsageError } from '../../model/errors.js';
import { listOf } from '../../model/text.js';
import { type Cell, cellOf, contrast, contrastRuns, sliceTasks } from '../comparisons/contrast.js';
import { type GridTask, pairUp, taskGrid } from '../comparisons/task-grid.js';
import { type ComparisonRow, correctRows } from '../comparisons/verdict.js';
import type { KnownDimension } from '../dimensions/dimension.js';
import type { Scoped } from '../scoped.js';
import type { SummedRun } from '../task-sums.js';
import type { Checkpoint, Line } from './lines.js';

/** A is the later checkpoint and B the earlier, so `only_a` counts the tasks learned and `only_b` those forgotten. */
export type CheckpointChange = ComparisonRow & { line: string; from: number; to: number };

const FATES = {
  only_a: 'learned',
  only_b: 'forgotten',
  both: 'kept',
  neither: 'unsolved',
  unpaired: 'unpaired',
} as const satisfies Record<Cell, string>;

/** Two checkpoints of a line, with the tasks of both. */
export interface Span {
  line: string;
  from: number;
  to: number;
  runs: [later: SummedRun, earlier: SummedRun];
  grid: GridTask[];
}

/** Each line's first and last checkpoints, or those named. */
export function findEnds(lines: readonly Line[], between: readonly number[] | undefined): Line[] {
  const ends = lines.flatMap(({ name, points }) => {
    const own = points.filter(({ at }, index) => between?.includes(at) ?? (index === 0 || index === points.length - 1));
    return own.length === 2 ? { name, points: own } : [];
  });
  if (ends.length > 0 || lines.length === 0) return ends;
  const known = [...new Set(lines.flatMap(({ points }) => points.map(({ at }) => at)))].sort((a, b) => a - b);
  throw new UsageError(`--between takes two checkpoints of one line. There are ${listOf(known.map(String), 20)}.`);
}

/** From each checkpoint of the lines to the next. */
export function listSpans(lines: readonly Line[], summed: readonly SummedRun[], by: readonly KnownDimension[]): Span[] {
  const findSums = (point: Checkpoint | undefined): SummedRun | undefined =>
    point && (summed.find(({ run }) => run === point.run.run) ?? { ...point.run, tasks: new Map() });
  return lines.flatMap(({ name, points }) =>
    points.flatMap((point, index): Span[] => {
      const before = points[index - 1];
      const [later, earlier] = [findSums(point), findSums(before)];
      if (!before || !later || !earlier) return [];
      return [
        { line: name, from: before.at, to: point.at, runs: [later, earlier], grid: taskGrid([later, earlier], by) },
      ];
    }),
  );
}

/** One family of paired tests. */
export function testSpans(scoped: Scoped, spans: readonly Span[], by: readonly KnownDimension[]): CheckpointChange[] {
  return correctRows(
    spans.flatMap(({ grid, runs, ...span }) =>
      sliceTasks(grid, by, ({ sides }) => [...sides.values()].map((side) => side.facts)).map(
        ({ values, tasks, clauses }) => ({
          values,
          row: { ...span, ...contrastRuns(scoped, runs, contrast(pairUp(tasks, ...runs)), clauses) },
        }),
      ),
    ),
  );
}

export interface CheckpointTask {
  line: string;
  task_id: string;
  app: string | null;
  instruction: string | null;
  change: (typeof FATES)[Cell];
}

export function listFates({ line, grid, runs: [later, earlier] }: Span): CheckpointTask[] {
  return grid.map(({ facts: { task_id, app, instruction }, cluster, sides }) => {
    const change = FATES[cellOf({ cluster, a: sides.get(later), b: sides.get(earlier) })];
    return { line, task_id, app, instruction, change };
  });
}
