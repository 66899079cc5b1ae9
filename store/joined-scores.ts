import type { Notice } from '../model/notice.js';
import type { Queryable } from './database.js';
import { dropFindings, IS_PLUGINS } from './findings.js';
import { replaceNotices } from './notices.js';
import type { Transaction } from './transaction.js';

/** An episode's score, and the table that it came from. `score_file` is null for a score from the log. */
export interface EpisodeScore {
  episode_id: number;
  score: number | null;
  score_file: string | null;
}

export interface ScoredEpisode extends EpisodeScore {
  run_id: string;
  model: string | null;
  task_id: string;
  attempt: number;
}

/** The episodes of these runs, and any other whose score is from a table. */
export function readEpisodeScores(database: Queryable, runIds: readonly string[]): Promise<ScoredEpisode[]> {
  return database.query(
    `SELECT episode_id, run_id, model, task_id, attempt, score, score_file
     FROM private.episode JOIN private.run USING (run_id)
     WHERE score_file IS NOT NULL OR run_id IN (SELECT unnest(from_json($runs, '["VARCHAR"]')))
     ORDER BY position, task_id, attempt`,
    { runs: JSON.stringify(runIds) },
  );
}

/** Fingerprints stay as they are, so that labels keep their episodes. */
export async function writeJoin(
  transaction: Transaction,
  scores: readonly EpisodeScore[],
  notices: readonly Notice[],
): Promise<void> {
  await replaceNotices(transaction, 'scores', notices);
  if (scores.length === 0) return;
  await transaction.run(
    `UPDATE private.episode e SET score = j.score, score_file = j.score_file
     FROM (SELECT unnest(from_json($scores, '[{"episode_id": "INTEGER", "score": "DOUBLE", "score_file": "VARCHAR"}]'),
       recursive := true)) j
     WHERE e.episode_id = j.episode_id`,
    { scores: JSON.stringify(scores) },
  );
  // A plug-in's verdict may rest on the score, and can only be renewed when the plug-in is named again.
  await dropFindings(transaction, `${IS_PLUGINS} AND episode_id IN (SELECT unnest(from_json($ids, '["INTEGER"]')))`, {
    ids: JSON.stringify(scores.map(({ episode_id }) => episode_id)),
  });
}
