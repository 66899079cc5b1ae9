import { mean } from '../../model/collections.js';
import { clauseFor } from '../../model/filter.js';
import { findCohorts, pairsOf } from '../comparisons/cohorts.js';
import type { DetectorInfo } from '../detectors/detector.js';
import type { Scoped } from '../scoped.js';
import { listValues } from '../selection.js';
import { withHolm } from '../stats/holm.js';
import { pairedDifference } from '../stats/paired.js';
import type { Outcomes, Select } from './outcomes.js';
import type { DifferenceRow } from './result.js';

/** Beyond this, the pairs are too many to read and to test with any power. */
const MOST_RUNS = 4;

/** By task: the share of its checked attempts that have the symptom. */
function shareByTask({ failed, passed }: Outcomes, name: string): Map<string, { share: number; cluster: string }> {
  const shares = new Map<string, { share: number; cluster: string; attempts: number }>();
  for (const entry of [...failed, ...passed]) {
    if (!entry.checked.has(name)) continue;
    const task = shares.get(entry.task_id) ?? { share: 0, cluster: entry.cluster, attempts: 0 };
    shares.set(entry.task_id, task);
    task.share += (Number(entry.findings.has(name)) - task.share) / ++task.attempts;
  }
  return shares;
}

function compareSymptom(
  [a, b]: [Outcomes, Outcomes],
  { name, title }: DetectorInfo,
  scoped: Scoped,
  choose: Select,
): Omit<DifferenceRow, 'p_adjusted'>[] {
  const [ours, theirs] = [shareByTask(a, name), shareByTask(b, name)];
  const pairs = [...ours].flatMap(([task, { share, cluster }]) => {
    const other = theirs.get(task);
    return other ? { a: share, b: other.share, value: share - other.share, cluster, task } : [];
  });
  if (pairs.every((pair) => pair.a === 0 && pair.b === 0)) return [];
  const { n, diff, low, high, p } = pairedDifference(pairs);
  const [rate_a, rate_b] = [mean(pairs.map((pair) => pair.a)), mean(pairs.map((pair) => pair.b))];
  const { where } = choose([], clauseFor('finding', name));
  const shared = listValues(
    'task_id',
    pairs.map(({ task }) => task),
    [...ours.keys(), ...theirs.keys()],
  );
  const selector = scoped.selector(
    [a.system, b.system],
    ...scoped.counted,
    clauseFor('episode.checked', name),
    ...shared,
  );
  return [{ a: a.run, b: b.run, detector: name, title, n, rate_a, rate_b, diff, low, high, p, where, selector }];
}

/** Every pair of runs that share tasks, on every symptom that either shows on them. */
export function compareSymptoms(
  runs: readonly Outcomes[],
  symptoms: readonly DetectorInfo[],
  scoped: Scoped,
  choose: Select,
): { differences: DifferenceRow[]; notes: string[] } {
  const comparable = runs.filter(({ checked }) => checked.size > 0);
  const groups = findCohorts(comparable, ({ failed, passed }) => [...failed, ...passed].map((entry) => entry.task_id));
  const rows = groups
    .filter((group) => group.length <= MOST_RUNS)
    .flatMap((group) => pairsOf(group))
    .flatMap((pair) => symptoms.flatMap((symptom) => compareSymptom(pair, symptom, scoped, choose)));
  const notes = groups.some((group) => group.length > MOST_RUNS)
    ? [`Symptoms are compared between at most ${MOST_RUNS} runs on the same tasks. Select fewer runs to see that.`]
    : [];
  return { differences: withHolm(rows).sort((x, y) => (x.p ?? 1) - (y.p ?? 1)), notes };
}
