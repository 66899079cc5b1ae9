import { describeNotice, type Notice } from '../../model/notice.js';
import type { Queryable } from '../../store/database.js';
import { type EpisodeScore, readEpisodeScores, type ScoredEpisode, writeJoin } from '../../store/joined-scores.js';
import { readNotices } from '../../store/notices.js';
import type { Transaction } from '../../store/transaction.js';
import { lacksOwnScore, matchRows } from './match.js';
import { reportMatches } from './report.js';
import type { ScoreTable } from './score-tables.js';

export async function isJoinOutdated(database: Queryable, tables: readonly ScoreTable[]): Promise<boolean> {
  const { scores, notices } = await planJoin(database, tables);
  const list = (some: readonly Notice[]): string => some.map(describeNotice).sort().join('\n');
  return scores.length > 0 || list(notices) !== list(await readNotices(database, 'scores'));
}

/** True when a score changed. */
export async function joinScores(transaction: Transaction, tables: readonly ScoreTable[]): Promise<boolean> {
  const { scores, notices } = await planJoin(transaction, tables);
  await writeJoin(transaction, scores, notices);
  return scores.length > 0;
}

/** The scores that differ from the database's. All is worked out each time, so that a rebuild gives the same. */
async function planJoin(
  database: Queryable,
  tables: readonly ScoreTable[],
): Promise<{ scores: EpisodeScore[]; notices: Notice[] }> {
  const runIds = tables.flatMap(({ runs }) => runs.map(({ id }) => id));
  const episodes = await readEpisodeScores(database, runIds);
  const joined = new Map<ScoredEpisode, Omit<EpisodeScore, 'episode_id'>>();
  const notices: Notice[] = [];
  for (const table of tables) {
    const own = episodes.filter(({ run_id }) => table.runs.some(({ id }) => id === run_id));
    const matches = table.rows && matchRows(table.rows, table, own);
    for (const episode of own.filter(lacksOwnScore)) {
      const score = matches?.rows.get(episode)?.score ?? null;
      joined.set(episode, matches ? { score, score_file: score === null ? null : table.path } : episode);
    }
    notices.push(...table.notices, ...(matches ? reportMatches(table, matches, own) : []));
  }
  const scores = episodes.filter(lacksOwnScore).flatMap((episode) => {
    const { score = null, score_file = null } = joined.get(episode) ?? {};
    const isSame = score === episode.score && score_file === episode.score_file;
    return isSame ? [] : { episode_id: episode.episode_id, score, score_file };
  });
  return { scores, notices };
}
