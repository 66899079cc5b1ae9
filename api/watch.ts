import { join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FolderEvents } from '../files/folder-events.js';
import { NothingFoundError } from '../ingest/discover.js';
import { OutOfFocusError } from '../ingest/ingest.js';
import { isWithin, upwardsFrom } from '../ingest/paths.js';
import type { IngestSummary } from '../ingest/summary.js';
import { groupBy, unique } from '../model/collections.js';
import { TrajscopeError } from '../model/errors.js';
import { describeNotice } from '../model/notice.js';
import { listSourceFolders } from '../store/run-records.js';
import type { Store } from '../store/store.js';
import { type IngestOptions, ingest, ingestWithFocus } from './ingest.js';

export interface WatchOptions extends IngestOptions {
  signal: AbortSignal;
  onIngest?(summary: IngestSummary): void;
  /** Called once for each new trouble, such as a full disk. The watch goes on. */
  onError?(error: Error): void;
}

const MIN_PAUSE_MS = 1000;
const PAUSE_PER_WORK = 3;
/** With more, as when a run is being copied, a look at everything is quicker. */
const MOST_CHANGES = 1000;

/**
 * Ingests again and again until `signal` aborts. It polls, since file events don't cross network file systems. Where
 * there are events, it also reads an episode as soon as it is written.
 */
export async function watch(store: Store, paths: readonly string[], options: WatchOptions): Promise<void> {
  const { signal, onIngest, onError, ...reading } = options;
  const events = new FolderEvents(store.folder);
  let last: IngestSummary | undefined;
  let lastTrouble = '';

  const ingestAll = async (): Promise<void> => {
    const summary = await ingest(store, paths, reading);
    // The run may be renamed in the viewer meanwhile, and must stay so.
    reading.name = undefined;
    if (summary.changed || !last) events.listenTo(await listFolders(store, summary));
    [last, lastTrouble] = [summary, ''];
    onIngest?.(summary);
  };
  const ingestChanged = async (whole: IngestSummary, changed: readonly string[]): Promise<void> => {
    const part = await ingestWithFocus(store, paths, reading, changed);
    if (!part.changed) return;
    last = updateSummary(whole, part);
    onIngest?.(last);
  };
  /** Returns how long to rest after it. */
  const attempt = async (work: () => Promise<void>): Promise<number> => {
    const start = Date.now();
    try {
      await work();
    } catch (error) {
      if (error instanceof OutOfFocusError) return Number.POSITIVE_INFINITY;
      if (!(error instanceof TrajscopeError)) throw error;
      if (!(error instanceof NothingFoundError) && error.message !== lastTrouble) onError?.(error);
      lastTrouble = error.message;
    }
    return (Date.now() - start) * PAUSE_PER_WORK;
  };

  store.watches++;
  try {
    while (!signal.aborted) {
      const pause = Math.max(MIN_PAUSE_MS, await attempt(ingestAll));
      const nextPoll = Date.now() + pause;
      while (!signal.aborted && Date.now() < nextPoll) {
        const [changed, whole] = [await events.take(nextPoll, signal), last];
        if (signal.aborted || !whole || changed.length === 0) continue;
        const rest = changed.length > MOST_CHANGES ? pause : await attempt(() => ingestChanged(whole, changed));
        await sleep(Math.max(0, Math.min(rest, nextPoll - Date.now())), undefined, { signal }).catch(() => undefined);
      }
    }
  } finally {
    store.watches--;
    events.close();
  }
}

/** Where new episodes of these runs will appear. */
async function listFolders(store: Store, { rows }: IngestSummary): Promise<string[]> {
  const found = await listSourceFolders(store, unique(rows.map(({ root }) => root)));
  const folders = found.flatMap(({ root, folder }) =>
    upwardsFrom(join(root, folder)).filter((path) => isWithin(root, path)),
  );
  // The upper levels have the most new episodes.
  return unique(folders).sort((a, b) => a.split(sep).length - b.split(sep).length);
}

/** A listener is told of all runs, also after a look at some. */
function updateSummary(whole: IngestSummary, part: IngestSummary): IngestSummary {
  const rows = [...groupBy(whole.rows, ({ root }) => root)].flatMap(([root, earlier]) => {
    const fresh = part.rows.filter((row) => row.root === root);
    return fresh.length > 0 ? fresh : earlier.map((row) => ({ ...row, added: 0, updated: 0, removed: 0 }));
  });
  const lasting = whole.warnings.filter(({ code }) => code !== 'orphaned_label');
  const warnings = new Map([...lasting, ...part.warnings].map((warning) => [describeNotice(warning), warning]));
  return { ...whole, rows, warnings: [...warnings.values()], orphaned: part.orphaned, changed: true };
}
