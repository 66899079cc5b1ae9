import { Recent } from '../../../model/recent.js';
import { taskKey } from '../../../model/task.js';
import { constant } from '../../../store/sql-text.js';
import type { Store } from '../../../store/store.js';
import { agreements } from './agreement.js';
import { coordinateScales } from './coordinate-scale.js';
import { futileActions } from './futile-actions.js';
import { harnessFaults } from './harness.js';
import type { EpisodeResult, Suspicion } from './suspicion.js';

/** The rules scan ops, so their last few answers are kept until the database changes. */
function keeping<Options extends unknown[], Result>(
  compute: (store: Store, ...options: Options) => Promise<Result>,
): (store: Store, ...options: Options) => Promise<Result> {
  const kept = new WeakMap<Store, { stamp: string; answers: Recent<Result> }>();
  return (store, ...options) => {
    const [known, stamp] = [kept.get(store), store.databaseStamp];
    const answers = known?.stamp === stamp ? known.answers : new Recent<Result>(8);
    kept.set(store, { stamp, answers });
    return answers.get(JSON.stringify(options), () => compute(store, ...options));
  };
}

/** A wrong scale is not among these: it taints a run, not its tasks. */
const suspectEpisodes = keeping(async (store) => {
  const [futile, faults, agreed] = await Promise.all([futileActions(store), harnessFaults(store), agreements(store)]);
  return { futile, others: [...faults, ...agreed] };
});

const suspectScales = keeping(coordinateScales);

/** With `runIds`, those that are only of other runs may be left out. */
export async function listSuspicions(store: Store, runIds?: readonly string[]): Promise<Suspicion[]> {
  const [{ futile, others }, scales] = await Promise.all([suspectEpisodes(store), suspectScales(store, runIds)]);
  return [...futile, ...scales, ...others];
}

/** The keys of the tasks on which a suspect episode did not pass. */
export const listSuspectTasks = keeping(async (store): Promise<Set<string>> => {
  const { futile, others } = await suspectEpisodes(store);
  const ids = [...futile, ...others].flatMap(({ episodes }) => [...episodes.keys()]);
  if (ids.length === 0) return new Set();
  const tasks = await store.query<Pick<EpisodeResult, 'benchmark' | 'task_id'>>(
    `SELECT DISTINCT benchmark, task_id FROM episodes
     WHERE outcome <> 'pass' AND episode_id IN (SELECT unnest(${constant(ids, ['INTEGER'])}))`,
  );
  return new Set(tasks.map(taskKey));
});
