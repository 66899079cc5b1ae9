import { sum } from '../../model/collections.js';
import type { EpisodeSummary } from '../episode-summaries.js';
import { listNames, withDetectorsSql } from '../episode-summaries.js';
import { rangesOf } from '../ranges.js';
import type { Scoped } from '../scoped.js';
import { clusterOf } from '../scores.js';
import type { System } from '../systems.js';
import { FAILURE_SQL } from './endings.js';
import { explanationOf } from './explanation.js';

/** The little that `failures` needs of an episode, or of a task that was never started. */
export interface Entry
  extends Pick<EpisodeSummary, 'episode_id' | 'benchmark' | 'task_id' | 'step_count' | 'started' | 'outcome'> {
  cluster: string;
  /** Whether the denominator counts it. */
  counted: boolean;
  /** Its value in the dimension `failure`. */
  failure: string;
  findings: ReadonlySet<string>;
  checked: ReadonlySet<string>;
  explained: boolean | null;
}

export interface RunEntries {
  system: System;
  /** By seed, task id and attempt. */
  entries: Entry[];
}

/** Episodes that ended alike, with a list for each field in which they differ. */
interface Group extends Pick<Entry, 'started' | 'outcome' | 'counted' | 'failure'> {
  system: number;
  findings: string | null;
  checked: string | null;
  ordinals: number[];
  ids: number[];
  steps: (number | null)[];
  tasks: string[];
  twins: (string | null)[];
}

/** Several times quicker than whole summaries, as DuckDB groups the episodes and no task's facts are read. */
export async function readEntries(scoped: Scoped): Promise<RunEntries[]> {
  const rows = `SELECT *, ${FAILURE_SQL} AS failed_as FROM (${scoped.sql})`;
  const groups = await scoped.store.query<Group>(`
    SELECT system, started, outcome, counted, failed_as AS failure, findings, checked, list(ordinal) AS ordinals,
      list(episode_id) AS ids, list(step_count) AS steps, list(task_id) AS tasks, list(counterpart) AS twins
    FROM (${withDetectorsSql(rows, await rangesOf(scoped))}) GROUP BY ALL`);
  const all = new Array<Entry>(sum(groups.map(({ ids }) => ids.length)));
  const sizes = scoped.runs.map(() => 0);
  for (const { system, started, outcome, counted, failure, ordinals, ids, steps, tasks, twins, ...names } of groups) {
    const lists = { findings: listNames(names.findings), checked: listNames(names.checked) };
    const [findings, checked, explained] = [new Set(lists.findings), new Set(lists.checked), explanationOf(lists)];
    const benchmark = scoped.runs[system]?.benchmark ?? null;
    sizes[system] = (sizes[system] ?? 0) + ids.length;
    tasks.forEach((task_id, at) => {
      all[ordinals[at] ?? 0] = {
        episode_id: ids[at] ?? 0,
        benchmark,
        task_id,
        step_count: steps[at] ?? null,
        started,
        outcome,
        cluster: clusterOf({ task_id, counterpart: twins[at] ?? null }),
        counted,
        failure,
        findings,
        checked,
        explained,
      };
    });
  }
  let end = 0;
  return scoped.runs.map((system, at) => {
    const start = end;
    end += sizes[at] ?? 0;
    return { system, entries: all.slice(start, end) };
  });
}
