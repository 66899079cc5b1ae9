import { SingleBar } from 'cli-progress';
import { type IngestOptions, ingest } from '../../api/ingest.js';
import { watch } from '../../api/watch.js';
import { NothingFoundError } from '../../ingest/discover.js';
import type { Progress } from '../../ingest/ingest.js';
import type { IngestSummary } from '../../ingest/summary.js';
import { describeNotice, type Notice } from '../../model/notice.js';
import { count } from '../../model/text.js';
import type { Table } from '../../reports/tables/table.js';
import type { Store } from '../../store/store.js';
import { inform } from '../print.js';
import { BAR_STYLE } from '../progress.js';

const MOST_WARNINGS_SHOWN = 25;
const AUDIT = '`trajscope audit`';
const PHASE_TITLES = { reading: 'Reading logs', frames: 'Checking frames' };

/** Ingests with a progress bar where there is a terminal, then prints the warnings. */
export async function ingestAloud(
  store: Store,
  paths: readonly string[],
  options: IngestOptions,
): Promise<IngestSummary> {
  const bar = new SingleBar({
    format: '{title} {bar} {value}/{total}, {eta_formatted} left',
    ...BAR_STYLE,
  });
  let shown: Progress['phase'] | null = null;
  const onProgress = ({ phase, done, total }: Progress): void => {
    if (phase === 'waiting') inform('Waiting for another trajscope to finish writing to this store…');
    else if (phase === shown) bar.update(done);
    else {
      bar.stop();
      bar.start(total, done, { title: PHASE_TITLES[phase] });
    }
    shown = phase;
  };
  const summary = await ingest(store, paths, { ...options, onProgress }).finally(() => bar.stop());
  printWarnings(summary.warnings);
  return summary;
}

/** The first ingest of a watch: the harness may not have written anything yet. Null in that case. */
export async function ingestIfAny(
  store: Store,
  paths: readonly string[],
  options: IngestOptions,
): Promise<IngestSummary | null> {
  try {
    return await ingestAloud(store, paths, options);
  } catch (error) {
    if (!(error instanceof NothingFoundError)) throw error;
    inform('There are no results yet.');
    return null;
  }
}

/** Keeps the store up to date until `signal` aborts, with a line for each change. */
export async function watchAloud(
  store: Store,
  paths: readonly string[],
  options: IngestOptions,
  signal: AbortSignal,
): Promise<void> {
  inform('Watching for new episodes. Press Ctrl+C to stop.');
  const warned = new Set<string>();
  await watch(store, paths, {
    ...options,
    signal,
    onIngest: ({ rows, warnings, changed }) => {
      for (const { run, episodes, unscored, added, updated, removed } of rows) {
        if (added + updated + removed > 0) inform(`${run}: ${count(episodes, 'episode')}, ${unscored} unscored`);
      }
      if (changed) printWarnings(warnings.filter((warning) => !warned.has(describeNotice(warning))));
      for (const warning of warnings) warned.add(describeNotice(warning));
    },
    onError: (error) => inform(`Warning: ${error.message}`),
  });
}

/** `list` is what has all of them. */
export function printWarnings(warnings: readonly Notice[], list = AUDIT): void {
  for (const warning of warnings.slice(0, MOST_WARNINGS_SHOWN)) inform(`Warning: ${describeNotice(warning)}`);
  const rest = warnings.length - MOST_WARNINGS_SHOWN;
  if (rest > 0) inform(`… and ${count(rest, 'more warning')}. ${list} lists them all.`);
}

export function ingestTable(
  { rows, catalogues, notes, warnings, skipped, changed }: IngestSummary,
  list = AUDIT,
): Table {
  const troubles = [
    warnings.length > 0 && count(warnings.length, 'warning'),
    skipped > 0 && `${count(skipped, 'file')} skipped`,
  ];
  return {
    title: `${count(rows.length, 'run')}${changed ? '' : ', nothing new'}`,
    columns: ['run', 'benchmark', 'format', 'episodes', 'unscored', 'new', 'changed', 'removed'].map((label) => ({
      label,
    })),
    rows: rows.map((row) => [
      row.run,
      row.benchmark ?? 'unknown',
      row.format,
      row.episodes,
      row.unscored,
      row.added,
      row.updated,
      row.removed,
    ]),
    notes: [
      ...notes,
      ...catalogues.map(
        ({ benchmark, tasks, with_reference_steps }) =>
          `Catalogue of ${benchmark ?? 'your tables'}: ${count(tasks, 'task')}${with_reference_steps ? `, reference steps for ${with_reference_steps}` : ''}.`,
      ),
      ...(troubles.some(Boolean) ? [`${troubles.filter(Boolean).join(' and ')}; see ${list}.`] : []),
    ],
  };
}
