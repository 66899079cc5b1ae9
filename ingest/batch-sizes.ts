import { isGzipName } from '../files/gzip.js';
import type { LogFiles } from '../files/log-files.js';
import { sum } from '../model/collections.js';
import { entryPath } from './paths.js';

const SOURCES_PER_BATCH = 64;
const BYTES_PER_BATCH = 2_000_000;
/** A run's logs are much alike, and a second look at each would cost as much as the walk. */
const SOURCES_WEIGHED = 8;
const USUAL_GZIP_RATIO = 8;
const FOLDERS_DEEP = 2;
const MEDIA = /\.(png|jpe?g|webp|gif|mp4|webm)$/i;

export interface Sized {
  /** A guess at the size of its logs, for sharing out the work. No bound on memory rests on it. */
  bytes: number;
}

/** One run's sources, in their order. */
export function cutIntoBatches<Source extends { path: string }>(
  sources: readonly Source[],
  files: LogFiles,
): (Sized & { sources: Source[] })[] {
  const stride = Math.ceil(sources.length / SOURCES_WEIGHED);
  const weights = sources.filter((_, at) => at % stride === 0).map(({ path }) => weigh(files, path, FOLDERS_DEEP));
  const usual = sum(weights) / weights.length;
  const most = Math.max(1, Math.min(SOURCES_PER_BATCH, Math.floor(BYTES_PER_BATCH / usual)));
  const batches: (Sized & { sources: Source[] })[] = [];
  for (let at = 0; at < sources.length; at += most) {
    const own = sources.slice(at, at + most);
    batches.push({ sources: own, bytes: own.length * usual });
  }
  return batches;
}

function weigh(files: LogFiles, path: string, depth: number): number {
  if (!files.isFolder(path))
    return (files.stat(path)?.size ?? 0) * (isGzipName(files.onDisk(path)) ? USUAL_GZIP_RATIO : 1);
  try {
    const listing = files.list(path);
    const names = [...listing.files.filter((name) => !MEDIA.test(name)), ...(depth > 0 ? listing.folders : [])];
    return sum(names.map((name) => weigh(files, entryPath(path, name), depth - 1)));
  } catch {
    // Its reader will say why.
    return 0;
  }
}
