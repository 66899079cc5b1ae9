import { sum } from '../../model/collections.js';
import { randomWord } from './random.js';

/** Each bit of a random word says whether one item is in a subset. */
const WORD = 32;
/** One for each number of items, at up to 200 kB each. */
const MOST_REMEMBERED = 128;
/** Far above the rounding error of a sum. */
const SLACK = 1e-6;

export const MOST_DRAWS = 50_000;
/** Used again by each test, since allocating them would take as long as filling them. */
const [DRAWS, SUMS] = [new Int32Array(MOST_DRAWS), new Float64Array(MOST_DRAWS)];

/** The sum of each subset, at the index whose bits name its members. */
function subsetSums(sizes: Float64Array): Float64Array {
  const sums = new Float64Array(2 ** sizes.length);
  sizes.forEach((size, bit) => {
    const filled = 1 << bit;
    for (let at = 0; at < filled; at++) sums[filled + at] = (sums[at] ?? 0) + size;
  });
  return sums;
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

const remembered = new Map<string, Int32Array[]>();

/** The numbers of `count` draws, by how many of the items each has. */
function groupDraws(items: number, count: number): Int32Array[] {
  const key = `${items} ${count}`;
  const known = remembered.get(key);
  if (known) return known;
  const members = new Int32Array(count);
  for (let word = 0; word * WORD < items; word++) {
    const unused = Math.max(0, (word + 1) * WORD - items);
    for (let draw = 0; draw < count; draw++) {
      members[draw] = (members[draw] ?? 0) + countBits(randomWord(1 + word * count + draw) << unused);
    }
  }
  const lists = Array.from({ length: items + 1 }, (): number[] => []);
  for (let draw = 0; draw < count; draw++) lists[members[draw] ?? 0]?.push(draw);
  const groups = lists.map((list) => new Int32Array(list));
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, groups);
  return groups;
}

/** Adds a random subset of up to 32 values to each draw's sum: one random word picks three ready sums. */
function addSubsets(sums: Float64Array, draws: Int32Array, values: Float64Array, position: number): void {
  const first = subsetSums(values.subarray(0, 11));
  const second = subsetSums(values.subarray(11, 22));
  const third = subsetSums(values.subarray(22));
  const [firstMask, secondMask, thirdMask] = [first.length - 1, second.length - 1, third.length - 1];
  for (let at = 0; at < draws.length; at++) {
    const word = randomWord(position + (draws[at] ?? 0));
    sums[at] =
      (sums[at] ?? 0) +
      (first[word & firstMask] ?? 0) +
      (second[(word >>> 11) & secondMask] ?? 0) +
      (third[(word >>> 22) & thirdMask] ?? 0);
  }
}

function countOutside(sums: Float64Array, low: number, high: number): number {
  let hits = 0;
  for (let at = 0; at < sums.length; at++) hits += Number((sums[at] ?? 0) <= low) | Number((sums[at] ?? 0) >= high);
  return hits;
}

/**
 * How many of `count` fixed random subsets of the sorted `sizes` come within `limit` of nothing or of the total.
 *
 * Most sizes are usually the same, a whole task won or lost. A subset's sum is that size for each member, plus what the
 * others differ from it. The number of members alone then settles most draws, and it is the same in every test of as
 * many sizes, which is what makes thousands of pairs of runs affordable.
 */
export function countExtremeSubsets(sizes: Float64Array, count: number, limit: number): number {
  const usual = sizes[sizes.length >> 1] ?? 0;
  const excesses = sizes.map((size) => size - usual);
  const [least, most] = [
    sum(excesses.filter((one) => one < 0)) - SLACK,
    sum(excesses.filter((one) => one > 0)) + SLACK,
  ];
  const upper = sum(sizes) - limit;
  let hits = 0;
  const open: { base: number; group: Int32Array }[] = [];
  groupDraws(sizes.length, count).forEach((group, members) => {
    const base = members * usual;
    if (base + most <= limit || base + least >= upper) hits += group.length;
    else if (base + least <= limit || base + most >= upper) open.push({ base, group });
  });

  const undecided = sum(open.map(({ group }) => group.length));
  const [draws, sums] = [DRAWS.subarray(0, undecided), SUMS.subarray(0, undecided)];
  let filled = 0;
  for (const { base, group } of open) {
    draws.set(group, filled);
    sums.fill(base, filled, filled + group.length);
    filled += group.length;
  }
  for (let word = 0; word * WORD < sizes.length; word++) {
    const own = excesses.subarray(word * WORD, (word + 1) * WORD);
    const needed = own.findLastIndex((one) => one !== 0) + 1;
    if (needed > 0) addSubsets(sums, draws, own.subarray(0, needed), 1 + word * count);
  }
  return hits + countOutside(sums, limit, upper);
}
