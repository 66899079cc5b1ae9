import { readdirSync, type Stats } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { TrajscopeError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { Archive, Listing } from './archive.js';
import { isPackedFolder } from './archive-names.js';
import { decodeText } from './decode.js';
import { readFileRange } from './disk.js';
import { gunzip, isGzipName, withoutGzipEnding } from './gzip.js';
import { type Looks, statOrNull } from './looks.js';

export interface FileStat {
  size: number;
  /** Changes whenever the content may have. */
  stamp: string;
}

interface Mount {
  archive: Archive;
  stamp: string | undefined;
  depth: number;
}

const HEAD_BYTES = 65_536;

export function isArchiveName(name: string): boolean {
  return isPackedFolder(name) || /\.eval$/i.test(name);
}

/**
 * Read-only access to logs, in which a mounted archive is a folder: `/runs/a.zip/chrome/traj.jsonl`, and
 * `traj.jsonl.gz` is listed and read as `traj.jsonl`. Reads are synchronous, which is twice as fast for many small files.
 */
export class LogFiles {
  private readonly mounts = new Map<string, Mount>();
  /** Parts of one log are asked for many times in a row. */
  private lastUnpacked: { key: string; bytes: Buffer } | null = null;

  /** Set it to note all that is seen of the disk from then on. */
  looks: Looks | undefined;

  get hasArchives(): boolean {
    return this.mounts.size > 0;
  }

  /** Makes an archive's entries readable below its path. Returns the names of entries that were refused. */
  async mount(path: string): Promise<string[]> {
    const stamp = this.stat(path)?.stamp;
    const known = this.mounts.get(path);
    if (known && known.stamp === stamp) return known.archive.refused;
    const outer = this.locate(dirname(path));
    const depth = (outer?.depth ?? 0) + 1;
    if (depth > LIMITS.archiveDepth) {
      throw new TrajscopeError(`archives are nested more than ${LIMITS.archiveDepth} deep, which is the limit`);
    }
    const { Archive } = await import('./archive.js');
    const archive = await Archive.open(outer || this.storedPath(path) !== path ? this.bytes(path) : path);
    this.mounts.set(path, { archive, stamp, depth });
    return archive.refused;
  }

  /** Mounts every archive that `path` leads through. */
  async reach(path: string): Promise<void> {
    const parent = dirname(path);
    if (parent === path) return;
    await this.reach(parent);
    if (isArchiveName(parent) && this.stat(parent)) await this.mount(parent);
  }

  /** The file on disk that holds `path`: the path itself, or its outermost archive. */
  onDisk(path: string): string {
    const place = this.locate(dirname(path));
    return place ? this.onDisk(place.path) : this.storedPath(path);
  }

  isFolder(path: string): boolean {
    const place = this.locate(path);
    if (place) return place.archive.list(place.inner) !== null;
    return this.statOnDisk(path)?.isDirectory() ?? false;
  }

  /** `links` names the folders that are symbolic links, and `broken` the entries that are neither file nor folder. */
  list(path: string): Listing & { links: string[]; broken: string[] } {
    const listing = this.listStored(path);
    if (!listing.files.some(isGzipName)) return listing;
    const taken = new Set([...listing.files, ...listing.folders]);
    const files = listing.files.map((name) => (taken.has(withoutGzipEnding(name)) ? name : withoutGzipEnding(name)));
    return { ...listing, files };
  }

  private listStored(path: string): ReturnType<LogFiles['list']> {
    const place = this.locate(path);
    if (place) return { files: [], folders: [], ...place.archive.list(place.inner), links: [], broken: [] };
    const listing: ReturnType<LogFiles['list']> = { files: [], folders: [], links: [], broken: [] };
    for (const entry of this.looks?.list(path) ?? readdirSync(path, { withFileTypes: true })) {
      const target = entry.isSymbolicLink() ? this.statOnDisk(join(path, entry.name)) : entry;
      if (target?.isFile()) listing.files.push(entry.name);
      else if (target?.isDirectory()) listing.folders.push(entry.name);
      else listing.broken.push(entry.name);
      if (entry.isSymbolicLink() && target?.isDirectory()) listing.links.push(entry.name);
    }
    return listing;
  }

  /** Null when there is no such file. A gzipped one has its packed size. */
  stat(path: string): FileStat | null {
    return (
      this.statStored(path) ?? (isGzipName(`${path}.gz`) && !this.isFolder(path) ? this.statStored(`${path}.gz`) : null)
    );
  }

  private statStored(path: string): FileStat | null {
    const place = this.locateFile(path);
    if (place) return place.archive.stat(place.inner);
    const stats = this.statOnDisk(path);
    // The change time also catches a file that was replaced by a copy with its old modification time.
    return stats?.isFile() ? { size: stats.size, stamp: `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` } : null;
  }

  /** The whole file, or `length` bytes from `start`. Throws when it can't be read; `causeOf` says why. */
  bytes(path: string, start = 0, length = Number.POSITIVE_INFINITY): Buffer {
    if (isGzipName(path)) return this.unpack(path, start, length);
    try {
      return this.readStored(path, start, length);
    } catch (error) {
      const stored = this.storedPath(path);
      if (stored === path) throw error;
      return this.unpack(stored, start, length);
    }
  }

  private unpack(path: string, start: number, length: number): Buffer {
    // Packed text is never much longer than what it holds.
    if (start === 0 && length <= HEAD_BYTES)
      return gunzip(this.readStored(path, 0, length + 1024), true).subarray(0, length);
    const key = `${path} ${this.statStored(path)?.stamp}`;
    if (this.lastUnpacked?.key !== key) this.lastUnpacked = { key, bytes: gunzip(this.readStored(path), false) };
    return this.lastUnpacked.bytes.subarray(start, start + length);
  }

  private storedPath(path: string): string {
    return this.statStored(path) === null && this.stat(path) !== null ? `${path}.gz` : path;
  }

  private readStored(path: string, start = 0, length = Number.POSITIVE_INFINITY): Buffer {
    const place = this.locateFile(path);
    if (place) return place.archive.read(place.inner).subarray(start, start + length);
    return this.looks?.read(path, start, length) ?? readFileRange(path, start, length);
  }

  private statOnDisk(path: string): Stats | null {
    return this.looks ? this.looks.stat(path) : statOrNull(path);
  }

  text(path: string): string {
    return decodeText(this.bytes(path));
  }

  /** The start of a file, enough to recognise it by. Empty when the file can't be read. */
  head(path: string, length = 4096): string {
    try {
      return decodeText(this.bytes(path, 0, length));
    } catch {
      return '';
    }
  }

  private locateFile(path: string): { archive: Archive; inner: string } | null {
    const place = this.mounts.size === 0 ? null : this.locate(dirname(path));
    return place && { archive: place.archive, inner: innerPath(place.path, path) };
  }

  /** The innermost mounted archive at or above `path`. */
  private locate(path: string): (Mount & { path: string; inner: string }) | null {
    if (this.mounts.size === 0) return null;
    for (let at = path; ; at = dirname(at)) {
      const mount = this.mounts.get(at);
      if (mount) return { ...mount, path: at, inner: innerPath(at, path) };
      if (dirname(at) === at) return null;
    }
  }
}

function innerPath(archive: string, path: string): string {
  return path
    .slice(archive.length + 1)
    .split(sep)
    .join('/');
}
