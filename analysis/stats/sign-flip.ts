import { sum } from '../../model/collections.js';
import { signTest } from './distributions.js';
import { countExtremeSubsets, MOST_DRAWS } from './random-subsets.js';

export interface SignFlip {
  p: number;
  /** False where `p` was estimated from random flips. */
  exact: boolean;
}

const MOST_ENUMERATED = 30;
const MOST_CONVOLUTION_CELLS = 5e6;
/** Sums this close are ties. */
const TIE = 1e-9;

function areMultiples(sizes: Float64Array, unit: number): boolean {
  // From the largest down, since the smallest always is one.
  for (let at = sizes.length - 1; at >= 0; at--) {
    const size = sizes[at] ?? 0;
    if (Math.abs(size - Math.round(size / unit) * unit) >= TIE) return false;
  }
  return true;
}

/** The largest step of which all sizes are whole multiples, or null if there is no sizeable one. */
function commonUnit(sizes: Float64Array): number | null {
  const smallest = sizes[0] ?? 0;
  for (let parts = 1; parts <= 1000; parts++) if (areMultiples(sizes, smallest / parts)) return smallest / parts;
  return null;
}

/** The chance that a random subset of whole `steps` adds up to at most `limit`. */
function convolvedTail(steps: Float64Array, limit: number): number {
  const chances = new Float64Array(limit + 1);
  chances[0] = 1;
  for (const size of steps) {
    const step = size | 0;
    for (let at = limit; at >= 0; at--) {
      chances[at] = ((chances[at] ?? 0) + (at >= step ? (chances[at - step] ?? 0) : 0)) / 2;
    }
  }
  return sum(chances);
}

/** The sum of each subset, in rising order. Merging as it goes is several times faster than sorting at the end. */
function sortedSubsetSums(sizes: Float64Array): Float64Array {
  let sums = new Float64Array(1);
  for (const size of sizes) {
    const merged = new Float64Array(sums.length * 2);
    for (let at = 0, without = 0, within = 0; at < merged.length; at++) {
      const raised = (sums[within] ?? 0) + size;
      if (without < sums.length && (sums[without] ?? 0) <= raised) merged[at] = sums[without++] ?? 0;
      else {
        merged[at] = raised;
        within++;
      }
    }
    sums = merged;
  }
  return sums;
}

/** Counts all subsets by meeting in the middle. */
function enumeratedTail(sizes: Float64Array, limit: number): number {
  const left = sortedSubsetSums(sizes.subarray(0, sizes.length >> 1));
  const right = sortedSubsetSums(sizes.subarray(sizes.length >> 1));
  let fitting = right.length;
  let hits = 0;
  for (const part of left) {
    while (fitting > 0 && part + (right[fitting - 1] ?? 0) > limit + TIE) fitting--;
    hits += fitting;
  }
  return hits / 2 ** sizes.length;
}

/**
 * The two-sided test that each cluster's total difference is as likely to have either sign. It looks only at the sorted
 * sizes and at the lighter side's sum, so neither the order of the clusters nor that of the two runs matters.
 */
export function signFlipTest(differences: readonly number[]): SignFlip {
  const sorted = new Float64Array(differences.filter((value) => Math.abs(value) > TIE)).sort();
  const lost = sorted.findLastIndex((value) => value < 0) + 1;
  const [gains, losses] = [sorted.subarray(lost), sorted.subarray(0, lost).map(Math.abs).reverse()];
  const sizes = sorted.map(Math.abs).sort();
  const total = sum(sizes);
  const lighter = Math.min(sum(gains), sum(losses));
  const lead = total - 2 * lighter;
  if (lead < TIE) return { p: 1, exact: true };
  if ((sizes.at(-1) ?? 0) - (sizes[0] ?? 0) < TIE) return { p: signTest(gains.length, losses.length), exact: true };

  const bothTails = (tail: number): SignFlip => ({ p: Math.min(1, Math.max(Number.MIN_VALUE, 2 * tail)), exact: true });
  const unit = commonUnit(sizes);
  if (unit !== null && sizes.length * (lighter / unit) <= MOST_CONVOLUTION_CELLS) {
    const limit = Math.round(lighter / unit);
    const steps = sizes.map((size) => Math.min(limit + 1, Math.round(size / unit)));
    return bothTails(convolvedTail(steps, limit));
  }
  if (sizes.length <= MOST_ENUMERATED) return bothTails(enumeratedTail(sizes, lighter));

  const draws = sizes.length <= 256 ? MOST_DRAWS : 20_000;
  // By Hoeffding's bound, drawing would all but surely find nothing.
  const outOfReach = 2 * Math.exp(-(lead ** 2) / (2 * sum(sizes.map((size) => size ** 2)))) < 1e-3 / draws;
  return { p: ((outOfReach ? 0 : countExtremeSubsets(sizes, draws, lighter + TIE)) + 1) / (draws + 1), exact: false };
}
