import { readRanges } from '../store/own-rows.js';
import { remembering } from './remember.js';
import { loadRuns } from './run-list.js';
import type { Scoped } from './scoped.js';

const readRemembered = remembering(8, async (store, ids: string[]) =>
  ids.length === (await loadRuns(store)).length ? 'true' : readRanges(store, ids),
);

export function listRunIds({ runs }: Pick<Scoped, 'runs'>): string[] {
  return runs.flatMap(({ seeds }) => seeds.map(({ run_id }) => run_id));
}

/** An SQL condition that keeps a scan of steps, ops or findings near the scope's episodes. It may admit others. */
export function rangesOf(scoped: Pick<Scoped, 'store' | 'runs'>): Promise<string> {
  return readRemembered(scoped.store, listRunIds(scoped));
}
