import { type EpisodeQuery, findEpisode } from '../../../analysis/episode.js';
import { findClosestPassing } from '../../../analysis/evidence/gather.js';
import type { EpisodeRecord } from '../../../model/episode.js';
import { literal } from '../../../store/sql-text.js';
import type { Store } from '../../../store/store.js';

type Relative = Pick<EpisodeRecord, 'run' | 'task_id' | 'attempt' | 'score' | 'step_count'>;

export interface Related {
  /** Every other episode of the same task, in this run and in others. */
  others: Relative[];
  /** This run's episode of the task's twin. */
  twin: Relative | null;
  /** The passing attempt that is most like an episode that did not pass. */
  passing: Pick<Relative, 'run' | 'attempt'> | null;
}

export async function relatedTo(store: Store, query: EpisodeQuery): Promise<Related> {
  const { id } = await findEpisode(store, query);
  const [own] = await store.query<Pick<EpisodeRecord, 'run_id' | 'benchmark' | 'task_id' | 'counterpart'>>(
    `SELECT run_id, benchmark, task_id, counterpart FROM episodes WHERE episode_id = ${id}`,
  );
  // As constants, these filter the scan, where a join would first make the view's joins for every episode.
  const same = (column: keyof NonNullable<typeof own>): string => literal(own?.[column] ?? null);
  const list = (condition: string): Promise<Relative[]> =>
    store.query(
      `SELECT run, task_id, attempt, score, step_count FROM episodes WHERE ${condition} ORDER BY run, attempt`,
    );
  const [others, [twin = null], passing] = await Promise.all([
    list(`task_id = ${same('task_id')} AND episode_id <> ${id} AND coalesce(benchmark = ${same('benchmark')}, true)`),
    list(`task_id = ${same('counterpart')} AND run_id = ${same('run_id')}`),
    findClosestPassing(store, id),
  ]);
  return { others, twin, passing: passing && { run: passing.run, attempt: passing.attempt } };
}
