import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LogFiles } from './log-files.js';

/** Well below the 8,192 that Linux may allow a user in all. */
const MOST_FOLDERS = 1000;
/** A new folder is followed down to an app's, a task's and an attempt's. */
const LEVELS_BELOW_NEW = 2;
/** One that has more was not made but moved here, and is finished. */
const MOST_BELOW_NEW = 10;
/** An episode's files come within moments of each other. */
const SETTLE_MS = 20;

/** Collects the paths that the system reports as changed. It may report none, as across a network. */
export class FolderEvents {
  private readonly lasting = new Map<string, FSWatcher>();
  /** Folders that were made while it listened, oldest first. These are the episodes that are being written. */
  private readonly recent = new Map<string, FSWatcher>();
  private readonly changed = new Set<string>();
  private wake = new AbortController();

  constructor(private readonly ignored: string) {}

  /** Listens to these folders in place of the earlier ones, or to as many of the first as it can. */
  listenTo(folders: readonly string[]): void {
    const earlier = [...this.lasting.values()];
    this.lasting.clear();
    for (const folder of folders.slice(0, MOST_FOLDERS)) this.listen(folder, this.lasting);
    for (const watcher of earlier) watcher.close();
  }

  /** What has changed since the last call. It waits for a change, but not past the time `until`. */
  async take(until: number, signal: AbortSignal): Promise<string[]> {
    this.wake = new AbortController();
    const stop = (): void => this.wake.abort();
    signal.addEventListener('abort', stop);
    if (this.changed.size === 0 && !signal.aborted) {
      await sleep(Math.max(0, until - Date.now()), undefined, { signal: this.wake.signal }).catch(() => undefined);
    }
    signal.removeEventListener('abort', stop);
    if (this.changed.size > 0) await sleep(SETTLE_MS);
    const paths = [...this.changed];
    this.changed.clear();
    return paths;
  }

  close(): void {
    for (const watcher of [...this.lasting.values(), ...this.recent.values()]) watcher.close();
  }

  private listen(folder: string, watchers: Map<string, FSWatcher>): void {
    watchers.get(folder)?.close();
    watchers.delete(folder);
    try {
      const watcher = watch(folder, (kind, name) => name && this.report(join(folder, name), kind === 'rename'));
      watchers.set(
        folder,
        watcher.on('error', () => watcher.close()),
      );
    } catch {
      // It is gone, lies in an archive, or the system has no watches left.
    }
  }

  private report(path: string, mayBeNew: boolean): void {
    if (path === this.ignored) return;
    if (mayBeNew) this.follow(path, LEVELS_BELOW_NEW);
    this.changed.add(path);
    this.wake.abort();
  }

  private follow(path: string, levels: number): void {
    let below: string[];
    try {
      below = new LogFiles().list(path).folders;
    } catch {
      return;
    }
    this.listen(path, this.recent);
    const [oldest] = this.recent;
    if (oldest && this.recent.size > MOST_FOLDERS) {
      oldest[1].close();
      this.recent.delete(oldest[0]);
    }
    for (const name of levels > 0 ? below.slice(-MOST_BELOW_NEW) : []) this.follow(join(path, name), levels - 1);
  }
}
