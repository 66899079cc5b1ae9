import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { checkEncoding } from '../files/decode.js';
import { withoutGzipEnding } from '../files/gzip.js';
import type { LogFiles } from '../files/log-files.js';
import { isInside } from '../files/media.js';
import { unique } from '../model/collections.js';
import { TrajscopeError } from '../model/errors.js';
import type { ReadOptions, Registry, ScoreFile } from '../store/registry.js';
import { CATALOGUE_FORMATS, TASK_FORMATS } from './catalogues/index.js';
import type { Format } from './format.js';
import { FORMATS } from './formats/index.js';
import { isFruitful, refuseFruitless } from './nothing-found.js';
import { upwardsFrom } from './paths.js';
import { Scan } from './scan.js';

type Inputs = Registry['inputs'];

export { NothingFoundError } from './nothing-found.js';

export interface Request extends ReadOptions {
  paths: readonly string[];
  tasks: readonly string[];
  scores?: string | null;
  /** Those of plug-ins, which see each folder first. */
  formats?: readonly Format[];
  /** Limits the walk to these paths, which have just changed. Catalogues are then left as they are. */
  focus?: readonly string[];
}

export interface Discovery {
  results: Scan[];
  catalogues: Scan[];
  /** True when no path was named, so that everything ingested before was looked at again. */
  isRefresh: boolean;
  /** The table that was named for these results' scores. Null when an earlier one is to go. */
  scores?: ScoreFile | null;
}

/** Scans what was named, or else all that the registry remembers, and remembers what proved to hold something. */
export async function discover(
  request: Request,
  registry: Registry,
  files: LogFiles,
  storeFolder: string,
): Promise<Discovery> {
  const isRefresh = request.paths.length === 0 && request.tasks.length === 0;
  if (isRefresh && registry.inputs.length === 0 && registry.catalogues.length === 0) {
    throw new TrajscopeError(`Nothing has been ingested into ${storeFolder} yet. Name a folder of results.`);
  }
  checkEncoding(request.encoding);
  const { score, scoreMax, map, encoding } = request;
  const scores =
    typeof request.scores === 'string'
      ? { path: canonical(request.scores), score, scoreMax, map, encoding }
      : request.scores;
  // A table's full mark of 100 must not shrink the scores that logs have of their own.
  const given = scores ? { map, encoding } : request;
  const scoreFiles = [scores, ...registry.runs.map((run) => run.scores)].flatMap((file) => file?.path ?? []);
  const walk = async (path: string, formats: readonly Format[], options?: ReadOptions): Promise<Scan> => {
    const scan = new Scan(files, path, options, canonical(storeFolder));
    scan.encoding = options?.encoding;
    scan.focus = request.focus;
    scan.claim(...scoreFiles.filter((file) => file !== path));
    if (await exists(files, path)) await scan.walk(formats);
    else if (isRefresh) scan.note('missing_input', path, 'it is no longer there; the store keeps what it had of it');
    else throw new TrajscopeError(`There is no file or folder ${path}.`);
    return scan;
  };

  const walkAll = async (named: readonly string[], inputs: Inputs, formats: readonly Format[]): Promise<Scan[]> => {
    const scans: Scan[] = [];
    for (const path of isRefresh ? inputs.map((input) => input.path) : unique(named.map(canonical))) {
      const earlier =
        inputs.find((input) => input.path === path) ?? inputs.findLast((input) => isInside(input.path, path));
      scans.push(await walk(path, formats, mergeOptions(given, earlier)));
    }
    return scans;
  };

  const results = await walkAll(request.paths, registry.inputs, [
    ...(request.formats ?? []),
    ...FORMATS,
    ...CATALOGUE_FORMATS,
  ]);
  if (request.focus) return { results, catalogues: [], isRefresh, scores };
  const catalogues = await walkAll(request.tasks, registry.catalogues, TASK_FORMATS);
  if (!isRefresh) {
    refuseFruitless(results, catalogues, registry.runs.length > 0);
    remember(registry.inputs, results.filter(isFruitful));
    remember(registry.catalogues, catalogues);
  }
  const starts = [...results.map((scan) => scan.path), ...request.paths.map((path) => resolve(path))];
  for (const path of usualPlacesAbove(starts, files)) {
    const covered = [...results, ...catalogues].some((scan) => isInside(scan.path, path));
    if (!covered && (await exists(files, path))) catalogues.push(await walk(path, CATALOGUE_FORMATS));
  }
  return { results, catalogues, isRefresh, scores };
}

function mergeOptions(given: ReadOptions, earlier: ReadOptions = {}): ReadOptions {
  const { score = earlier.score, scoreMax = earlier.scoreMax, map = earlier.map, encoding = earlier.encoding } = given;
  return { score, scoreMax, map, encoding };
}

/** With links resolved, so that one folder is one run however it is reached. The path may go on inside an archive. */
export function canonical(given: string): string {
  const path = resolve(given);
  const real = existsSync(path) ? realpathSync(path) : null;
  // In a Hugging Face cache, a file's name is only on its link.
  if (real !== null && !(basename(dirname(real)) === 'blobs' && statSync(real).isFile())) return asListed(real);
  return dirname(path) === path ? path : asListed(join(canonical(dirname(path)), basename(path)));
}

function asListed(path: string): string {
  return existsSync(withoutGzipEnding(path)) ? path : withoutGzipEnding(path);
}

export async function exists(files: LogFiles, path: string): Promise<boolean> {
  await files.reach(path).catch(() => undefined);
  return files.isFolder(path) || files.stat(path) !== null;
}

function usualPlacesAbove(paths: readonly string[], files: LogFiles): string[] {
  const places = CATALOGUE_FORMATS.flatMap((format) => format.usualPlaces);
  const folders = unique(paths.flatMap(upwardsFrom));
  const found = folders.flatMap((folder) => places.map((place) => join(folder, place)));
  // A place may be a link, and come to lead elsewhere.
  for (const path of found) files.looks?.stat(path);
  return unique(found.map(canonical));
}

function remember(inputs: Inputs, scans: readonly Scan[]): void {
  for (const { path, options } of scans) {
    const at = inputs.findIndex((earlier) => earlier.path === path);
    inputs.splice(at < 0 ? inputs.length : at, 1, { ...inputs[at], ...options, path });
  }
}
