import { sum } from '../../model/collections.js';
import { clauseFor } from '../../model/filter.js';
import { selectCounts } from '../../model/selector.js';
import { OWN_ROWS } from '../../store/own-rows.js';
import type { Store } from '../../store/store.js';
import type { DetectorInfo } from '../detectors/detector.js';
import type { Scoped } from '../scoped.js';
import { median } from '../stats/median.js';
import type { Entry } from './entries.js';
import { lengthAdjustedOdds } from './odds.js';
import type { Select } from './outcomes.js';
import { estimateRate, failedClause, type Outcomes, PASSED } from './outcomes.js';
import type { SymptomRow } from './result.js';

/** By detector and episode id: the first step of its findings, and how many steps they span. */
export type Extents = Map<string, Map<number, { onset: number; spanned: number }>>;

/** With fewer episodes on either side of a symptom, an odds ratio is noise. */
const FEWEST_FOR_ODDS = 3;

/** A missed infeasible task fails by definition, so there is no association to measure. */
export function canHaveOdds(detector: string): boolean {
  return detector !== 'missed_infeasible';
}

export async function readExtents(store: Store, ranges: string): Promise<Extents> {
  const rows = await store.query<{ detector: string; extents: [id: number, onset: number, spanned: number][] }>(`
    WITH ordered AS (
      SELECT *, max(last_step) OVER (PARTITION BY episode_id, detector ORDER BY step, last_step
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS reached
      FROM ${OWN_ROWS.findings} WHERE ${ranges} AND step IS NOT NULL),
    extent AS (
      SELECT episode_id, detector, min(step) AS onset,
        sum(greatest(0, last_step - greatest(step - 1, reached)))::INTEGER AS spanned
      FROM ordered GROUP BY ALL)
    SELECT detector, list([episode_id, onset, spanned]) AS extents FROM extent GROUP BY detector`);
  return new Map(
    rows.map(({ detector, extents }) => [
      detector,
      new Map(extents.map(([id, onset, spanned]) => [id, { onset, spanned }])),
    ]),
  );
}

export function symptomRow(
  outcomes: Outcomes,
  { name, title, reads }: DetectorInfo,
  extents: Extents,
  scoped: Scoped,
  choose: Select,
): SymptomRow {
  const { system, independent } = outcomes;
  const [failing, wasChecked] = [failedClause(scoped), clauseFor('episode.checked', name)];
  const isChecked = (entry: Entry): boolean => entry.checked.has(name);
  const has = (entry: Entry): boolean => entry.findings.has(name);
  const [failedEntries, passedEntries] = outcomes.checked.has(name)
    ? [outcomes.failed.filter(isChecked), outcomes.passed.filter(isChecked)]
    : [[], []];
  const checked = failedEntries.concat(passedEntries);
  const failed = {
    ...estimateRate(failedEntries, has, independent),
    ...choose(system, failing, clauseFor('finding', name)),
  };
  const passed = {
    ...estimateRate(passedEntries, has, independent),
    ...choose(system, PASSED, clauseFor('finding', name)),
  };
  const found = checked.filter(has).flatMap((entry) => extents.get(name)?.get(entry.episode_id) ?? []);
  const not_checked = outcomes.failed.length + outcomes.passed.length - checked.length;
  const exposed = failed.episodes + passed.episodes;
  const spansSteps = reads !== 'ending' && checked.length > 0 && (found.length > 0 || exposed === 0);
  const wasted = spansSteps ? sum(found.map(({ spanned }) => spanned)) : null;
  const allSteps = sum(checked.map((entry) => entry.step_count ?? 0));

  const hasOdds =
    canHaveOdds(name) && Math.min(exposed, checked.length - exposed, failed.n, passed.n) >= FEWEST_FOR_ODDS;
  const crude = (failed.episodes * (passed.n - passed.episodes)) / (passed.episodes * (failed.n - failed.episodes));
  // Where one of the four counts is 0, an adjusted ratio would rest on its penalty and not on the data.
  const adjusted =
    hasOdds && crude > 0 && Number.isFinite(crude) && checked.every((entry) => entry.step_count !== null)
      ? lengthAdjustedOdds(
          checked.map((entry) => ({
            failed: entry.outcome !== 'pass',
            exposed: has(entry),
            steps: entry.step_count ?? 0,
          })),
        )
      : null;
  return {
    run: outcomes.run,
    detector: name,
    title,
    failed: failed.episodes,
    failed_n: failed.n,
    failed_rate: failed.rate,
    failed_low: failed.low,
    failed_high: failed.high,
    failed_where: failed.where,
    passed: passed.episodes,
    passed_n: passed.n,
    passed_rate: passed.rate,
    passed_low: passed.low,
    passed_high: passed.high,
    passed_where: passed.where,
    not_checked,
    onset: median(found.map(({ onset }) => onset)),
    wasted_steps: wasted,
    wasted_share: wasted !== null && allSteps > 0 ? wasted / allSteps : null,
    odds_ratio: hasOdds && Number.isFinite(crude) ? crude : null,
    adjusted_odds_ratio: adjusted?.ratio ?? null,
    adjusted_low: adjusted?.low ?? null,
    adjusted_high: adjusted?.high ?? null,
    selector: scoped.selector(system, ...scoped.counted, wasChecked),
    selectors: selectCounts(
      scoped.selector(system),
      { failed: failed.episodes, failed_n: failed.n, passed: passed.episodes, passed_n: passed.n, not_checked },
      {
        failed: [failing, clauseFor('finding', name)],
        failed_n: [failing, wasChecked],
        passed: [PASSED, clauseFor('finding', name)],
        passed_n: [PASSED, wasChecked],
        not_checked: [...scoped.counted, clauseFor('episode.checked', name, '!=')],
      },
    ),
  };
}
