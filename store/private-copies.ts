import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../model/errors.js';
import type { Layout } from './layout.js';
import { Snapshots } from './snapshots.js';

const PREFIX = 'trajscope-copy-';

/** A changed copy of one state of the database, which nobody writes to any more. */
export interface PrivateCopy {
  /** Of the store's own file, when it was copied. */
  stamp: string;
  layout: Layout;
  snapshots: Snapshots;
}

const folders = new Set<string>();

function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
    folders.delete(folder);
  } catch {
    // It is another user's, or Windows still has it open. A later process tries again.
  }
}

function removeAll(): void {
  for (const folder of folders) removeFolder(folder);
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** It is outside the store, which may be read-only. Those that killed processes left are cleared first. */
function makeFolder(): string {
  for (const name of readdirSync(tmpdir())) {
    const [, pid] = new RegExp(`^${PREFIX}(\\d+)-`).exec(name) ?? [];
    if (pid && hasEnded(Number(pid))) removeFolder(join(tmpdir(), name));
  }
  const folder = mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));
  folders.add(folder);
  process.off('exit', removeAll).on('exit', removeAll);
  return folder;
}

/** Where a question needs other findings than the database has, it reads a copy in its place, and so never writes. */
export class PrivateCopies {
  private copies: PrivateCopy[] = [];
  private users = 0;

  constructor(
    private readonly layout: Layout,
    private readonly snapshots: Snapshots,
  ) {}

  /** The one that stands for the state which a read would now see. */
  get current(): PrivateCopy | undefined {
    return this.copies.findLast(({ stamp }) => stamp === this.snapshots.stamp);
  }

  /** Copies what a read would now see, and lets `change` write to the database of that layout in place. */
  add(change: (layout: Layout) => Promise<void>): Promise<void> {
    return this.keep(() =>
      this.snapshots.hold(async () => {
        const work = makeFolder();
        const layout = { ...this.layout, work, database: join(work, 'trajscope.duckdb') };
        try {
          await (this.current?.snapshots ?? this.snapshots).copyTo(layout.database);
          await change(layout);
        } catch (error) {
          removeFolder(work);
          throw error;
        }
        this.copies.push({ stamp: this.snapshots.stamp, layout, snapshots: new Snapshots(layout) });
      }),
    );
  }

  /** No copy is removed while `work` runs. */
  async keep<Result>(work: () => Promise<Result>): Promise<Result> {
    this.users++;
    try {
      return await work();
    } finally {
      this.users--;
      this.removeAllBut(this.current);
    }
  }

  close(): void {
    this.removeAllBut(undefined);
  }

  private removeAllBut(kept: PrivateCopy | undefined): void {
    if (this.users > 0) return;
    for (const { snapshots, layout } of this.copies.filter((copy) => copy !== kept)) {
      snapshots.release();
      removeFolder(layout.work);
    }
    this.copies = kept ? [kept] : [];
  }
}
