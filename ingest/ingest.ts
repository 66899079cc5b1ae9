import { LogFiles } from '../files/log-files.js';
import { sum } from '../model/collections.js';
import type { Queryable } from '../store/database.js';
import { findNextEpisodeId } from '../store/episode-writer.js';
import { readLabels } from '../store/labels.js';
import { replaceNotices } from '../store/notices.js';
import { describeShards } from '../store/shard.js';
import type { Store } from '../store/store.js';
import type { Transaction } from '../store/transaction.js';
import { discover } from './discover.js';
import { followRuns } from './follow-runs.js';
import { compareLabels } from './label-changes.js';
import { type Loading, loadRuns } from './load-runs.js';
import { catalogueChanges, rebuildTasks, writeCatalogues } from './merge-tasks.js';
import { planRuns } from './plan.js';
import { renewedScanNotices } from './scan-notices.js';
import { isJoinOutdated, joinScores } from './scores/join.js';
import { checkScoreFile, readScoreTables } from './scores/score-tables.js';
import { chooseShard } from './share.js';
import { type IngestSummary, summariseIngest } from './summary.js';
import { checkThreads } from './threads.js';

export interface Progress {
  /** `waiting` is for another writer of the same store. */
  phase: 'waiting' | 'reading' | 'frames';
  done: number;
  total: number;
}

export interface ReadingOptions {
  /** Task catalogues or tables, beside those found above the results. */
  tasks?: readonly string[];
  /** The name of the one run under the paths. */
  name?: string;
  benchmark?: string;
  /** Which of several scorers, rewards or score columns counts. */
  score?: string;
  /** The full mark of a table whose scores don't run to 1, such as 100. */
  scoreMax?: number;
  /** A table's unusual headers, from the field to its header: `{ task_id: 'question' }`. */
  map?: Record<string, string>;
  /** The encoding of files that are not Unicode, such as gbk. */
  encoding?: string;
  /**
   * A table of scores for the episodes that have none, which `score` and `scoreMax` then describe. Null takes an
   * earlier one away.
   */
  scores?: string | null;
  /** `I/N` reads only the Ith of N shares of the tasks, for `merge` to join. The store keeps to it until `1/1`. */
  shard?: string;
  /** How many threads read beside the main one. By default up to four, where there is enough to read. */
  threads?: number;
  onProgress?(progress: Progress): void;
}

/** How the detectors take part in an ingest, which can't import them. */
export interface Inspector extends Pick<Loading, 'verdictsOn' | 'threadScript'> {
  /** Called last in a transaction that changed anything. Episodes from `firstFreshId` on were read in it. */
  finish(transaction: Transaction, firstFreshId: number, isRescored: boolean): Promise<void>;
}

/** Brings the store up to date with the logs, in one atomic write. */
export function ingestLogs(
  store: Store,
  paths: readonly string[],
  options: ReadingOptions,
  inspector: Inspector,
): Promise<IngestSummary> {
  const onWait = (): void => options.onProgress?.({ phase: 'waiting', done: 0, total: 0 });
  const threads = checkThreads(options.threads);
  return store.write(async (write) => {
    const { registry } = write;
    const { layout } = store;
    const files = new LogFiles();
    const stored: Queryable | null = store.isEmpty ? null : store;
    chooseShard(registry, options.shard);
    const request = { ...options, paths, tasks: options.tasks ?? [] };
    const discovery = await discover(request, registry, files, store.folder);
    if (discovery.scores) await checkScoreFile(discovery.scores, files);
    const scans = [...discovery.results, ...discovery.catalogues];
    const plans = await planRuns(discovery, options, registry, stored, files);
    const pending = plans.filter((plan) => plan.recordChanged || plan.toRead.length + plan.vanished.length > 0);
    const onRead = (done: number, total: number): void => options.onProgress?.({ phase: 'reading', done, total });
    const latest = async (): Promise<Queryable> => (await write.begun) ?? store;

    const loaded =
      !stored || pending.length > 0
        ? await loadRuns(pending, write, readLabels(layout), { ...inspector, files, onRead, threads })
        : undefined;
    const changes = loaded?.changes ?? new Map();
    const followed = await followRuns(await latest(), write, { discovery, plans, changes, files, layout });
    const catalogues = await catalogueChanges(stored, scans);
    const notices = await renewedScanNotices(await latest(), scans, plans);
    const scoreTables = await readScoreTables(discovery, plans, registry, files);
    const changed =
      write.begun !== undefined ||
      catalogues.written.length + catalogues.dropped.length > 0 ||
      notices !== null ||
      (await isJoinOutdated(store, scoreTables));
    if (changed) {
      const transaction = await write.transaction();
      const isRescored = await joinScores(transaction, scoreTables);
      await writeCatalogues(transaction, catalogues);
      if (notices) await replaceNotices(transaction, 'scan', notices);
      await replaceNotices(transaction, 'catalogues', await rebuildTasks(transaction));
      await inspector.finish(transaction, loaded?.firstFreshId ?? (await findNextEpisodeId(transaction)), isRescored);
    }
    const labels = await compareLabels(stored, await write.begun, layout, plans, registry);
    const summary = await summariseIngest(await latest(), plans, scans, changes);
    const partial = await describeShards(
      await latest(),
      plans.map(({ record }) => record),
    );
    return {
      ...summary,
      warnings: [...labels.warnings, ...summary.warnings],
      notes: [...partial, ...summary.notes, ...followed, ...labels.notes],
      orphaned: labels.orphaned,
      skipped: sum(discovery.results.map((scan) => scan.skipped.length)),
      changed,
    };
  }, onWait);
}
