import { AsyncLocalStorage } from 'node:async_hooks';
import { closeSync, openSync } from 'node:fs';
import { messageOf, TrajscopeError } from '../model/errors.js';
import type { Parameters, Queryable } from './database.js';
import { copyChangedBlocks } from './database-blocks.js';
import { HeldFile, stampOf } from './held-file.js';
import type { Layout } from './layout.js';

const IDLE_MS = 2000;

interface Snapshot {
  stamp: string;
  opened: ReturnType<typeof HeldFile.open>;
  users: number;
}

/** What one question, with all that it awaits, reads from. */
interface Hold {
  /** Null while the store is empty, and during the question's own write. */
  snapshot: Snapshot | null;
  /** A timer or a server that the question started keeps its context. */
  isOver: boolean;
}

const holds = new AsyncLocalStorage<ReadonlyMap<Snapshots, Hold>>();

export function damaged(layout: Layout, error: unknown): TrajscopeError {
  const [cause] = messageOf(error).split('\n');
  if (/set lock/.test(cause ?? '')) {
    return new TrajscopeError(`Another program has ${layout.database} open for writing. Open it read-only there.`);
  }
  return new TrajscopeError(
    `The database ${layout.database} is damaged (${cause}).\n` +
      'Delete that one file and run `trajscope ingest` to rebuild it. Labels, settings and run names are kept.',
  );
}

/** Lends out the database read-only, and opens it again once a write has replaced the file. */
export class Snapshots {
  private current: Snapshot | null = null;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly layout: Layout) {}

  /** Of the file that a read would now see. */
  get stamp(): string {
    return this.ownHold?.snapshot?.stamp ?? stampOf(this.layout.database);
  }

  /** The reads of `work` stay with the file as it is now. Work that runs beside it is not held back. */
  async hold<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.ownHold) return work();
    const hold: Hold = { snapshot: null, isOver: false };
    try {
      await this.pin(hold);
      return await holds.run(new Map(holds.getStore()).set(this, hold), work);
    } finally {
      hold.isOver = true;
      this.unpin(hold);
    }
  }

  /** Moves the caller's hold on to the newest file. False if it was there already. */
  async catchUp(): Promise<boolean> {
    const hold = this.ownHold;
    if (!hold || this.stamp === stampOf(this.layout.database)) return false;
    this.unpin(hold);
    await this.pin(hold);
    return true;
  }

  /** Within a hold, `work` reads the newest file, and the hold goes on with the one that `work` leaves. */
  async withoutSnapshot<Result>(work: () => Promise<Result>): Promise<Result> {
    const hold = this.ownHold;
    if (!hold) return work();
    this.unpin(hold);
    try {
      return await holds.run(new Map(), work);
    } finally {
      await this.pin(hold);
    }
  }

  /** All queries of `work` see the same data. */
  async read<Result>(work: (database: Queryable) => Promise<Result>): Promise<Result> {
    const snapshot = this.ownHold?.snapshot ?? this.latest();
    snapshot.users++;
    try {
      const { file, database } = await snapshot.opened;
      return await work({
        query: <Row>(sql: string, parameters?: Parameters) =>
          database.queryApart<Row>(sql, parameters).finally(() => file.checkUnchanged()),
      });
    } catch (error) {
      throw /^(IO|Serialization) Error/.test(messageOf(error)) ? damaged(this.layout, error) : error;
    } finally {
      this.giveBack(snapshot);
    }
  }

  /** Writes the file that a read would now see to a new one at `path`. */
  async copyTo(path: string): Promise<void> {
    const snapshot = this.ownHold?.snapshot ?? this.latest();
    const copy = openSync(path, 'wx+', 0o600);
    snapshot.users++;
    try {
      const { file } = await snapshot.opened;
      copyChangedBlocks(file.descriptor, copy);
      file.checkUnchanged();
    } finally {
      this.giveBack(snapshot);
      closeSync(copy);
    }
  }

  /** Lets go of the file once its readers are done. A later read opens it again. */
  release(): void {
    clearTimeout(this.idleTimer);
    if (this.current) closeIfUnused(this.current);
    this.current = null;
  }

  private get ownHold(): Hold | null {
    const hold = holds.getStore()?.get(this);
    return hold && !hold.isOver ? hold : null;
  }

  private async pin(hold: Hold): Promise<void> {
    while (!hold.isOver && stampOf(this.layout.database) !== '') {
      const snapshot = this.latest();
      snapshot.users++;
      this.unpin(hold);
      hold.snapshot = snapshot;
      // A file that can't be opened is for the first read to report.
      await snapshot.opened.catch(() => undefined);
      // One that was replaced while it was being opened may hold newer data than its stamp says.
      if (snapshot.stamp === stampOf(this.layout.database)) return;
    }
  }

  private unpin(hold: Hold): void {
    if (hold.snapshot) this.giveBack(hold.snapshot);
    hold.snapshot = null;
  }

  private giveBack(snapshot: Snapshot): void {
    snapshot.users--;
    if (snapshot !== this.current) closeIfUnused(snapshot);
    clearTimeout(this.idleTimer);
    this.idleTimer = setTimeout(() => this.release(), IDLE_MS).unref();
  }

  private latest(): Snapshot {
    const stamp = stampOf(this.layout.database);
    if (stamp === '') {
      throw new TrajscopeError(`Nothing has been ingested into ${this.layout.folder}. Run \`trajscope ingest PATH\`.`);
    }
    if (this.current?.stamp === stamp) return this.current;
    this.release();
    const opened = HeldFile.open(this.layout.database, { temp_directory: '' }).catch((error: unknown) => {
      if (this.current?.opened === opened) this.current = null;
      throw damaged(this.layout, error);
    });
    this.current = { stamp, opened, users: 0 };
    return this.current;
  }
}

function closeIfUnused(snapshot: Snapshot): void {
  if (snapshot.users > 0) return;
  snapshot.opened.then(
    ({ file, database }) => file.release(database),
    () => undefined,
  );
}
