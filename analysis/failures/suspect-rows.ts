import { groupBy, unique } from '../../model/collections.js';
import { clauseFor } from '../../model/filter.js';
import { taskKey } from '../../model/task.js';
import type { Scoped } from '../scoped.js';
import type { RunEntries } from './entries.js';
import type { SuspectRow } from './result.js';
import type { Suspicion } from './suspects/suspicion.js';

function commonest(texts: readonly string[]): string {
  const [most] = [...groupBy(texts, (text) => text).values()].sort((a, b) => b.length - a.length);
  const text = most?.[0] ?? '';
  return most?.length === texts.length ? text : `${text} (in ${most?.length} of them)`;
}

export function suspectRows(
  suspicions: readonly Suspicion[],
  { runs, selector }: Scoped,
  selected: readonly RunEntries[],
): SuspectRow[] {
  return suspicions.flatMap(({ kind, name, title, evidence, episodes }) => {
    if (episodes.size === 0) return [];
    const byRun = selected.map(({ system, entries }) => ({
      system,
      suspect: entries.filter((entry) => episodes.has(entry.episode_id)),
    }));
    const own = byRun.flatMap(({ suspect }) => suspect);
    if (own.length === 0) return [];
    const clause = clauseFor('suspicion', name);
    return {
      kind,
      title,
      evidence: evidence ?? commonest(own.map((entry) => episodes.get(entry.episode_id)?.evidence ?? '')),
      episodes: own.length,
      tasks: unique(own.map(taskKey)).length,
      runs: byRun
        .filter(({ suspect }) => suspect.length > 0)
        .map(({ system, suspect }) => ({
          run: system.run,
          episodes: suspect.length,
          selector: selector(system, clause),
        })),
      where: [clause],
      selector: selector(runs, clause),
    };
  });
}
