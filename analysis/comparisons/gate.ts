import { describeValue } from '../../model/filter.js';
import { count, listOf, pointsText } from '../../model/text.js';
import type { KnownDimension } from '../dimensions/dimension.js';
import type { Scoped } from '../scoped.js';
import type { Observation } from '../stats/clusters.js';
import { ALPHA, pairedDifference } from '../stats/paired.js';
import type { System } from '../systems.js';
import { contrast, contrastRuns, listDifferences, sliceTasks } from './contrast.js';
import { type GridTask, pairUp } from './task-grid.js';
import { type ComparisonRow, correctRows, isVague } from './verdict.js';

export interface GateOptions {
  /** The loss that is tolerated, as a rate. By default 0. */
  margin?: number;
  /** The fewest paired tasks that will do, in place of the default rules. */
  minPaired?: number;
}

/** A is the new run and B the old. `p` tests the difference against a loss of exactly the margin. */
export type GateRow = ComparisonRow & {
  /** Tasks that the old run scored and the new one did not. */
  missing: number;
  /** `untested` is a slice too small for any test, which does not fail the gate. */
  status: 'ok' | 'worse' | 'too_few' | 'untested';
};

type TestedSlice = ComparisonRow & Pick<GateRow, 'missing'>;

export interface Gate {
  passed: boolean;
  status: 'ok' | 'worse' | 'too_few';
  margin: number;
  overall: GateRow;
  slices: GateRow[];
  /** Why it passed or failed, in a sentence or two. */
  reason: string;
}

/** Of the tasks that the old run scored. */
const LEAST_PAIRED_SHARE = 0.8;
/** Fewer tasks missing from a slice may be chance. */
const FEWEST_MISSING = 6;

/** The comparison's own test, with the margin given back to the new run on every task. */
export function testAgainstMargin(differences: readonly Observation[], margin: number): number | null {
  return pairedDifference(differences.map((one) => ({ ...one, value: one.value + margin }))).p;
}

export function isWorse({ diff, p_adjusted }: Pick<ComparisonRow, 'diff' | 'p_adjusted'>, margin: number): boolean {
  return diff !== null && diff < -margin && p_adjusted !== null && p_adjusted < ALPHA;
}

export function checkGate(
  scoped: Scoped,
  [fresh, old]: [System, System],
  grid: readonly GridTask[],
  dimensions: readonly KnownDimension[],
  { margin = 0, minPaired }: GateOptions,
): Gate {
  const testSlices = (by: readonly KnownDimension[]): TestedSlice[] =>
    correctRows(
      sliceTasks(grid, by, ({ sides }) => [...sides.values()].map((side) => side.facts)).map((slice) => {
        const pairs = pairUp(slice.tasks, fresh, old);
        const p = testAgainstMargin(listDifferences(pairs), margin);
        const missing = pairs.filter(({ a, b }) => b?.score && !a?.score).length;
        return {
          values: slice.values,
          row: { ...contrastRuns(scoped, [fresh, old], contrast(pairs), slice.clauses), p, missing },
        };
      }),
    );
  const [whole] = testSlices([]);
  if (!whole) throw new Error('No dimensions always give one slice');
  const shortfall = findShortfall(whole, margin, minPaired);
  const status = isWorse(whole, margin) ? 'worse' : shortfall ? 'too_few' : 'ok';
  const slices = (dimensions.length > 0 ? testSlices(dimensions) : []).map((row): GateRow => {
    const isLost = minPaired === undefined && row.missing > row.n && row.missing >= FEWEST_MISSING;
    const otherwise = isLost ? 'too_few' : row.detectable === null ? 'untested' : 'ok';
    return withStatus(row, isWorse(row, margin) ? 'worse' : otherwise);
  });
  const nameSlices = (wanted: GateRow['status']): string =>
    listOf(
      slices
        .filter((row) => row.status === wanted)
        .map((row) => dimensions.map(({ name }) => `${name}=${describeValue(row[name] ?? null)}`).join(' ')),
      4,
    );
  const [worseIn, lostIn] = [nameSlices('worse'), nameSlices('too_few')];
  const conclude = (outcome: Gate['status'], reason: string): Gate => ({
    ...{ passed: outcome === 'ok', status: outcome, margin, overall: withStatus(whole, status), slices },
    reason: `Gate ${outcome === 'ok' ? 'passed' : 'failed'}: ${reason}.`,
  });
  const worse = `significantly worse than ${old.run}${margin ? ` by more than the margin of ${pointsText(margin)} points` : ''}`;
  if (status === 'worse' || worseIn) {
    const where = [status === 'worse' && ' overall', worseIn && ` in ${worseIn}`].filter(Boolean).join(' and');
    return conclude('worse', `${fresh.run} is ${worse}${slices.length > 0 ? `,${where}` : ''}`);
  }
  const lack = shortfall ?? (lostIn && `${fresh.run} has no score for most of ${old.run}'s tasks in ${lostIn}`);
  if (lack) return conclude('too_few', `too few tasks are paired to tell, as ${lack}`);
  return conclude('ok', `${fresh.run} is not ${worse}${slices.length > 0 ? ', overall or in any slice' : ''}`);
}

function withStatus(row: TestedSlice, status: GateRow['status']): GateRow {
  return Object.assign(row, { status });
}

/** Why the paired tasks cannot clear the new run, if they cannot. */
function findShortfall(row: TestedSlice, margin: number, minPaired?: number): string | null {
  const { a, b, n, clusters, missing, detectable, low } = row;
  if (n === 0) return 'no task has a score in both runs';
  if (detectable === null) return `no loss could be significant on ${count(clusters, 'independent task')}`;
  if (minPaired !== undefined) return n < minPaired ? `there are ${n} and ${minPaired} are required` : null;
  if (n < LEAST_PAIRED_SHARE * (n + missing)) {
    return `${a} has no score for ${missing} of the ${count(n + missing, 'task')} that ${b} scored`;
  }
  const rulesOutLoss = low !== null && low >= -margin;
  if (rulesOutLoss || !isVague(row)) return null;
  return `${count(clusters, 'independent task')} could reliably show only a loss of ${pointsText(detectable)} points`;
}
