import type { EpisodeRecord } from '../../../model/episode.js';
import type { Finding } from '../../../model/finding.js';
import type { Queryable } from '../../../store/database.js';

export type Evidence = Omit<Finding, 'detector'>;

export type SuspectKind =
  | 'evaluator_exception'
  | 'crash'
  | 'unrecognised_action'
  | 'coordinate_scale'
  | 'done_but_zero'
  | 'same_partial_score'
  | 'futile_action';

const RESULT_COLUMNS = [
  ...(['episode_id', 'run_id', 'benchmark', 'task_id', 'score', 'outcome', 'ending'] as const),
  ...(['step_count', 'feasible', 'error', 'evaluator_error'] as const),
];

/** What the rules need to know of an episode. */
export type EpisodeResult = Pick<EpisodeRecord, (typeof RESULT_COLUMNS)[number]>;

/** The episodes that meet an SQL condition. DuckDB sums the others, so that a rule never loads a whole store. */
export function readResults(database: Queryable, condition: string): Promise<EpisodeResult[]> {
  return database.query(`SELECT ${RESULT_COLUMNS} FROM episodes WHERE ${condition} ORDER BY episode_id`);
}

/** One reason for doubt, over the whole store, so that no filter changes what is suspect. */
export interface Suspicion {
  kind: SuspectKind;
  /** Its value in the `suspicion` dimension: the kind, and after a slash what tells several of one kind apart. */
  name: string;
  title: string;
  /** Where it is not given, the commonest evidence of the episodes stands for all. */
  evidence?: string;
  /** By episode id. */
  episodes: Map<number, Evidence>;
}

export function atLastStep(
  entries: readonly EpisodeResult[],
  describe: (entry: EpisodeResult) => string,
): Map<number, Evidence> {
  return new Map(
    entries.map((entry) => {
      const step = entry.step_count || null;
      return [entry.episode_id, { step, last_step: step, evidence: describe(entry) }];
    }),
  );
}
