import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { signTest } from '../../analysis/stats/distributions.js';
import { holm } from '../../analysis/stats/holm.js';
import { pairedDifference } from '../../analysis/stats/paired.js';
import { passAllK, passAtK } from '../../analysis/stats/pass-at-k.js';
import { randomWord, seededRandom, shuffled } from '../../analysis/stats/random.js';
import { countExtremeSubsets } from '../../analysis/stats/random-subsets.js';
import { signFlipTest } from '../../analysis/stats/sign-flip.js';
import { mean, sum } from '../../model/collections.js';
import { DESIGNS, simulateDifferences } from './simulation.js';

const independent = (values) => values.map((value, at) => ({ value, cluster: `${at}` }));
const tally = (wins, losses, ties) =>
  independent([...Array(wins).fill(1), ...Array(losses).fill(-1), ...Array(ties).fill(0)]);
const difference = fc.oneof(
  fc.constantFrom(-1, 0, 1, 0.5, -1 / 3),
  fc.integer({ min: -1e6, max: 1e6 }).map((whole) => Math.sin(whole)),
);

function byTryingEveryFlip(values) {
  const sums = values.reduce((sofar, value) => sofar.flatMap((total) => [total + value, total - value]), [0]);
  return mean(sums.map((total) => Number(Math.abs(total) >= Math.abs(sum(values)) - 1e-9)));
}

