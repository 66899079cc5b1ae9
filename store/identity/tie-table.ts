import { sum } from '../../model/collections.js';
import { toWellFormedJson } from '../../model/text.js';
import type { Queryable } from '../database.js';
import { literal } from '../sql-text.js';
import type { Transaction } from '../transaction.js';
import { type KnownEpisode, type Ledger, listTies } from './ledger.js';

/** A ledger's episodes, each with a copy of itself as the database has it. */
export type TieState = ReadonlyMap<KnownEpisode, KnownEpisode>;

const TIE_FIELDS = ['task_id', 'attempt', 'fingerprint', 'legacyAttempt', 'actions', 'aliases', 'episode_id'] as const;

/** Null when the database lacks some of the ledger's ties, as after a kill or a rebuild. */
export async function readTieState(ledger: Ledger, database: Queryable): Promise<TieState | null> {
  const [stored] = await database.query<{ ties: number }>(
    'SELECT count(*) AS ties FROM private.tie WHERE holder = $holder',
    { holder: ledger.run_id },
  );
  if (stored?.ties !== sum(ledger.episodes.map((known) => listTies(ledger, known).length))) return null;
  return new Map(ledger.episodes.map((known) => [known, { ...known }]));
}

/** The tasks that any tie is of which came, went or leads elsewhere. */
function findChangedTasks(ledger: Ledger, state: TieState): Set<string> {
  const isSame = (known: KnownEpisode): boolean => TIE_FIELDS.every((name) => known[name] === state.get(known)?.[name]);
  const same = new Set(ledger.episodes.filter(isSame));
  const changed = [
    ...ledger.episodes.filter((known) => !same.has(known)),
    ...[...state].flatMap(([known, earlier]) => (same.has(known) ? [] : earlier)),
  ];
  return new Set(changed.flatMap((known) => listTies(ledger, known).map(({ task_id }) => task_id)));
}

/** Writes the ledgers' attempt numbers, and the ties that their episodes answer to: all, or those that differ from a state. */
export async function writeTies(
  ledgers: ReadonlyMap<Ledger, TieState | null>,
  transaction: Transaction,
): Promise<void> {
  const parts = [...ledgers].map(([ledger, state]) => ({ ledger, tasks: state && findChangedTasks(ledger, state) }));
  const scope = {
    whole: JSON.stringify(parts.flatMap(({ ledger, tasks }) => (tasks ? [] : ledger.run_id))),
    some: toWellFormedJson(parts.flatMap(({ ledger, tasks }) => [...(tasks ?? [])].map((id) => [ledger.run_id, id]))),
  };
  const isInScope = (run: string): string => `${run} IN (SELECT unnest(from_json($whole, '["VARCHAR"]')))
    OR [${run}, task_id] IN (SELECT unnest(from_json($some, '[["VARCHAR"]]')))`;
  const ofRuns = (run: string): string => `${run} IN (${parts.map(({ ledger }) => literal(ledger.run_id)).join(', ')})`;
  await transaction.run(`DELETE FROM private.tie WHERE ${ofRuns('holder')} AND (${isInScope('holder')})`, scope);

  const table = await transaction.table('tie');
  const attempts = new Map<number | null, number>();
  for (const { ledger, tasks } of parts) {
    for (const known of ledger.episodes) {
      attempts.set(known.episode_id, known.attempt);
      const place = { holder: ledger.run_id, episode_id: known.episode_id };
      for (const tie of listTies(ledger, known)) if (tasks?.has(tie.task_id) ?? true) table.append(tie, place);
    }
  }
  const [stored] = await transaction.query<{ attempts: [number, number][] | null }>(
    `SELECT list([episode_id, attempt]) AS attempts FROM private.episode WHERE ${ofRuns('run_id')} AND (${isInScope('run_id')})`,
    scope,
  );
  const changed = (stored?.attempts ?? []).flatMap(([episode_id, attempt]) => {
    const settled = attempts.get(episode_id) ?? attempt;
    return settled === attempt ? [] : { episode_id, attempt: settled };
  });
  if (changed.length === 0) return;
  await transaction.run(
    `UPDATE private.episode e SET attempt = c.attempt FROM (SELECT unnest(from_json($changed,
       '[{"episode_id": "INTEGER", "attempt": "INTEGER"}]'), recursive := true)) c WHERE e.episode_id = c.episode_id`,
    { changed: JSON.stringify(changed) },
  );
}
