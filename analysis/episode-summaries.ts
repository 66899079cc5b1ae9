import { groupBy, sum, unique } from '../model/collections.js';
import type { EpisodeRecord } from '../model/episode.js';
import type { TaskFacts } from '../model/task.js';
import { NO_FACTS } from '../model/task.js';
import { locateLabels } from '../store/labels-view.js';
import { OWN_ROWS } from '../store/own-rows.js';
import type { Store } from '../store/store.js';

/** What analyses count: an episode, or under the `tasks` denominator a task that was never started. */
export interface EpisodeSummary extends EpisodeRecord {
  started: boolean;
  /** Only on a task that a catalogue has and its run never started. */
  in_catalogue?: boolean;
  /** The detectors that fired, and all that could run on it. */
  findings: readonly string[];
  checked: readonly string[];
  labels: readonly string[];
}

const OWN = `run, benchmark, task_id, attempt, score, outcome, ending, step_count, action_count, code_steps, gui_steps,
  code_fraction, input_tokens, cached_tokens, output_tokens, cost_usd, seconds, error, evaluator_error, source, fingerprint,
  run_id, episode_id`;
const FACTS = Object.keys(NO_FACTS).map((name) => `"${name}"`);
const NONE: readonly string[] = [];

/** The detectors of the row `e` in one of the two views, by name. */
export function detectorsSql(view: 'findings' | 'checked'): string {
  return `(SELECT list_sort(list(DISTINCT detector)) FROM ${OWN_ROWS[view]} d WHERE d.episode_id = e.episode_id)`;
}

/**
 * Numbers the rows of a query in the columns of `episodesSql`, by run, task id and attempt, and gives them `findings` and
 * `checked` for `listNames`. `ranges` is a condition that their ids meet.
 */
export function withDetectorsSql(rows: string, ranges: string): string {
  const names = (column: string, from: string): string =>
    `LEFT JOIN (SELECT episode_id, string_agg(detector, ' ') AS ${column} FROM ${from} WHERE ${ranges} GROUP BY episode_id) USING (episode_id)`;
  return `SELECT *, row_number() OVER (ORDER BY position, NOT started, place, task_id, attempt) - 1 AS ordinal FROM (${rows})
    ${names('findings', `(SELECT DISTINCT episode_id, detector FROM ${OWN_ROWS.findings})`)} ${names('checked', OWN_ROWS.checked)}`;
}

/** They are sorted here, once for all rows that share them, which DuckDB would do for each. */
export function listNames(names: string | null): readonly string[] {
  return names === null ? NONE : unique(names.split(' ')).sort();
}

/** By episode id, the labels that are not orphaned. */
async function readLabelNames(store: Store): Promise<Map<number, string[]>> {
  const located = await store.read((database) => locateLabels(database, store.layout));
  const labels = groupBy(located, (label) => label.episode_id ?? -1);
  return new Map([...labels].map(([id, own]) => [id, unique(own.map(({ label }) => label)).sort()]));
}

/** The rows of a query in the columns of `episodesSql`, by run, task id and attempt. What they share is read once. */
export async function readSummaries(store: Store, rows: string, ranges = 'true'): Promise<EpisodeSummary[]> {
  type Shared = TaskFacts & Pick<EpisodeSummary, 'started'>;
  const [groups, labels] = await Promise.all([
    store.query<{
      shared: Shared;
      in_catalogue: boolean | null;
      findings: string | null;
      checked: string | null;
      episodes: Omit<EpisodeSummary, keyof Shared | 'findings' | 'checked' | 'labels'>[];
      places: number[];
    }>(`
      SELECT struct_pack(${FACTS}, started) AS shared, in_catalogue, findings, checked,
        list(struct_pack(${OWN})) AS episodes, list(ordinal) AS places
      FROM (${withDetectorsSql(rows, ranges)}) GROUP BY ALL`),
    readLabelNames(store),
  ]);
  const summaries = new Array<EpisodeSummary>(sum(groups.map(({ places }) => places.length)));
  for (const { in_catalogue, episodes, places, ...group } of groups) {
    const shared = Object.assign(group.shared, {
      findings: listNames(group.findings),
      checked: listNames(group.checked),
    });
    if (in_catalogue !== null) Object.assign(shared, { in_catalogue });
    for (const [at, own] of episodes.entries()) {
      summaries[places[at] ?? 0] = Object.assign(own, shared, { labels: labels.get(own.episode_id) ?? NONE });
    }
  }
  return summaries;
}
