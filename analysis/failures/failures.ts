import { groupBy, sum, unique } from '../../model/collections.js';
import { clauseFor } from '../../model/filter.js';
import { taskKey } from '../../model/task.js';
import { readNotices } from '../../store/notice-reader.js';
import type { Store } from '../../store/store.js';
import { listDetectors } from '../detectors/list.js';
import { USER_ORIGIN } from '../detectors/stored.js';
import { listRunIds, rangesOf } from '../ranges.js';
import { excludesSuspects } from '../scope.js';
import { basisOf, resolveScope, type Scoped } from '../scoped.js';
import { compareSymptoms } from './differences.js';
import { FAILURE_KINDS } from './endings.js';
import { type RunEntries, readEntries } from './entries.js';
import { commonestErrors } from './error-rows.js';
import { readErrors } from './errors.js';
import type { Outcomes, Select } from './outcomes.js';
import { estimateRate, failedClause, PASSED, splitOutcomes } from './outcomes.js';
import type { EndingRow, Failures, FailuresOptions, RunTotals } from './result.js';
import { suspectRows } from './suspect-rows.js';
import { listSuspectTasks, listSuspicions } from './suspects/suspects.js';
import { readExtents, symptomRow } from './symptoms.js';

/** How each run's failures end, the symptoms that they show, and what is suspect in the harness or the tasks. */
export async function failures(store: Store, options: FailuresOptions = {}): Promise<Failures> {
  const given = options.where ?? [];
  const added = options.excludeSuspects ? ['suspect=false'] : [];
  const scoped = await resolveScope(store, { ...options, where: [...given, ...added] });
  const withSuspects = [...given, ...added].some(excludesSuspects)
    ? await resolveScope(store, { ...options, where: given.filter((clause) => !excludesSuspects(clause)) })
    : scoped;
  const ranges = await rangesOf(scoped);
  const reading = readEntries(scoped);
  const [selected, unhidden, suspicions, suspect, detectors, extents, errors, problems] = await Promise.all([
    reading,
    withSuspects === scoped ? reading : readEntries(withSuspects),
    listSuspicions(store, listRunIds(scoped)),
    listSuspectTasks(store),
    listDetectors(store),
    readExtents(store, ranges),
    readErrors(store, ranges),
    readNotices(store, USER_ORIGIN),
  ]);
  const choose: Select = (runs, ...clauses) => ({
    where: [...clauses, ...added],
    selector: scoped.selector(runs, ...clauses),
  });
  const runs = splitOutcomes(selected);
  const symptoms = detectors.filter((detector) => detector.symptom);
  const { differences, notes } = compareSymptoms(runs, symptoms, scoped, choose);
  return {
    rows: symptoms
      .map((symptom) => runs.map((run) => symptomRow(run, symptom, extents, scoped, choose)))
      .sort((a, b) => sum(b.map((row) => row.failed)) - sum(a.map((row) => row.failed)))
      .flat(),
    totals: runs.map((run) => countTotals(run, scoped, choose)),
    endings: endingRows(runs, scoped, choose),
    differences,
    detectors,
    errors: commonestErrors(errors, selected, choose),
    suspects: suspectRows(suspicions, withSuspects, unhidden),
    suspect_tasks: countSuspectTasks(unhidden, suspect),
    ...basisOf(scoped, [...problems.map(({ file, message }) => `${file}: ${message}`), ...notes]),
  };
}

function countSuspectTasks(selected: readonly RunEntries[], suspect: ReadonlySet<string>): number {
  if (suspect.size === 0) return 0;
  return unique(selected.flatMap(({ entries }) => entries.map(taskKey).filter((key) => suspect.has(key)))).length;
}

function countTotals(outcomes: Outcomes, scoped: Scoped, choose: Select): RunTotals {
  const { run, system, failed, passed, unscored, independent } = outcomes;
  const failing = failedClause(scoped);
  const checked = failed.filter((entry) => entry.explained !== null);
  return {
    run,
    failed: { episodes: failed.length, ...choose(system, failing) },
    passed: { episodes: passed.length, ...choose(system, PASSED) },
    unscored: { episodes: unscored, ...choose(system, 'outcome=unscored', 'failure!=never_started') },
    unexplained: {
      ...estimateRate(checked, (entry) => !entry.explained, independent),
      ...choose(system, failing, 'explained=false'),
    },
    not_checked: { episodes: failed.length - checked.length, ...choose(system, failing, 'explained=unknown') },
  };
}

function endingRows(runs: readonly Outcomes[], scoped: Scoped, choose: Select): EndingRow[] {
  const counted = runs.map((run) => ({ ...run, byKind: groupBy(run.failed, (entry) => entry.failure) }));
  return Object.entries(FAILURE_KINDS)
    .filter(([failure]) => counted.some(({ byKind }) => byKind.has(failure)))
    .flatMap(([failure, { title, ending }]) =>
      counted.map(({ run, system, failed, byKind }) => {
        const episodes = byKind.get(failure)?.length ?? 0;
        const share = failed.length > 0 ? episodes / failed.length : null;
        return {
          run,
          failure,
          title,
          ending,
          episodes,
          share,
          ...choose(system, failedClause(scoped), clauseFor('failure', failure)),
        };
      }),
    );
}
