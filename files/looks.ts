import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32, gunzipSync, gzipSync } from 'node:zlib';
import { readFileRange } from './disk.js';

/** A few milliseconds' worth, after which a viewer in the same process gets its turn. */
const LOOKS_PER_TURN = 500;
/** Kept as lines, those of 100,000 episodes would take 60 MB. */
const LOOKS_PER_PART = 5000;
const numbers = new Float64Array(4);

export function statOrNull(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** A folder's times are left out: some file systems don't keep them, so it is listed instead. */
function hashStats(stats: Stats | null): number {
  if (stats === null) return 0;
  numbers.set(stats.isFile() ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs] : [stats.ino, stats.mode, 0, 0]);
  return crc32(numbers);
}

function hashEntries(entries: readonly Dirent[]): number {
  let text = '';
  for (const entry of entries) text += `${entry.isFile() ? 'f' : entry.isDirectory() ? 'd' : 'o'}${entry.name}/`;
  return crc32(text);
}

function hashListing(path: string): number {
  try {
    return hashEntries(readdirSync(path, { withFileTypes: true }));
  } catch {
    return -1;
  }
}

const packLines = (lines: readonly string[]): Buffer => gzipSync(`${lines.join('\0')}\0`, { level: 1 });

export function unpackLines(bytes: Buffer): string[] {
  return gunzipSync(bytes).toString().split('\0').slice(0, -1);
}

/** What some work saw of the disk. While the disk would answer the same, the work would come out the same. */
export class Looks {
  /** Each is L for a listing or S for a file's size and times, the hash of the answer, a space and the path. */
  private readonly lines: string[] = [];
  private readonly parts: Buffer[] = [];

  stat(path: string): Stats | null {
    const stats = statOrNull(path);
    this.add(`S${hashStats(stats)} ${path}`);
    return stats;
  }

  list(path: string): Dirent[] {
    let entries: Dirent[] | undefined;
    try {
      entries = readdirSync(path, { withFileTypes: true });
      return entries;
    } finally {
      this.add(`L${entries ? hashEntries(entries) : -1} ${path}`);
    }
  }

  read(path: string, start: number, length: number): Buffer {
    const stats = this.stat(path);
    try {
      return readFileRange(path, start, length);
    } catch (error) {
      // It may work next time, so this is an answer that never comes again.
      if (stats?.isFile()) this.add(`S-1 ${path}`);
      throw error;
    }
  }

  /** All of them, as gzip's parts, and then these texts. A file that is cut short lacks those, or fails a checksum. */
  pack(texts: readonly string[]): Buffer {
    return Buffer.concat([...this.parts, packLines([...this.lines, ...texts])]);
  }

  private add(line: string): void {
    if (line === this.lines.at(-1)) return;
    if (this.lines.push(line) === LOOKS_PER_PART) this.parts.push(packLines(this.lines.splice(0)));
  }
}

export async function looksTheSame(lines: readonly string[]): Promise<boolean> {
  for (const [at, line] of lines.entries()) {
    if (at % LOOKS_PER_TURN === 0) await nextTurn();
    const space = line.indexOf(' ');
    const path = line.slice(space + 1);
    const hash = line.startsWith('L') ? hashListing(path) : hashStats(statOrNull(path));
    if (hash !== Number(line.slice(1, space))) return false;
  }
  return true;
}
