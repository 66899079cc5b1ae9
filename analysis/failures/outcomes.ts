import { unique } from '../../model/collections.js';
import type { Scoped } from '../scoped.js';
import { estimateMean, wilson } from '../stats/estimate.js';
import type { System } from '../systems.js';
import type { Entry, RunEntries } from './entries.js';
import type { Count, Rate } from './result.js';

/** One run's episodes that the denominator counts. */
export interface Outcomes {
  system: System;
  run: string;
  benchmark: string | null;
  failed: Entry[];
  passed: Entry[];
  unscored: number;
  /** True when no two of them are of one cluster. */
  independent: boolean;
  /** The detectors that could check any of them. */
  checked: Set<string>;
}

/** Gives the `where` and the `selector` of a count of these runs' episodes. */
export type Select = (runs: System | readonly System[], ...clauses: string[]) => Omit<Count, 'episodes'>;

export const PASSED = 'outcome=pass';

export function failedClause({ denominator }: Pick<Scoped, 'denominator'>): string {
  return denominator === 'scored' ? 'outcome=fail,partial' : 'outcome!=pass';
}

export function splitOutcomes(runs: readonly RunEntries[]): Outcomes[] {
  return runs.map(({ system, entries }) => {
    const counted = entries.filter((entry) => entry.counted);
    return {
      ...{ system, run: system.run, benchmark: system.benchmark },
      failed: counted.filter((entry) => entry.outcome !== 'pass'),
      passed: counted.filter((entry) => entry.outcome === 'pass'),
      unscored: entries.filter((entry) => entry.started && entry.outcome === 'unscored').length,
      independent: new Set(counted.map((entry) => entry.cluster)).size === counted.length,
      checked: new Set(unique(counted.map((entry) => entry.checked)).flatMap((names) => [...names])),
    };
  });
}

export function estimateRate(
  entries: readonly Entry[],
  has: (entry: Entry) => boolean,
  independent: boolean,
): Omit<Rate, 'where' | 'selector'> {
  const [n, episodes] = [entries.length, entries.filter(has).length];
  if (independent && n > 0) return { episodes, n, rate: episodes / n, ...wilson(episodes / n, n) };
  const { score, low, high } = estimateMean(
    entries.map((entry) => ({ value: Number(has(entry)), cluster: entry.cluster })),
  );
  return { episodes, n, rate: score, low, high };
}
