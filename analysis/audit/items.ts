import type { StoredNotice } from '../../store/notice-reader.js';
import { readNotices } from '../../store/notice-reader.js';
import { labelNotices } from '../labels/labels.js';
import { listRunIds } from '../ranges.js';
import type { Scope } from '../scope.js';
import type { Selection } from '../selection.js';
import type { System } from '../systems.js';

export type AuditItem = StoredNotice;

function listSeedNames(runs: readonly System[]): Set<string> {
  return new Set(runs.flatMap(({ seeds }) => seeds.map(({ run }) => run)));
}

/** What ingests reported of the selected runs and tasks, and of no run when none was chosen. */
export async function storedItems({ store, runs, entries }: Selection, scope: Scope): Promise<AuditItem[]> {
  const items = await readNotices(store, undefined, scope.runs?.length ? listRunIds({ runs }) : undefined);
  const names = listSeedNames(runs);
  const isNarrowed = Boolean(scope.where?.length || scope.taskList);
  const tasks = new Set(entries.map(({ run, task_id }) => `${run}\n${task_id}`));
  return items.filter(({ run, task_id }) => {
    if (run === null) return !scope.runs?.length;
    return names.has(run) && (!isNarrowed || task_id === null || tasks.has(`${run}\n${task_id}`));
  });
}

export async function labelItems({ store, runs }: Selection): Promise<AuditItem[]> {
  return (await labelNotices(store))
    .filter((notice) => notice.run === null || listSeedNames(runs).has(notice.run))
    .map((notice) => ({ ...notice, attempt: null }));
}
