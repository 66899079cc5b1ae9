import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { isPackedFolder } from '../files/archive-names.js';
import { causeOf } from '../files/disk.js';
import type { LogFiles } from '../files/log-files.js';
import { isInside, isLfsPointer, LFS_POINTER } from '../files/media.js';
import { sortedNaturally } from '../model/collections.js';
import { UsageError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { count } from '../model/text.js';
import type { ReadOptions } from '../store/registry.js';
import type { Finder, Folder } from './folder.js';
import { entryPath, isWithin } from './paths.js';
import { Reading } from './reading.js';
import type { RunDraft } from './run-draft.js';
import type { CatalogueEntry, Source } from './source.js';

const CLUTTER =
  /^(\._.*|\.DS_Store|Thumbs\.db|desktop\.ini|__MACOSX|__pycache__|node_modules|\.(git|venv|trajscope|ipynb_checkpoints).*)$/;
const MOST_SKIPPED_LISTED = 50;
/** A few milliseconds' worth, after which a viewer in the same process gets its turn. */
const FOLDERS_PER_TURN = 100;

/** One walk over a path that the user named. Its own notices are about what belongs to no source. */
export class Scan extends Reading {
  readonly sources: Source[] = [];
  /** By the file that holds them. */
  readonly catalogues = new Map<string, CatalogueEntry[]>();
  /** Folders that could not be listed. What the store has of them is kept. */
  readonly unlisted: string[] = [];
  /** Folders outside `path` that a finder went through whole, such as the run of a named results file. */
  readonly lookedIn: string[] = [];
  /** Files that no format claimed. */
  readonly skipped: string[] = [];
  /** Where it is set, the walk goes only the way to these paths, and gives only their sources and notices. */
  focus?: readonly string[];
  private entered = 0;
  private readonly runNotices = new Map<object, RunDraft>();
  private readonly listings = new Map<string, Folder & { links: string[]; broken: string[]; cause?: string }>();
  private readonly claimed = new Set<string>();
  private readonly foldersWithClaims = new Set<string>();
  private readonly causes = new Map<string, string>();
  private readonly followed: string[] = [];

  constructor(
    files: LogFiles,
    /** The absolute path that was named: a folder, an archive or a file. */
    readonly path: string,
    readonly options: ReadOptions = {},
    /** A folder to keep out of: the store's own. */
    private readonly excluded: string | null = null,
  ) {
    super(files);
  }

  /** Whether this scan would have found `path`, were it there. */
  covers(path: string): boolean {
    if (this.focus) return this.focus.some((changed) => isWithin(changed, path));
    return isInside(this.path, path) || this.lookedIn.some((folder) => isInside(folder, path));
  }

  /** Any folder's whole listing, also above the scanned path. Empty when it can't be listed. */
  folder(path: string): Folder {
    return this.listing(path);
  }

  /** Marks a file, or a folder with all below it, as accounted for, so that no other format sees it. */
  claim(...paths: string[]): void {
    for (const path of paths) {
      this.claimed.add(path);
      this.foldersWithClaims.add(dirname(path));
    }
  }

  isClaimed(path: string): boolean {
    return this.claimed.has(path);
  }

  /** Gives the cause to report should no format claim the file. */
  skipBecause(path: string, cause: string): void {
    this.causes.set(path, cause);
  }

  /** A stamp for a source that is read from these files. */
  stampOf(paths: readonly string[]): string {
    return paths.map((path) => this.files.stat(path)?.stamp ?? '').join(' ');
  }

  /** A stamp for which files there are, where a source only names them. */
  stampOfNames(names: readonly string[]): string {
    return `${names.length}:${crc32(names.join('/'))}`;
  }

  /** Files the notices that `report` makes under a run. */
  forRun(run: RunDraft, report: () => void): void {
    const from = this.notices.length;
    report();
    for (const notice of this.notices.slice(from)) this.runNotices.set(notice, run);
  }

  runOf(notice: object): RunDraft | undefined {
    return this.runNotices.get(notice);
  }

  /** An episode's folder that the harness made but never used. */
  neverStarted(run: RunDraft, path: string, task_id = basename(path)): void {
    this.claim(path);
    this.forRun(run, () => this.note('never_started', path, 'the task was never started', { task_id }));
  }

  async walk(formats: readonly { version?: number; finder(scan: Scan): Finder }[]): Promise<void> {
    const finders = formats.map((format) => this.withVersion(format.finder(this), format.version));
    const unclaimed: Folder[] = [];
    const parent = dirname(this.path);
    if (isPackedFolder(this.path) && this.files.stat(this.path) && !(await this.mount(this.path))) return;
    const top =
      this.files.stat(this.path) === null || isPackedFolder(this.path)
        ? this.enter(this.path, 0)
        : { path: parent, name: basename(parent), files: [basename(this.path)], folders: [] };
    if (top) await this.visit(top, finders, unclaimed, 0);
    for (const finder of finders) await this.guarded(this.path, () => finder.finish?.());
    for (const folder of unclaimed) this.reportSkipped(this.withoutClaimed(folder));
    if (!this.focus) return;
    // What the finders made of the rest is not to be trusted, as they saw only a part of it.
    for (const source of this.sources.splice(0)) if (this.isInFocus(source.path)) this.sources.push(source);
    for (const notice of this.notices.splice(0)) if (this.covers(notice.file)) this.notices.push(notice);
    this.catalogues.clear();
  }

  private isInFocus(path: string): boolean {
    return this.focus?.some((changed) => isWithin(changed, path) || isWithin(path, changed)) ?? true;
  }

  /** Puts a format's version into the stamps of the sources that it finds. */
  private withVersion(finder: Finder, version = 1): Finder {
    const stamping = (work: () => void | Promise<void>): void | Promise<void> => {
      const from = this.sources.length;
      const stamp = (): void => {
        for (const source of this.sources.slice(from)) source.stamp = `v${version} ${source.stamp}`;
      };
      const pending = work();
      return pending ? pending.then(stamp) : stamp();
    };
    return { visit: (folder) => stamping(() => finder.visit(folder)), finish: () => stamping(() => finder.finish?.()) };
  }

  private async visit(whole: Folder, finders: readonly Finder[], visited: Folder[], depth: number): Promise<void> {
    let folder = this.withoutClaimed(whole);
    for (const finder of finders) {
      const claims = this.claimed.size;
      const pending = this.guarded(folder.path, () => finder.visit(folder));
      // Most finders answer at once, and there are many folders to wait for.
      if (pending) await pending;
      if (this.claimed.has(folder.path)) return;
      if (this.claimed.size !== claims) folder = this.withoutClaimed(folder);
    }
    visited.push(folder);
    const archives = folder.files.filter(isPackedFolder);
    for (const name of [...folder.folders, ...archives]) {
      const path = entryPath(folder.path, name);
      if (this.claimed.has(path) || path === this.excluded || !this.isInFocus(path)) continue;
      if (++this.entered % FOLDERS_PER_TURN === 0) await nextTurn();
      const reachable = archives.includes(name) ? await this.mount(path) : this.mayFollow(folder.path, name);
      const child = reachable && this.enter(path, depth + 1);
      if (child) await this.visit(child, finders, visited, depth + 1);
      if (archives.includes(name)) this.claim(path);
    }
  }

  /** Makes an archive readable as a folder. False, with a warning, when it can't be. */
  async mount(path: string): Promise<boolean> {
    try {
      for (const name of await this.files.mount(path)) {
        this.warn('unsafe_path', path, `the entry ${name} was not read: its name leads out of the archive`);
      }
      return true;
    } catch (error) {
      this.unlisted.push(path);
      if (isLfsPointer(this.files.head(path, 64))) this.warn('lfs_pointer', path, LFS_POINTER);
      else this.warn('unreadable_file', path, `not read: ${causeOf(error)}`);
      return false;
    }
  }

  private enter(path: string, depth: number): Folder | null {
    const listing = this.listing(path);
    const cause = depth > LIMITS.folderDepth ? `it is over ${LIMITS.folderDepth} folders deep` : listing.cause;
    for (const name of listing.broken) {
      this.warn('unreadable_file', entryPath(path, name), 'not read: it is a broken link, or not a regular file');
    }
    if (cause === undefined) return listing;
    this.warn('unreadable_folder', path, `folder not read: ${cause}`);
    this.unlisted.push(path);
    return null;
  }

  /** A link is followed only to a place that this scan reaches in no other way, which also ends cycles. */
  private mayFollow(folder: string, name: string): boolean {
    if (!this.listing(folder).links.includes(name)) return true;
    const target = realpathSync(entryPath(folder, name));
    const seen = [this.path, ...this.followed].some((other) => isInside(other, target) || isInside(target, other));
    if (seen) this.note('skipped', entryPath(folder, name), `link not followed, as it leads back to ${target}`);
    else this.followed.push(target);
    return !seen;
  }

  private listing(path: string): Folder & { links: string[]; broken: string[]; cause?: string } {
    let listing = this.listings.get(path);
    if (listing) return listing;
    const tidy = (names: string[]): string[] => sortedNaturally(names.filter((entry) => !CLUTTER.test(entry)));
    const name = basename(path);
    try {
      const { files, folders, links, broken } = this.files.list(path);
      listing = { path, name, files: tidy(files), folders: tidy(folders), links, broken: tidy(broken) };
    } catch (error) {
      listing = { path, name, files: [], folders: [], links: [], broken: [], cause: causeOf(error) };
    }
    this.listings.set(path, listing);
    return listing;
  }

  private withoutClaimed(whole: Folder): Folder {
    const { path, name, files, folders } = whole;
    if (!this.foldersWithClaims.has(path)) return whole;
    const free = (entry: string): boolean => !this.claimed.has(entryPath(path, entry));
    return { path, name, files: files.filter(free), folders: folders.filter(free) };
  }

  /** A format that stumbles over one folder must not end the scan. */
  private guarded(path: string, work: () => void | Promise<void>): void | Promise<void> {
    const report = (error: unknown): void => {
      if (error instanceof UsageError) throw error;
      this.warn('unreadable_folder', path, `not read: ${causeOf(error)}`);
      this.unlisted.push(path);
    };
    try {
      const result = work();
      if (result instanceof Promise) return result.catch(report);
    } catch (error) {
      report(error);
    }
  }

  private reportSkipped({ path, files }: Folder): void {
    if (this.claimed.has(path)) return;
    for (const [index, name] of files.entries()) {
      const file = entryPath(path, name);
      this.skipped.push(file);
      if (index >= MOST_SKIPPED_LISTED) continue;
      const isPointer = /\.(jsonl?|eval)$/i.test(name) && isLfsPointer(this.files.head(file, 64));
      if (isPointer) this.warn('lfs_pointer', file, LFS_POINTER);
      else
        this.note(
          'skipped',
          file,
          `skipped: ${this.causes.get(file) ?? usualCause(name, this.files.stat(file)?.size)}`,
        );
    }
    const rest = files.length - MOST_SKIPPED_LISTED;
    if (rest > 0) this.note('skipped', path, `${count(rest, 'more file')} skipped, in no format that trajscope reads`);
  }
}

function usualCause(name: string, size: number | undefined): string {
  if (size === 0) return 'it is empty';
  return /\.(csv|tsv)$/i.test(name)
    ? 'a table is read only when it is named, or lies directly in a named folder without other results'
    : 'it is in no format that trajscope reads';
}
