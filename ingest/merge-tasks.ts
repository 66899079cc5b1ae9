import { existsSync } from 'node:fs';
import { isInside } from '../files/media.js';
import { compareText, groupBy, unique } from '../model/collections.js';
import type { Notice } from '../model/notice.js';
import { NO_FACTS, type Task, type TaskFacts, taskKey } from '../model/task.js';
import {
  deleteCatalogues,
  hasTaskTables,
  readCatalogueEntries,
  readCatalogueStamps,
  replaceTasks,
  settleBenchmarks,
} from '../store/catalogues.js';
import type { Queryable } from '../store/database.js';
import { hashText } from '../store/identity/content.js';
import { replaceNotices } from '../store/notices.js';
import { listExtractedSkills } from '../store/topics.js';
import type { Transaction } from '../store/transaction.js';
import type { Scan } from './scan.js';
import type { CatalogueEntry } from './source.js';

type StoredEntry = CatalogueEntry & { catalogue: string };

export interface CatalogueChanges {
  dropped: string[];
  written: { path: string; stamp: string; entries: CatalogueEntry[] }[];
}

/** A catalogue file that is gone is dropped only when others beside it remain, or when it was found elsewhere. */
export async function catalogueChanges(stored: Queryable | null, scans: readonly Scan[]): Promise<CatalogueChanges> {
  const found = new Map(scans.flatMap((scan) => [...scan.catalogues]));
  const known = stored && found.size > 0 ? await readCatalogueStamps(stored) : [];
  const stamps = new Map(known.map(({ path, stamp }) => [path, stamp]));
  const written = [...found]
    .map(([path, entries]) => ({
      path,
      entries,
      stamp: hashText(JSON.stringify(entries.map(({ collection, ...entry }) => entry))),
    }))
    .filter(({ path, stamp }) => stamps.get(path) !== stamp);
  const fruitful = scans.filter((scan) => scan.catalogues.size > 0);
  const newStamps = new Set(written.map(({ stamp }) => stamp));
  const gone = known.filter(
    ({ path, stamp }) =>
      !found.has(path) &&
      fruitful.some((scan) => (isInside(scan.path, path) || newStamps.has(stamp)) && !scan.files.stat(path)),
  );
  return { dropped: [...gone, ...written].map(({ path }) => path).filter((path) => stamps.has(path)), written };
}

/** Writes the changes, and brings the tasks and the runs' benchmarks in line with them and with the episodes. */
export async function writeCatalogues(transaction: Transaction, { dropped, written }: CatalogueChanges): Promise<void> {
  // Only the user's tables depend on the episodes. Skills are kept in a file that may have been put back.
  const mayDiffer =
    dropped.length + written.length > 0 || existsSync(transaction.layout.skills) || (await hasTaskTables(transaction));
  if (!mayDiffer) return settleBenchmarks(transaction);
  await deleteCatalogues(transaction, dropped);
  await transaction.append('catalogue', written);
  await transaction.append(
    'catalogue_entry',
    written.flatMap(({ path, entries }) => entries.map((entry) => ({ catalogue: path, ...entry }))),
  );
  await replaceNotices(transaction, 'catalogues', await rebuildTasks(transaction));
}

/** Settles each run's benchmark and merges all catalogues into one row a task. Returns their conflicts. */
export async function rebuildTasks(transaction: Transaction): Promise<Notice[]> {
  await settleBenchmarks(transaction);
  const entries = await readCatalogueEntries<StoredEntry>(transaction);
  const { layout } = transaction;
  const extracted = listExtractedSkills(layout).map(
    (entry): StoredEntry => ({ ...entry, kind: 'extra', catalogue: layout.skills }),
  );
  const own = [...entries.filter((entry) => entry.kind !== 'table'), ...extracted];
  const tables = entries.filter((entry) => entry.kind === 'table');
  const applied = tables.length === 0 ? [] : await applyTables(transaction, tables, own);
  const conflicts: Notice[] = [];
  const withCatalogue = new Set(own.filter(({ kind }) => kind === 'listed').map(({ benchmark }) => benchmark));
  const tasks = [...groupBy([...applied, ...own], taskKey).values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const lists = withCatalogue.has(first.benchmark) ? 'listed' : 'table';
    const listings = group.filter(({ kind }) => kind === lists);
    const collections = unique(listings.map((entry) => hashText(entry.collection ?? entry.catalogue)));
    const { benchmark, task_id } = first;
    return [{ benchmark, task_id, in_catalogue: listings.length > 0, collections, ...merged(group, conflicts) }];
  });
  await replaceTasks(transaction, tasks);
  return conflicts;
}

/** A user's table names no benchmark, so it is copied to each one that has some of its ids. */
async function applyTables(
  transaction: Transaction,
  tables: StoredEntry[],
  own: StoredEntry[],
): Promise<StoredEntry[]> {
  const started = await transaction.query<Pick<Task, 'benchmark' | 'task_id'>>(
    'SELECT DISTINCT benchmark, task_id FROM episodes',
  );
  const known = [...own, ...started];
  const keys = new Set(known.map(taskKey));
  const benchmarks = unique(known.map(({ benchmark }) => benchmark)).sort((a, b) => compareText(a ?? '', b ?? ''));
  return [...groupBy(tables, (entry) => entry.catalogue).values()].flatMap((rows) =>
    benchmarks
      .filter((benchmark) => rows.some(({ task_id }) => keys.has(taskKey({ benchmark, task_id }))))
      .flatMap((benchmark) => rows.map((row) => ({ ...row, benchmark }))),
  );
}

/** The first entry that has a fact decides it. */
function merged(group: readonly StoredEntry[], conflicts: Notice[]): TaskFacts {
  const decided = new Map<string, { value: unknown; by: StoredEntry }>();
  for (const entry of group) {
    const { columns, ...facts } = entry.facts;
    const own = Object.entries(columns ?? {}).map(([name, value]) => [`task.${name}`, value] as const);
    for (const [name, value] of [...Object.entries(facts), ...own]) {
      if (value === null) continue;
      const earlier = decided.get(name);
      if (!earlier) decided.set(name, { value, by: entry });
      else if (JSON.stringify(earlier.value) !== JSON.stringify(value)) {
        const message = `its ${name} for this task differs from that in ${earlier.by.catalogue}, which counts`;
        conflicts.push({
          level: 'note',
          code: 'catalogue_conflict',
          file: entry.catalogue,
          line: null,
          message,
          task_id: entry.task_id,
        });
      }
    }
  }
  const values = [...decided].map(([name, { value }]) => [name, value] as const);
  const columns = values
    .filter(([name]) => name.startsWith('task.'))
    .map(([name, value]) => [name.slice('task.'.length), value]);
  return {
    ...NO_FACTS,
    ...Object.fromEntries(values),
    columns: columns.length > 0 ? Object.fromEntries(columns) : null,
  };
}
