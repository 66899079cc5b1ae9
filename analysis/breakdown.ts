import { mean, sum, unique } from '../model/collections.js';
import { UsageError } from '../model/errors.js';
import type { Value } from '../model/filter.js';
import { describeValue } from '../model/filter.js';
import { listOf, percent } from '../model/text.js';
import type { Store } from '../store/store.js';
import { type CitedScore, type CiteOptions, citeBaselines } from './baselines/cite.js';
import { type Dimension, readValues } from './dimensions/dimension.js';
import type { AnalysisOptions } from './listing.js';
import { type AnalysisBasis, analysisBasis } from './listing.js';
import { resolveScope, type Scoped } from './scoped.js';
import type { ScoreSelectors } from './scores.js';
import { type ScoreSummary, withSelectors } from './scores.js';
import { type Axis, axisOf, notesOn, sliceClauses } from './slices.js';
import { knownBenchmarks, type System } from './systems.js';
import type { SummedSlice } from './task-sums.js';
import { joinSlices, summariseSums, sumSlices } from './task-sums.js';

export interface BreakdownOptions extends AnalysisOptions, CiteOptions {
  /** None, one or two dimensions. */
  by?: readonly string[];
}

/** Beside these fields, a row has one for each dimension, named as in `Breakdown.by`. */
export type BreakdownRow = ScoreSummary & ScoreSelectors & { run: string } & Record<string, Value>;

/** An episode's figures are its outcome or `never_started`, and `DIMENSION=VALUE` for each of its slices. */
export interface Breakdown extends AnalysisBasis {
  by: Axis[];
  /** One for each run and slice that has episodes. */
  rows: BreakdownRow[];
  /** One for each run, over all slices. */
  overall: BreakdownRow[];
  /** Scores reported elsewhere, overall and in the same slices. */
  baselines: CitedScore[];
}

/** Each run's score with its 95% interval, overall and in each slice of up to two dimensions. */
export async function breakdown(store: Store, options: BreakdownOptions = {}): Promise<Breakdown> {
  const scoped = await resolveScope(store, options);
  const dimensions = await Promise.all((options.by ?? []).map(scoped.findDimension));
  if (dimensions.length > 2 || unique(dimensions.map(({ name }) => name)).length < dimensions.length) {
    throw new UsageError('Break down by one dimension or by two different ones. Use --where for more.');
  }
  const slices = dimensions.length > 0 ? await sumSlices(scoped, dimensions) : null;
  const whole = await summariseWhole(scoped, slices);
  const overall = structuredClone(whole.rows);
  const rows = slices ? toRows(scoped, slices, dimensions) : overall;
  const known = await Promise.all(options.episodes ? dimensions.map((one) => readValues(store, one, scoped.sql)) : []);
  const by = dimensions.map((dimension) =>
    axisOf(
      dimension,
      rows.map((row) => row[dimension.name] ?? null),
    ),
  );
  const cited = citeBaselines(scoped, options, by);
  const notes = [...(await notesOn(scoped, dimensions, by)), ...whole.notes, ...cited.notes];
  return {
    rows,
    overall,
    by,
    baselines: cited.rows,
    ...(await analysisBasis(scoped, options, notes, (entry) => [
      entry.started ? entry.outcome : 'never_started',
      ...known.flatMap(({ name, valuesOf }) => valuesOf(entry).map((value) => `${name}=${describeValue(value)}`)),
    ])),
  };
}

function toRows(scoped: Scoped, slices: readonly SummedSlice[], by: readonly Dimension[]): BreakdownRow[] {
  return slices.map(({ run, values, tasks }) =>
    Object.assign({ run: run.run }, values, withSelectors(scoped, run, summariseSums(tasks), sliceClauses(values, by))),
  );
}

interface Whole {
  rows: BreakdownRow[];
  notes: string[];
}

const wholes = new WeakMap<Scoped, Whole>();

/** Remembered, since a page or a report breaks one scope down in several ways. */
async function summariseWhole(scoped: Scoped, slices: readonly SummedSlice[] | null): Promise<Whole> {
  const known = wholes.get(scoped);
  if (known) return known;
  const sums = await (slices ? joinSlices(scoped, slices) : sumSlices(scoped, []));
  const present = sums.flatMap(({ run, tasks }) => (tasks.length > 0 ? run : []));
  const whole = {
    rows: toRows(scoped, sums, []),
    notes: [...benchmarkNotes(present), ...sums.flatMap(unevenAttemptsNote)],
  };
  wholes.set(scoped, whole);
  return whole;
}

/** Some harnesses, Harbor among them, report the mean over attempts, which weighs a task by how often it was tried. */
function unevenAttemptsNote({ run, tasks }: SummedSlice): string[] {
  if (tasks.every(({ attempts }) => attempts <= 1)) return [];
  const attempts = sum(tasks.map((task) => task.attempts));
  const pooled = sum(tasks.map((task) => (task.score?.value ?? 0) * task.attempts)) / attempts;
  const score = mean(tasks.flatMap((task) => task.score?.value ?? []));
  if (score === null || percent(pooled) === percent(score)) return [];
  return [
    `${run.run}: tasks have different numbers of attempts. The score weighs tasks equally; the mean over all ${attempts} attempts, which some harnesses report, is ${percent(pooled)}.`,
  ];
}

function benchmarkNotes(runs: readonly System[]): string[] {
  const benchmarks = knownBenchmarks(runs);
  if (benchmarks.length < 2) return [];
  return [`These runs are on different benchmarks (${listOf(benchmarks)}), so their scores are not comparable.`];
}
