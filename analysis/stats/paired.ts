import { type ClusteredMean, clusteredMean, type Observation, TOLERANCE } from './clusters.js';
import { chanceToReach, signTest, tQuantile } from './distributions.js';
import { signFlipTest } from './sign-flip.js';

/** The level at which verdicts are given. */
export const ALPHA = 0.05;

/** With fewer clusters, even a clean sweep has a p above `ALPHA`. */
const FEWEST_CLUSTERS_TO_TEST = 6;

const FEWEST_DIFFERING_FOR_T = 10;
const POWER = 0.8;
/** The expected count of one-way differences at which six or more turn up four times in five. */
const CLUSTERS_TO_DETECT = 8;
/** Below this, the approximate figure can exceed any possible difference. */
const FEWEST_CLUSTERS_TO_APPROXIMATE = 30;

/** Every figure is null when there is no pair. */
export interface PairedEstimate {
  n: number;
  clusters: number;
  diff: number | null;
  se: number | null;
  low: number | null;
  high: number | null;
  /** `adjusted` where too few clusters differ for the t interval. */
  interval: 't' | 'adjusted' | null;
  /** The smallest true difference that a test of this size finds four times in five; null if it could find none. */
  detectable: number | null;
}

export interface PairedDifference extends PairedEstimate {
  p: number | null;
  /** False where `p` was estimated from random sign flips. */
  p_exact: boolean | null;
}

const NO_PAIRS: PairedEstimate = {
  n: 0,
  clusters: 0,
  diff: null,
  se: null,
  low: null,
  high: null,
  interval: null,
  detectable: null,
};

interface Spread {
  centre: number;
  se: number;
  degrees: number;
}

/** Bonett and Price's adjustment, for clusters: one more of average size wholly won by each side. */
function adjustedSpread({ n, mean, clusters }: ClusteredMean, range: number): Spread {
  const size = n / clusters.length;
  const padded = [...clusters, { size, total: size * range }, { size, total: -size * range }];
  const weight = n + 2 * size;
  const centre = (n * mean) / weight;
  let squares = 0;
  for (const cluster of padded) squares += (cluster.total - cluster.size * centre) ** 2;
  const degrees = padded.length - 1;
  return { centre, se: Math.sqrt((padded.length / degrees) * squares) / weight, degrees };
}

/** What the sign test needs in the noisiest case, where one side or the other wins each cluster outright. */
function detectableAtWorst(clusters: number): number {
  let wins = clusters;
  while (signTest(wins - 1, clusters - wins + 1) < ALPHA) wins--;
  return 2 * chanceToReach(wins, clusters, POWER) - 1;
}

/** Null where no difference could be significant. */
function detectableOf(clusters: number, { se, degrees }: Spread, fewDiffer: boolean, bounded: boolean): number | null {
  if (clusters < FEWEST_CLUSTERS_TO_TEST) return null;
  const estimate = Math.max(
    (tQuantile(1 - ALPHA / 2, degrees) + tQuantile(POWER, degrees)) * se,
    fewDiffer ? CLUSTERS_TO_DETECT / clusters : 0,
  );
  return bounded && clusters < FEWEST_CLUSTERS_TO_APPROXIMATE
    ? Math.min(estimate, detectableAtWorst(clusters))
    : estimate;
}

function rangeOf(differences: readonly Observation[]): number {
  return differences.reduce((largest, { value }) => Math.max(largest, Math.abs(value)), 1);
}

function estimateFrom(summary: ClusteredMean | null, range: number): PairedEstimate {
  if (!summary) return { ...NO_PAIRS };
  const { n, mean, se, clusters } = summary;
  const limit = range > 1 ? Number.POSITIVE_INFINITY : 1;
  const fewDiffer = clusters.filter(({ total }) => Math.abs(total) > TOLERANCE).length < FEWEST_DIFFERING_FOR_T;
  const plain = se && !fewDiffer ? { centre: mean, se, degrees: clusters.length - 1 } : null;
  const spread = plain ?? adjustedSpread(summary, range);
  const half = tQuantile(1 - ALPHA / 2, spread.degrees) * spread.se;
  return {
    n,
    clusters: clusters.length,
    diff: Math.abs(mean) < TOLERANCE ? 0 : mean,
    se,
    low: Math.max(-limit, Math.min(mean, spread.centre - half)),
    high: Math.min(limit, Math.max(mean, spread.centre + half)),
    interval: plain ? 't' : 'adjusted',
    detectable: detectableOf(clusters.length, spread, fewDiffer, range === 1),
  };
}

/** As `pairedDifference`, of differences that are already summed. `range` is the largest of them, or 1 if that is more. */
export function summedDifference(summary: ClusteredMean | null, range: number): PairedDifference {
  const test = summary && signFlipTest(summary.clusters.map(({ total }) => total));
  return Object.assign(estimateFrom(summary, range), { p: test?.p ?? null, p_exact: test?.exact ?? null });
}

/** As `pairedDifference`, without the cost of the test. */
export function pairedEstimate(differences: readonly Observation[]): PairedEstimate {
  return estimateFrom(clusteredMean(differences), rangeOf(differences));
}

/** Takes one observation per task, whose value is A's score less B's. */
export function pairedDifference(differences: readonly Observation[]): PairedDifference {
  return summedDifference(clusteredMean(differences), rangeOf(differences));
}
