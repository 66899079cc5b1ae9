import { saveFindings } from '../analysis/detectors/refresh.js';
import { importLabels as importAny } from '../analysis/labels/import.js';
import { findStrayOption } from '../analysis/options.js';
import { sql as sqlAny } from '../analysis/sql.js';
import { UsageError } from '../model/errors.js';
import { listOf } from '../model/text.js';
import { renderFigure as renderAny } from '../reports/render/render.js';
import { removeRun as removeAny, updateRun as updateAny } from '../store/runs.js';
import { serve as serveAny } from '../viewer/server/serve.js';
import { type IngestOptions, ingest as ingestAny } from './ingest.js';
import { watch as watchAny } from './watch.js';

/** The functions that are not analyses also refuse an option that they don't take. The compiler keeps the lists whole. */
function refuseStrays<Options extends object>(
  owner: string,
  given: Options | undefined,
  taken: Record<keyof Options, true>,
): void {
  const stray = findStrayOption(taken, given ?? {});
  if (stray) throw new UsageError(`${owner} has no option "${stray}". It takes ${listOf(Object.keys(taken))}.`);
}

const INGEST: Record<keyof IngestOptions, true> = {
  tasks: true,
  name: true,
  benchmark: true,
  score: true,
  scoreMax: true,
  map: true,
  encoding: true,
  scores: true,
  shard: true,
  threads: true,
  frames: true,
  plugins: true,
  onProgress: true,
};

// `typeof` keeps each function's documentation in editors.
export const ingest: typeof ingestAny = async (store, paths, options) => {
  refuseStrays('ingest', options, INGEST);
  return ingestAny(store, paths, options);
};

export const watch: typeof watchAny = async (store, paths, options) => {
  refuseStrays('watch', options, { ...INGEST, signal: true, onIngest: true, onError: true });
  return watchAny(store, paths, options);
};

export const sql: typeof sqlAny = async (store, query, options) => {
  refuseStrays('sql', options, { maxRows: true, timeoutSeconds: true });
  return sqlAny(store, query, options);
};

export const serve: typeof serveAny = async (store, options) => {
  refuseStrays('serve', options, { port: true, host: true, token: true });
  return serveAny(store, options);
};

export const updateRun: typeof updateAny = async (store, run, change) => {
  refuseStrays('updateRun', change, { name: true, color: true, hidden: true, displayName: true });
  const name = await updateAny(store, run, change);
  if (change.name !== undefined) await saveFindings(store);
  return name;
};

export const removeRun: typeof removeAny = async (store, run) => {
  const name = await removeAny(store, run);
  await saveFindings(store);
  return name;
};

export const importLabels: typeof importAny = async (store, file, options) => {
  refuseStrays('importLabels', options, { run: true, labeller: true, encoding: true, onWarning: true });
  return importAny(store, file, options);
};

export const renderFigure: typeof renderAny = async (figure, format, options) => {
  refuseStrays('renderFigure', options, { font: true, liveText: true });
  return renderAny(figure, format, options);
};
