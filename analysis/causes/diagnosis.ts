import { taskKey } from '../../model/task.js';
import type { Diagnosis } from '../../store/diagnosis-view.js';
import type { Store } from '../../store/store.js';
import { pickTie } from '../../store/ties.js';
import type { EpisodeSummary } from '../episode-summaries.js';
import { listSuspectTasks } from '../failures/suspects/suspects.js';
import { readCauses } from './sources.js';

const FIELDS = ['episode_id', 'run_id', 'benchmark', 'task_id', 'attempt', 'fingerprint', 'outcome'] as const;
type Entry = Pick<EpisodeSummary, (typeof FIELDS)[number]>;

/** The dimensions `cause` and `suspect` for the view `episodes`: of the episodes that a query gives, by default of all. */
export async function diagnose(
  store: Store,
  rows = 'FROM episodes',
  labellers?: readonly string[],
): Promise<Diagnosis> {
  const entries = await store.query<Entry>(`SELECT ${FIELDS} FROM (${rows})`);
  const [causes, suspects] = [await readCauses(store, labellers), await listSuspectTasks(store)];
  const tasks = new Map(
    entries.map(({ benchmark, task_id }) => [taskKey({ benchmark, task_id }), { benchmark, task_id }]),
  );
  return {
    causes: entries.flatMap((entry) => {
      const cause = entry.outcome === 'pass' ? undefined : causes.get(entry.episode_id)?.label;
      return cause ? { ...pickTie(entry), cause } : [];
    }),
    suspects: [...suspects].flatMap((key) => tasks.get(key) ?? []),
  };
}
