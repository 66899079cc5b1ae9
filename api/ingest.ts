import { verdictsOnActions } from '../analysis/detectors/built-in.js';
import { recompute } from '../analysis/detectors/recompute.js';
import { saveFindings } from '../analysis/detectors/refresh.js';
import { type Inspector, ingestLogs, type ReadingOptions } from '../ingest/ingest.js';
import type { Plugin } from '../ingest/plugins/interface.js';
import type { IngestSummary } from '../ingest/summary.js';
import { packagePath } from '../store/package-path.js';
import { carryPluginVerdicts } from '../store/plugins.js';
import type { Store } from '../store/store.js';
import { applyPlugins, listPluginFormats } from './plugins.js';

// A thread can't load TypeScript, and the last build may be older than the source that is running.
const THREAD_SCRIPT = import.meta.url.endsWith('.ts') ? null : packagePath('dist', 'reading-thread.js');

export interface IngestOptions extends ReadingOptions {
  /** Also run the detectors that read frames and trees. It is slow, and goes on where it was stopped. */
  frames?: boolean;
  /** Formats and detectors of your own: each a plug-in, or the path of a JavaScript file, which is run. */
  plugins?: readonly (string | Plugin)[];
}

/**
 * Reads what is new or changed under `paths` into the store, and runs the detectors on it. With no paths and no tasks,
 * it looks again at everything that was ingested before. Bad lines and files become warnings.
 */
export function ingest(
  store: Store,
  paths: readonly string[] = [],
  options: IngestOptions = {},
): Promise<IngestSummary> {
  return ingestWithFocus(store, paths, options);
}

/** @internal With a `focus`, it reads only what was added or has grown at those paths, or throws `OutOfFocusError`. */
export async function ingestWithFocus(
  store: Store,
  paths: readonly string[],
  options: IngestOptions,
  focus?: readonly string[],
): Promise<IngestSummary> {
  const { plugins: named = [], frames, ...reading } = options;
  const plugins = named.length > 0 ? await (await import('../ingest/plugins/load.js')).loadPlugins(named) : [];
  const inspector: Inspector = {
    verdictsOn: verdictsOnActions,
    threadScript: THREAD_SCRIPT,
    async finish(transaction, firstFreshId, isRescored) {
      await recompute(transaction, firstFreshId);
      // Findings about an ending rest on the score, also for episodes that were not read again.
      if (isRescored) await recompute(transaction, 0);
      if (!store.isEmpty) await carryPluginVerdicts(store, transaction, firstFreshId);
    },
  };
  const request = { ...reading, focus, formats: await listPluginFormats(store, plugins) };
  const summary = await ingestLogs(store, paths, request, inspector);
  const warnings = [...summary.warnings, ...(await applyPlugins(store, plugins))];
  // Else each question would compute the findings of the user's detectors for itself.
  await saveFindings(store);
  if (!frames) return { ...summary, warnings };
  const { checkFrames } = await import('../analysis/detectors/screens/check-frames.js');
  const unread = await checkFrames(store, (done, total) => options.onProgress?.({ phase: 'frames', done, total }));
  return { ...summary, warnings: [...warnings, ...unread] };
}
