import { basename } from 'node:path';
import { withoutArchiveEnding } from '../../files/archive-names.js';
import { groupBy, unique } from '../../model/collections.js';
import type { ScoredEpisode } from '../../store/joined-scores.js';
import type { RegisteredRun } from '../../store/registry.js';
import { formatSystem, type ScoreRow, type ScoreTable } from './score-tables.js';

export type Miss = 'run' | 'task' | 'attempt' | 'severalRuns' | 'severalAttempts' | 'repeated';

export interface Matches {
  rows: Map<ScoredEpisode, ScoreRow>;
  misses: { row: ScoreRow; why: Miss }[];
  /** Rows that went to a task's attempts by their order alone. */
  byOrder: ScoreRow[];
}

/** Finds each row's episode. A row that could mean several gets none. */
export function matchRows(
  rows: readonly ScoreRow[],
  { runs, isOfOneSystem }: ScoreTable,
  episodes: readonly ScoredEpisode[],
): Matches {
  const matches: Matches = { rows: new Map(), misses: [], byOrder: [] };
  const miss = (some: readonly ScoreRow[], why: Miss): void => {
    for (const row of some) matches.misses.push({ row, why });
  };
  const byTask = groupBy(episodes, ({ run_id, task_id }) => `${run_id}\n${task_id}`);
  const models = new Map(episodes.map(({ run_id, model }) => [run_id, model]));
  const claims = new Map<ScoredEpisode[], ScoreRow[]>();
  for (const own of groupBy(rows, formatSystem).values()) {
    const meant = own[0] ? findRuns(own[0], runs, models, isOfOneSystem) : [];
    for (const row of own) {
      const [attempts, ...others] = meant.map(({ id }) => byTask.get(`${id}\n${row.task_id}`)).filter(Boolean);
      if (!attempts) miss([row], meant.length === 0 ? 'run' : 'task');
      else if (others.length > 0) miss([row], 'severalRuns');
      else claims.set(attempts, [...(claims.get(attempts) ?? []), row]);
    }
  }
  for (const [attempts, claiming] of claims) {
    for (const [attempt, alike] of groupBy(claiming, (row) => row.attempt)) {
      const meant = attempts.filter((episode) => attempt === null || episode.attempt === attempt);
      const isRepeat = meant.length === 1 && unique(alike.map(({ score }) => score)).length === 1;
      if (meant.length === 0) miss(alike, 'attempt');
      else if (attempt === null && alike.length < claiming.length) miss(alike, 'severalAttempts');
      else if (meant.length !== alike.length && !isRepeat)
        miss(alike, meant.length > 1 ? 'severalAttempts' : 'repeated');
      else {
        for (const [at, row] of alike.entries()) {
          const episode = meant[at];
          if (episode) matches.rows.set(episode, row);
          if (meant.length > 1) matches.byOrder.push(row);
        }
      }
    }
  }
  return matches;
}

/** A run answers to its name, then to that of its folder, which outlasts a renaming, and then to its model. */
function findRuns(
  { run, model }: ScoreRow,
  runs: readonly RegisteredRun[],
  models: ReadonlyMap<string, string | null>,
  isOnlySystem: boolean,
): readonly RegisteredRun[] {
  if (run === '' && model === '') return isOnlySystem || runs.length > 1 ? runs : [];
  const plain = (name: string | null | undefined): string => name?.normalize('NFKC').toLowerCase() ?? '';
  const folder = ({ root }: RegisteredRun): string =>
    withoutArchiveEnding(basename(root)).replace(/\.(jsonl?|parquet)$/, '');
  const namings: ((run: RegisteredRun) => string | null | undefined)[] = [
    ({ name }) => name,
    ({ key }) => key,
    folder,
    ({ id }) => models.get(id),
  ];
  const named = (value: string, among: readonly RegisteredRun[]): RegisteredRun[] =>
    namings
      .map((naming) => among.filter((some) => plain(naming(some)) === plain(value)))
      .find((some) => some.length > 0) ?? [];
  if (run !== '') {
    const both = model === '' ? [] : named(`${run}/${model}`, runs).concat(named(`${model}/${run}`, runs));
    const found = both.length > 0 ? both : named(run, runs);
    return found.length > 1 && model !== '' ? named(model, found) : found;
  }
  const found = named(model, runs);
  // Logs often don't say which model wrote them.
  return found.length === 0 && isOnlySystem && runs.length === 1 && !models.get(runs[0]?.id ?? '') ? runs : found;
}

export function lacksOwnScore({ score, score_file }: ScoredEpisode): boolean {
  return score === null || score_file !== null;
}
