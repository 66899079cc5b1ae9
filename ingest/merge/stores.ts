import { join } from 'node:path';
import { isInside } from '../../files/media.js';
import { listOf } from '../../model/text.js';
import { readCatalogueStamps } from '../../store/catalogues.js';
import type { Queryable } from '../../store/database.js';
import { draftFolder } from '../../store/draft.js';
import { findNextEpisodeId } from '../../store/episode-writer.js';
import { type OtherStore, openCopy } from '../../store/merge/other-store.js';
import { mergePluginNotes, mergeTopics } from '../../store/merge/records.js';
import { copyRows, countRows, type RowChanges } from '../../store/merge/rows.js';
import { replaceNotices } from '../../store/notices.js';
import { trackProgress } from '../../store/progress.js';
import { type Registry, readRegistry } from '../../store/registry.js';
import type { Store } from '../../store/store.js';
import type { Transaction } from '../../store/transaction.js';
import { rebuildTasks } from '../merge-tasks.js';
import { type MergedRun, mergeRuns } from './runs.js';

/** How the detectors take part in a merge, which can't import them. */
export interface MergeInspector {
  /** The names of the detectors that read frames and trees. */
  mediaDetectors: readonly string[];
  /** Brings the findings in a copy of another store up to this release. */
  prepare(copy: Store): Promise<void>;
  finish(transaction: Transaction, firstFreshId: number): Promise<void>;
}

/** Brings the other stores' runs, episodes and catalogues into `store`, in one atomic write. No log is read. */
export function mergeEpisodes(
  store: Store,
  others: readonly OtherStore[],
  inspector: MergeInspector,
): Promise<{ rows: MergedRun[]; changed: boolean }> {
  const earlier = others.map(({ conflicts }) => conflicts.length);
  return store.write(async (write) => {
    // A write may be tried twice.
    for (const [at, { conflicts }] of others.entries()) conflicts.splice(earlier[at] ?? 0);
    const { registry, ledgers } = write;
    let changed = store.isEmpty;
    const transaction = await write.transaction();
    const [firstFreshId, rowsBefore] = [await findNextEpisodeId(transaction), await countRows(transaction)];
    let nextId = firstFreshId;
    const rows: MergedRun[] = [];
    const advance = trackProgress(store, 'Merging', others.length + 1);
    for (const [at, other] of others.entries()) {
      const alias = `other${at}`;
      const copy = await openCopy(other.layout, join(draftFolder(store.layout), alias));
      try {
        await inspector.prepare(copy);
        const { changes, rows: merged } = await mergeRuns(write, other, copy, () => nextId++);
        const theirs = readRegistry(copy.layout);
        const catalogues = await chooseCatalogues(transaction, copy, other);
        const inputs = adoptInputs(registry, theirs, changes.runs, catalogues);
        const file = copy.layout.database;
        await copyRows(transaction, { file, alias }, { ...changes, catalogues, inputs }, inspector.mediaDetectors);
        // A shard's store would drop the others' episodes in its next ingest.
        if (changes.taken.length > 0 && theirs.shard !== registry.shard) registry.shard = undefined;
        rows.push(...merged);
      } finally {
        copy.close();
      }
      advance();
    }
    for (const other of others) {
      mergePluginNotes(store.layout, other);
      if (await mergeTopics(store.layout, other)) changed = true;
    }
    changed ||= ledgers.hasChanges || rowsBefore !== (await countRows(transaction));
    if (changed) {
      await ledgers.apply(transaction);
      await replaceNotices(transaction, 'catalogues', await rebuildTasks(transaction));
      await inspector.finish(transaction, firstFreshId);
    } else await write.discard();
    advance();
    return { rows, changed };
  });
}

/** The paths of the catalogue files that this store has neither by place nor by content. */
async function chooseCatalogues(database: Queryable, copy: Queryable, other: OtherStore): Promise<string[]> {
  const own = await readCatalogueStamps(database);
  const [paths, stamps] = [new Set(own.map(({ path }) => path)), new Set(own.map(({ stamp }) => stamp))];
  const fresh = (await readCatalogueStamps(copy)).filter(({ stamp }) => !stamps.has(stamp)).map(({ path }) => path);
  const differing = fresh.filter((path) => paths.has(path));
  if (differing.length > 0) {
    other.report('catalogue_conflict', `it read other tasks from ${listOf(differing, 3)}; this store's are kept`);
  }
  return fresh.filter((path) => !paths.has(path));
}

/** Lets `trajscope ingest` look where the other store did, but for second copies of this store's runs. Returns where. */
function adoptInputs(
  registry: Registry,
  theirs: Registry,
  runs: RowChanges['runs'],
  catalogues: readonly string[],
): string[] {
  const isKnown = (path: string): boolean => registry.inputs.some((input) => isInside(input.path, path));
  const adopted = theirs.inputs.flatMap((input) => {
    const under = runs.filter(({ formerRoot }) => isInside(input.path, formerRoot) || isInside(formerRoot, input.path));
    const own = under.filter(({ formerRoot, root }) => formerRoot === root).map(({ root }) => root);
    const paths = own.length === under.length ? [input.path] : [...new Set(own)];
    return paths.filter((path) => !isKnown(path)).map((path) => ({ ...input, path }));
  });
  registry.inputs.push(...adopted);
  for (const input of theirs.catalogues) {
    const isUsed = catalogues.some((path) => isInside(input.path, path));
    if (isUsed && registry.catalogues.every(({ path }) => path !== input.path)) registry.catalogues.push(input);
  }
  return adopted.map(({ path }) => path);
}
