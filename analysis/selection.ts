import { concat, groupBy, unique } from '../model/collections.js';
import { clauseFor } from '../model/filter.js';
import type { Store } from '../store/store.js';
import type { KnownDimension } from './dimensions/dimension.js';
import { readValues } from './dimensions/dimension.js';
import type { EpisodeSummary } from './episode-summaries.js';
import { readSummaries } from './episode-summaries.js';
import { rangesOf } from './ranges.js';
import { remembering } from './remember.js';
import type { Scope } from './scope.js';
import type { Scoped } from './scoped.js';
import { resolveScope } from './scoped.js';
import type { System } from './systems.js';

/** A run or a system with its selected episodes, which keep the name of their own run. */
export interface SelectedRun extends System {
  entries: EpisodeSummary[];
}

/** A scope with its episodes in memory, for the questions that sums over tasks cannot answer. */
export interface Selection extends Scoped {
  runs: SelectedRun[];
  entries: EpisodeSummary[];
  dimension(name: string): Promise<KnownDimension>;
}

const readRemembered = remembering(2, readSummaries);

export async function select(store: Store, options: Scope = {}): Promise<Selection> {
  const scoped = await resolveScope(store, options);
  const entries = (await readRemembered(store, scoped.sql, await rangesOf(scoped))).slice();
  const byRun = groupBy(entries, (entry) => entry.run_id);
  return {
    ...scoped,
    runs: scoped.runs.map((run) => ({
      ...run,
      entries: concat(run.seeds.map((seed) => byRun.get(seed.run_id) ?? [])),
    })),
    entries,
    notes: [...scoped.notes],
    dimension: async (name) => readValues(store, await scoped.findDimension(name), scoped.sql),
  };
}

/** As `select`, but a run that the filters leave empty is kept only if it was named. */
export async function selectPresent(store: Store, options: Scope): Promise<Selection> {
  const selection = await select(store, options);
  return { ...selection, runs: selection.runs.filter(({ entries }) => options.runs?.length || entries.length > 0) };
}

/** The clauses that narrow `among`, all of one selector, to `some` of them, where no dimension tells them apart. */
export function listEpisodeKeys(some: readonly EpisodeSummary[], among: readonly EpisodeSummary[]): string[] {
  const key = ({ run_id, task_id, attempt }: EpisodeSummary): string => `${run_id}/${task_id}/${attempt}`;
  return listValues('episode.key', some.map(key), among.map(key));
}

/** Names the values to keep or those to leave out, whichever are fewer. */
export function listValues(name: string, some: readonly string[], among: readonly string[]): string[] {
  const kept = new Set(some);
  const others = unique(among).filter((value) => !kept.has(value));
  if (others.length === 0) return [];
  return [kept.size > 0 && kept.size <= others.length ? clauseFor(name, [...kept]) : clauseFor(name, others, '!=')];
}
