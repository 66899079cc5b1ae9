import { groupBy } from '../../model/collections.js';
import type { EpisodeTie } from '../../model/label.js';
import type { Queryable } from '../database.js';
import { amongEpisodes } from '../episode-reader.js';
import type { TiedEpisode } from '../ties.js';
import { describeContent, MEASURES, type Measured } from './content.js';
import { addTies, formatTie, isPresent, type KnownEpisode, type Ledger, listTies } from './ledger.js';
import { parseStamp } from './origin.js';
import { giveLegacyTies } from './settle.js';

const EPISODES_PER_READ = 1000;

interface Row extends TiedEpisode {
  source: string;
}

interface Details extends Measured {
  episode_id: number;
  actions_hash: string | null;
  stamp: string | null;
}

/**
 * Gives the ledger's episodes their ids, and enters those that only the database knows: all of them in a store of
 * release 0.1.0, or when the file was lost. Returns whether there were any.
 */
export async function linkToDatabase(ledger: Ledger, database: Queryable): Promise<boolean> {
  // One list passes several times faster than a row for each.
  const [stored] = await database.query<{ rows: Row[] | null }>(
    `SELECT list(e ORDER BY attempt, episode_id) AS rows
     FROM (SELECT episode_id, run_id, task_id, attempt, fingerprint, source FROM private.episode WHERE run_id = $run) e`,
    { run: ledger.run_id },
  );
  const rows = stored?.rows ?? [];
  const formatSlot = ({ attempt, task_id }: Pick<EpisodeTie, 'attempt' | 'task_id'>): string => `${attempt} ${task_id}`;
  const slots = new Map(ledger.episodes.filter((known) => isPresent(known)).map((known) => [formatSlot(known), known]));
  const unknown = rows.filter((row) => {
    const known = slots.get(formatSlot(row));
    if (!known || !listTies(ledger, known).some((tie) => tie.fingerprint === row.fingerprint)) return true;
    known.episode_id = row.episode_id;
    return false;
  });
  if (unknown.length === 0) return false;

  const revision = ++ledger.revision;
  // A write that was killed can leave the file ahead of the database, which is right.
  for (const row of unknown) slots.get(formatSlot(row))?.changes.push(revision);
  const byTie = new Map(
    ledger.episodes.flatMap((known) => listTies(ledger, known).map((tie) => [formatTie(tie), known] as const)),
  );
  const places = new Map<Row, number>();
  for (const group of groupBy(rows, (row) => `${row.task_id}\n${row.source}`).values()) {
    for (const [index, row] of group.entries()) places.set(row, index + 1);
  }
  const entered = new Map<KnownEpisode, Row>();
  for await (const [row, content] of readContents(database, unknown)) {
    const { episode_id, task_id, attempt, source } = row;
    const fields = { ...content, episode_id, task_id, attempt, source, place: places.get(row) ?? 1 };
    const earlier = byTie.get(formatTie(row));
    const known: KnownEpisode = earlier ?? {
      ...fields,
      proposed: attempt,
      isStated: false,
      legacyAttempt: null,
      changes: [],
      aliases: [],
    };
    const ties = listTies(ledger, known);
    addTies(ledger, Object.assign(known, fields), ties);
    if (!earlier) ledger.episodes.push(known);
    if (!isPresent(known)) known.changes.push(revision);
    entered.set(known, row);
  }
  giveLegacyTies(ledger, [...entered.keys()], false);
  for (const [known, { episode_id, source, ...tie }] of entered) addTies(ledger, known, [tie]);
  return true;
}

type Described = ReturnType<typeof describeContent> & ReturnType<typeof parseStamp>;

async function* readContents(database: Queryable, rows: readonly Row[]): AsyncGenerator<[Row, Described]> {
  const sorted = rows.toSorted((a, b) => a.episode_id - b.episode_id);
  for (let from = 0; from < sorted.length; from += EPISODES_PER_READ) {
    const some = sorted.slice(from, from + EPISODES_PER_READ);
    const chosen = amongEpisodes(some.map((row) => row.episode_id));
    const details = await database.query<Details>(
      `SELECT episode_id, score, ${MEASURES.join(', ')}, actions_hash, stamp
       FROM private.episode LEFT JOIN private.source USING (run_id, source) WHERE ${chosen} ORDER BY episode_id`,
    );
    const steps = await database.query<{ episode_id: number; thought: string }>(
      `SELECT episode_id, thought FROM private.step WHERE ${chosen} AND thought IS NOT NULL ORDER BY episode_id, step`,
    );
    const thoughts = groupBy(steps, (step) => step.episode_id);
    for (const [index, episode] of details.entries()) {
      const row = some[index];
      if (!row) continue;
      const texts = thoughts.get(row.episode_id)?.map(({ thought }) => thought) ?? [];
      yield [
        row,
        {
          ...describeContent(episode, episode.actions_hash ?? row.fingerprint, texts),
          ...parseStamp(episode.stamp ?? ''),
        },
      ];
    }
  }
}
