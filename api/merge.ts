import { existsSync, realpathSync } from 'node:fs';
import { SCREEN_DETECTORS } from '../analysis/detectors/built-in.js';
import { outdated, recompute } from '../analysis/detectors/recompute.js';
import { saveFindings } from '../analysis/detectors/refresh.js';
import { mergeTaxonomy } from '../analysis/labels/merge-taxonomy.js';
import type { MergedRun } from '../ingest/merge/runs.js';
import { mergeEpisodes } from '../ingest/merge/stores.js';
import { groupBy } from '../model/collections.js';
import { UsageError } from '../model/errors.js';
import type { Notice } from '../model/notice.js';
import { count } from '../model/text.js';
import { readSignatures } from '../store/findings.js';
import { locateLabels } from '../store/labels-view.js';
import { type LabelCounts, mergeLabels } from '../store/merge/labels.js';
import { readOtherStore } from '../store/merge/other-store.js';
import { mergeJournals, mergeSettings } from '../store/merge/records.js';
import { readRunRecords } from '../store/run-records.js';
import { describeShards } from '../store/shard.js';
import type { Store } from '../store/store.js';

export interface MergeSummary {
  /** Each run of each store that was merged, with the episodes that it added, replaced and removed here. */
  rows: MergedRun[];
  labels: LabelCounts;
  /** How many verdicts were added. */
  verdicts: number;
  /** How many of the store's labels have no episode afterwards. */
  orphaned: number;
  /** Where the stores disagree, and what was done about it. */
  conflicts: Notice[];
  notes: string[];
  /** False when the store had all of it already. */
  changed: boolean;
}

/**
 * Joins the stores in `folders` into `store`: their runs, episodes, catalogues, findings, labels, verdicts and settings.
 * It reads no log and changes none of them. Merging again brings only what has changed.
 */
export async function merge(store: Store, folders: readonly string[]): Promise<MergeSummary> {
  const own = existsSync(store.folder) ? realpathSync(store.folder) : null;
  const others = [...groupBy(folders.map(readOtherStore), ({ layout }) => realpathSync(layout.folder))].flatMap(
    ([folder, same]) => (folder === own ? [] : same.slice(0, 1)),
  );
  if (others.length === 0) throw new UsageError(`Name a store to merge into ${store.folder}, other than itself.`);
  // The episodes go first, so that no label is ever without the episode that it came with.
  let { rows, changed } = await mergeEpisodes(store, others, {
    mediaDetectors: SCREEN_DETECTORS.map(({ name }) => name),
    async prepare(copy) {
      if (outdated(await readSignatures(copy)).length > 0)
        await copy.write(async (write) => recompute(await write.transaction()));
    },
    finish: recompute,
  });
  const labels = { added: 0, updated: 0, removed: 0, skipped: 0 };
  let verdicts = 0;
  for (const other of others) {
    const settings = [await mergeSettings(store.layout, other), await mergeTaxonomy(store, other)];
    await mergeLabels(store, other, labels);
    const records = await mergeJournals(store, other);
    verdicts += (records.get('verdicts') ?? 0) + (records.get('skillVerdicts') ?? 0);
    changed ||= [...settings, ...records.values(), labels.added, labels.updated, labels.removed].some(Boolean);
  }
  if (changed) await saveFindings(store);
  const orphaned = (await locateLabels(store, store.layout)).filter(({ episode_id }) => episode_id === null).length;
  const notes = [
    ...(await describeShards(store, await readRunRecords(store))),
    labels.skipped > 0 &&
      `${count(labels.skipped, 'label that was deleted stays', 'labels that were deleted stay')} deleted.`,
    orphaned > 0 &&
      `${count(orphaned, 'label is', 'labels are')} orphaned: kept, not counted. \`trajscope labels --orphaned\` lists them.`,
  ].filter((note) => note !== false);
  return { rows, labels, verdicts, orphaned, conflicts: others.flatMap(({ conflicts }) => conflicts), notes, changed };
}
