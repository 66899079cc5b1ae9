import { unique } from '../../model/collections.js';
import { UsageError } from '../../model/errors.js';
import type { SettingValue } from '../../model/run.js';
import { listOf } from '../../model/text.js';
import type { Store } from '../../store/store.js';
import { compareValues } from '../dimensions/dimension.js';
import type { AnalysisOptions } from '../listing.js';
import { type AnalysisBasis, analysisBasis } from '../listing.js';
import { differingSettings, settingNames, settingOf } from '../run-settings.js';
import type { Scoped } from '../scoped.js';
import { resolveScope } from '../scoped.js';
import type { ScoreSelectors } from '../scores.js';
import { isCounted, type ScoreSummary, withSelectors } from '../scores.js';
import { withHolm } from '../stats/holm.js';
import type { System } from '../systems.js';
import type { SummedRun } from '../task-sums.js';
import { summariseSums, sumTasks } from '../task-sums.js';
import { cohortsToCompare, pairsOf } from './cohorts.js';
import { contrast, contrastRuns } from './contrast.js';
import { pairUp, taskGrid } from './task-grid.js';
import { selectionBiasNotes } from './task-level.js';
import { familySentence, leadOf, pairSentence, type Tested } from './verdict.js';

export interface AblationsOptions extends AnalysisOptions {
  /** The settings to tabulate by. By default all that differ, but for paths, ports, seeds and the like. */
  settings?: readonly string[];
}

export interface AblationRow extends ScoreSummary, ScoreSelectors {
  run: string;
  benchmark: string | null;
  /** The value of each varied setting; null where the run does not record it. */
  settings: Record<string, SettingValue | null>;
}

export interface SettingChange {
  setting: string;
  from: SettingValue | null;
  to: SettingValue | null;
}

/** `diff` is what going from run B's settings to run A's did. */
export interface AblationEffect extends Tested {
  changes: SettingChange[];
}

/** An episode's figure is `counted` or `uncounted`. */
export interface Ablations extends AnalysisBasis {
  /** One for each run, ordered by the settings. */
  rows: AblationRow[];
  varied: string[];
  /** Each run against those whose settings are nearest to its own. */
  effects: AblationEffect[];
  verdict: string;
}

/** Finds the settings that differ between runs, tabulates the score by them, and tests each change. */
export async function ablations(store: Store, options: AblationsOptions = {}): Promise<Ablations> {
  const scoped = await resolveScope(store, options);
  const summed = await sumTasks(scoped);
  const notes = selectionBiasNotes(scoped);
  const sets = cohortsToCompare(summed, Boolean(options.runs?.length), notes);
  const differing = unique(sets.flatMap(differingSettings));
  const known = settingNames(summed);
  const varied = options.settings?.length
    ? chosen(options.settings, known)
    : known.filter((name) => differing.includes(name));
  const cohorts = sets.map((set) => set.toSorted((a, b) => bySettings(a, b, varied)));
  const runs = cohorts.flat();
  const effects = withHolm(cohorts.flatMap((cohort) => testChanges(cohort, unique([...varied, ...differing]), scoped)));
  if (effects.some(({ changes }) => changes.length > 1)) {
    notes.push('Where several settings change at once, the difference cannot be put down to any one of them.');
  }
  const modelless = runs.filter(({ model }) => model === null).map(({ run }) => run);
  if (modelless.length > 0) notes.push(`No model is recorded for ${listOf(modelless, 5)}, so it may differ too.`);
  const unshown = differing.filter((name) => !varied.includes(name));
  if (unshown.length > 0) notes.push(`The runs also differ in ${listOf(unshown, 8)}.`);
  return {
    rows: runs.map((system) => ({
      run: system.run,
      benchmark: system.benchmark,
      settings: Object.fromEntries(varied.map((name) => [name, settingOf(system, name)])),
      ...withSelectors(scoped, system, summariseSums(system.tasks.values())),
    })),
    varied,
    effects,
    verdict: verdictOf(effects, runs.length, differing),
    ...(await analysisBasis({ ...scoped, runs }, options, notes, (entry) => [
      isCounted(entry, scoped.denominator) ? 'counted' : 'uncounted',
    ])),
  };
}

function chosen(names: readonly string[], known: readonly string[]): string[] {
  const settings = unique(names.map((name) => name.replace(/^setting\./, '')));
  const unknown = settings.find((name) => !known.includes(name));
  if (unknown === undefined) return settings;
  throw new UsageError(`No run has the setting "${unknown}". Use one of: ${known.join(', ')}.`);
}

function bySettings(a: System, b: System, names: readonly string[]): number {
  return names.reduce((order, name) => order || compareValues({}, settingOf(a, name), settingOf(b, name)), 0);
}

/** Runs come ordered by their settings, so a change goes from off to on and from less to more. */
function testChanges(
  cohort: readonly SummedRun[],
  names: readonly string[],
  scoped: Scoped,
): Omit<AblationEffect, 'p_adjusted'>[] {
  const grid = taskGrid(cohort);
  const candidates = pairsOf(cohort)
    .map(([b, a]) => ({
      a,
      b,
      changes: names
        .map((setting) => ({ setting, from: settingOf(b, setting), to: settingOf(a, setting) }))
        .filter(({ from, to }) => from !== to),
    }))
    .filter(({ changes }) => changes.some(({ from, to }) => from !== null && to !== null))
    .filter(({ a, b }) => grid.some(({ sides }) => sides.get(a)?.score && sides.get(b)?.score));
  const nearest = (system: System): number =>
    Math.min(...candidates.flatMap(({ a, b, changes }) => (a === system || b === system ? changes.length : [])));
  return candidates
    .filter(({ a, b, changes }) => changes.length === nearest(a) || changes.length === nearest(b))
    .sort((x, y) => x.changes.length - y.changes.length)
    .map(({ a, b, changes }) => ({ changes, ...contrastRuns(scoped, [a, b], contrast(pairUp(grid, a, b))) }));
}

function verdictOf(effects: readonly AblationEffect[], runCount: number, differing: readonly string[]): string {
  const [first] = effects;
  const changed = ({ changes }: AblationEffect): string => changes.map(({ setting }) => setting).join(' + ');
  if (runCount < 2) return 'An ablation needs two or more runs with tasks in common.';
  if (differing.length === 0 && !first) {
    return 'No recorded setting differs between these runs. If they are seeds of one system, see `trajscope repeats`.';
  }
  if (!first) return 'The runs whose settings differ have no scored task in common.';
  if (effects.length === 1) return `Changing ${changed(first)}: ${pairSentence(first)}`;
  return familySentence(effects, 'change', (effect) => `${changed(effect)} (${leadOf(effect)})`);
}
