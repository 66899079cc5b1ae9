import type { Notice } from '../model/notice.js';
import type { Queryable } from './database.js';
import { literal } from './sql-text.js';

export interface StoredNotice extends Notice {
  /** Null for a file that belongs to no run. */
  run: string | null;
  /** Set when the notice is about one episode, which can then be opened. */
  attempt: number | null;
}

/** What ingests and detectors reported: all of it, or what comes from one origin, or is of some runs. */
export function readNotices(database: Queryable, origin?: string, runIds?: readonly string[]): Promise<StoredNotice[]> {
  const ofRuns = runIds ? `run_id IN (${[...runIds.map(literal), 'NULL']})` : 'true';
  const own = `(FROM private.notice WHERE ${ofRuns} ${origin ? `AND origin = ${literal(origin)}` : ''})`;
  return database.query(`
    SELECT r.run, n.task_id, e.attempt, n.level, n.code, n.file, n.line, n.message
    FROM ${own} n LEFT JOIN private.run r USING (run_id)
    LEFT JOIN (
      SELECT run_id, source, task_id, max(attempt) AS attempt FROM private.episode
      WHERE ${ofRuns} AND task_id IN (SELECT task_id FROM ${own}) GROUP BY ALL
    ) e ON e.run_id = n.run_id AND e.source = n.source AND e.task_id = n.task_id`);
}