describe('the sign-flip test', () => {
  test.each([
    ['any', difference],
    ['discrete', fc.integer({ min: -6, max: 6 }).map((whole) => whole / 3)],
  ])('equals trying every flip for %s differences', (_, arbitrary) => {
    fc.assert(
      fc.property(fc.array(arbitrary, { maxLength: 11 }), (values) => {
        expect(signFlipTest(values)).toEqual({ p: expect.closeTo(byTryingEveryFlip(values), 12), exact: true });
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test.each([40, 300])('samples close to the exact answer with %i clusters', (length) => {
    const random = seededRandom(3);
    const discrete = Array.from({ length }, () => Math.round(random() * 200 - 92) / 101);
    const exact = signFlipTest(discrete);
    const sampled = signFlipTest(discrete.map((value) => value + random() * 1e-6));
    expect([exact.exact, sampled.exact]).toEqual([true, false]);
    expect(Math.abs(sampled.p - exact.p)).toBeLessThan(0.01);
  });

  test('counts the same random subsets as adding up each one does', () => {
    const other = fc.integer({ min: 1, max: 3e6 }).map((whole) => whole / 1e6);
    const sizes = fc.tuple(
      fc.nat(130),
      fc.constantFrom(1, 1 / 3),
      fc.array(other, { minLength: 1, maxLength: 70, size: 'max' }),
    );
    const draws = 400;
    fc.assert(
      fc.property(sizes, fc.integer({ min: 35, max: 49 }), ([equal, usual, others], percent) => {
        const sorted = Float64Array.from([...Array(equal).fill(usual), ...others]).sort();
        const total = sum(sorted);
        const limit = (total * percent) / 100 + 1e-9;
        const parts = Array.from({ length: draws }, (_, draw) =>
          sum(sorted.filter((_, at) => (randomWord(1 + (at >> 5) * draws + draw) >>> (at % 32)) & 1)),
        );
        const expected = parts.filter((part) => part <= limit || total - part <= limit).length;
        expect(countExtremeSubsets(sorted, draws, limit)).toBe(expected);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  test('never reports a p of 0', () => {
    expect(signFlipTest(Array.from({ length: 100 }, (_, at) => Math.sqrt(at + 1))).p).toBe(1 / 50_001);
    expect(signTest(1000, 10) / 5.359574874624725e-281).toBeCloseTo(1, 9);
    expect(signTest(5000, 0)).toBeGreaterThan(0);
  });
});

describe('a paired difference', () => {
  test('has the t interval once ten clusters differ', () => {
    expect(pairedDifference(tally(8, 2, 10))).toMatchObject({
      diff: 0.3,
      se: expect.closeTo(0.146898, 6),
      low: expect.closeTo(-0.007461, 5),
      high: expect.closeTo(0.607461, 5),
      interval: 't',
      p: expect.closeTo(112 / 1024, 12),
    });
  });

  test.each([
    [0, 0, 50],
    [12, 0, 0],
    [1, 0, 0],
  ])('has an interval with width for %i wins, %i losses and %i ties', (wins, losses, ties) => {
    const { low, high, interval } = pairedDifference(tally(wins, losses, ties));
    expect(interval).toBe('adjusted');
    expect(high - low).toBeGreaterThan(0.1);
  });

  test('flips its sign with the sides, and ignores the order of the tasks', () => {
    const observation = fc.record({ value: difference, cluster: fc.nat(60).map(String) });
    fc.assert(
      fc.property(fc.array(observation, { minLength: 1, maxLength: 80, size: 'max' }), (observations) => {
        const forward = pairedDifference(observations);
        const swapped = observations.map(({ value, cluster }) => ({ value: -value, cluster }));
        expect(pairedDifference(shuffled(swapped, seededRandom(1)))).toMatchObject({
          diff: expect.closeTo(-forward.diff, 12),
          low: expect.closeTo(-forward.high, 12),
          high: expect.closeTo(-forward.low, 12),
          p: expect.closeTo(forward.p, 12),
        });
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('can detect nothing with five clusters', () => {
    expect(pairedDifference(tally(5, 0, 0))).toMatchObject({ p: 0.0625, detectable: null });
  });

  test('with few clusters, can detect what the sign test can at worst', () => {
    // All six must be won, and eight of nine.
    expect(pairedDifference(tally(2, 1, 3)).detectable).toBeCloseTo(2 * 0.8 ** (1 / 6) - 1, 6);
    const chance = (1 + pairedDifference(tally(3, 2, 4)).detectable) / 2;
    expect(chance ** 9 + 9 * chance ** 8 * (1 - chance)).toBeCloseTo(0.8, 6);
  });

  test('finds its smallest detectable difference about four times in five', () => {
    const { detectable } = pairedDifference(tally(45, 45, 210));
    const random = seededRandom(1);
    const draw = () => (random() < 0.3 ? Math.sign((1 + detectable / 0.3) / 2 - random()) : 0);
    const found = Array.from({ length: 600 }, () => Number(signFlipTest(Array.from({ length: 300 }, draw)).p < 0.05));
    expect(Math.abs(mean(found) - 0.8)).toBeLessThan(0.06);
  });
});

describe.each(Object.entries(DESIGNS))('with scores of the kind "%s"', (_, design) => {
  test.each([8, 30])('a difference over %i clusters is covered at least 93 times in 100', (clusters) => {
    const { coverage } = simulateDifferences(design, clusters, 500, { gap: 0.2, agreement: 0.6 });
    expect(coverage).toBeGreaterThanOrEqual(0.93);
  });

  test('equal runs are called different about 5 times in 100 at most', () => {
    expect(simulateDifferences(design, 24, 1000, { gap: 0, agreement: 0.3 }).rejected).toBeLessThan(0.065);
  });
});

test("Holm's correction steps down, keeps the order and skips what was not tested", () => {
  expect(holm([0.04, null, 0.01, 0.03, 0.9])).toEqual([0.09, null, 0.04, 0.09, 0.9]);
});

test('pass@k and pass^k are unbiased', () => {
  const rate = 0.3;
  const expected = (estimator) =>
    sum(
      [1, 4, 6, 4, 1].map(
        (ways, passes) => ways * rate ** passes * (1 - rate) ** (4 - passes) * estimator(4, passes, 2),
      ),
    );
  expect(expected(passAtK)).toBeCloseTo(1 - (1 - rate) ** 2, 12);
  expect(expected(passAllK)).toBeCloseTo(rate ** 2, 12);
});
