import { existsSync } from 'node:fs';
import { LogFiles } from '../files/log-files.js';
import { Looks } from '../files/looks.js';
import { sum } from '../model/collections.js';
import type { Queryable } from '../store/database.js';
import { findNextEpisodeId } from '../store/episode-writer.js';
import { readLabels } from '../store/labels.js';
import { replaceNotices } from '../store/notices.js';
import { describeShards } from '../store/shard.js';
import type { Store } from '../store/store.js';
import type { Transaction } from '../store/transaction.js';
import { discover, type Request } from './discover.js';
import { followRuns } from './follow-runs.js';
import { compareLabels } from './label-changes.js';
import { recallIngest, rememberIngest } from './last-ingest.js';
import { type Loading, loadRuns } from './load-runs.js';
import { catalogueChanges, writeCatalogues } from './merge-tasks.js';
import { pathFrom } from './paths.js';
import { planRuns, type RunPlan } from './plan.js';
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

/** An ingest with a focus has met more than episodes that were added or have grown. It has changed nothing. */
export class OutOfFocusError extends Error {}

/** Only a look at everything can tell a new run from a part of one, or an episode that is new from one that moved. */
function isOutOfFocus({ recordChanged, vanished, unseen, toRead, record }: RunPlan): boolean {
  const isGone = (source: string): boolean => !existsSync(pathFrom(record.root, source));
  return recordChanged || vanished.length > 0 || (toRead.some(({ isNew }) => isNew) && unseen.some(isGone));
}

/** Brings the store up to date with the logs, in one atomic write. */
export async function ingestLogs(
  store: Store,
  paths: readonly string[],
  options: ReadingOptions & Pick<Request, 'formats' | 'focus'>,
  inspector: Inspector,
): Promise<IngestSummary> {
  const onWait = (): void => options.onProgress?.({ phase: 'waiting', done: 0, total: 0 });
  const threads = checkThreads(options.threads);
  const request = { ...options, paths, tasks: options.tasks ?? [] };
  const recalled = options.focus ? null : await recallIngest(store.layout, request);
  if (recalled) return recalled;
  return store.write(async (write) => {
    const { registry } = write;
    const { layout } = store;
    const [files, looks] = [new LogFiles(), new Looks()];
    files.looks = looks;
    const stored: Queryable | null = store.isEmpty ? null : store;
    chooseShard(registry, options.shard);
    const discovery = await discover(request, registry, files, store.folder);
    if (discovery.scores) await checkScoreFile(discovery.scores, files);
    const scans = [...discovery.results, ...discovery.catalogues];
    const plans = await planRuns(discovery, options, registry, stored, files);
    if (options.focus && plans.some(isOutOfFocus)) throw new OutOfFocusError();
    const pending = plans.filter((plan) => plan.recordChanged || plan.toRead.length + plan.vanished.length > 0);
    const onRead = (done: number, total: number): void => options.onProgress?.({ phase: 'reading', done, total });
    const latest = async (): Promise<Queryable> => (await write.begun) ?? store;

    // A source's stamp stands for all that is read of it.
    files.looks = undefined;
    const loaded =
      !stored || pending.length > 0
        ? await loadRuns(pending, write, readLabels(layout), { ...inspector, files, onRead, threads })
        : undefined;
    files.looks = looks;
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
      await inspector.finish(transaction, loaded?.firstFreshId ?? (await findNextEpisodeId(transaction)), isRescored);
    }
    const labels = await compareLabels(stored, await write.begun, layout, plans, registry);
    const summary = await summariseIngest(await latest(), plans, scans, changes);
    const partial = await describeShards(
      await latest(),
      plans.map(({ record }) => record),
    );
    const result = {
      ...summary,
      warnings: [...labels.warnings, ...summary.warnings],
      notes: [...partial, ...summary.notes, ...followed, ...labels.notes],
      orphaned: labels.orphaned,
      skipped: sum(discovery.results.map((scan) => scan.skipped.length)),
      changed,
    };
    // What followed from a change is told once, so the next ingest has to say what remains.
    const isLasting = followed.length + labels.notes.length + labels.warnings.length === 0;
    if (isLasting && !options.focus) write.onLanded = () => rememberIngest(layout, request, looks, result);
    return result;
  }, onWait);
}
