import { OWN_ROWS } from '../../store/own-rows.js';
import type { Store } from '../../store/store.js';
import type { EpisodeSummary } from '../episode-summaries.js';

/** What an episode's steps have. */
export interface Coverage {
  frames: number;
  trees: number;
  thoughts: number;
  invalid_actions: number;
  unknown_ops: number;
  first_unknown_step: number | null;
  first_unknown_text: string | null;
}

/** By episode id, of those that meet the SQL condition. An episode without steps has none. */
export async function readCoverage(store: Store, ranges: string): Promise<Map<number, Coverage>> {
  const rows = await store.query<Coverage & { episode_id: number }>(`
    SELECT episode_id, s.frames + coalesce(a.frames, 0) AS frames, s.trees + coalesce(a.trees, 0) AS trees, thoughts,
      coalesce(invalid_actions, 0) AS invalid_actions, coalesce(unknown_ops, 0) AS unknown_ops, first_unknown_step,
      first_unknown_text
    FROM (SELECT episode_id, count(frame_seen) AS frames, count(tree_seen) AS trees, count(thought) AS thoughts
      FROM ${OWN_ROWS.steps} WHERE ${ranges} GROUP BY ALL) s
    LEFT JOIN (SELECT episode_id, count(coalesce(frame_before, frame_after)) AS frames,
        count(coalesce(tree_before, tree_after)) AS trees, count_if(invalid) AS invalid_actions
      FROM ${OWN_ROWS.actions} WHERE ${ranges} GROUP BY ALL) a USING (episode_id)
    LEFT JOIN (SELECT episode_id, count(*) AS unknown_ops, min(step) AS first_unknown_step,
        arg_min(left(text, 200), action) AS first_unknown_text
      FROM ${OWN_ROWS.ops} WHERE ${ranges} AND kind = 'unknown' GROUP BY ALL) o USING (episode_id)`);
  return new Map(rows.map((row) => [row.episode_id, row]));
}

/** Only an agent that worked on a screen can lack its frames and trees. */
export function lacks(
  entry: EpisodeSummary,
  covered: Coverage | undefined,
  what: 'frames' | 'trees' | 'thoughts',
): boolean {
  return covered?.[what] === 0 && (what === 'thoughts' || Boolean(entry.gui_steps));
}
