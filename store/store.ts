import { existsSync } from 'node:fs';
import { MediaReader } from '../files/media.js';
import { TrajscopeError } from '../model/errors.js';
import type { Parameters, Queryable } from './database.js';
import { clearDraft, publishDraft } from './draft.js';
import { stampOf } from './held-file.js';
import { Ledgers } from './identity/ledgers.js';
import { type Layout, layoutOf } from './layout.js';
import { withLock } from './lock.js';
import { PrivateCopies } from './private-copies.js';
import { type Registry, readRegistry, writeRegistry } from './registry.js';
import { MIGRATIONS, versionOf } from './schema/migrations.js';
import { checkSettingsVersion } from './settings.js';
import { damaged, Snapshots } from './snapshots.js';
import { tooNew } from './text-file.js';
import { Transaction } from './transaction.js';
import { explainStoreError, isOutOfMemory } from './write-errors.js';

/** @internal What the one writer of a store may do. */
export interface Write {
  /** Change it in place: it is saved with the database. */
  registry: Registry;
  /** Likewise. */
  ledgers: Ledgers;
  /** The transaction, if it has begun. */
  readonly begun: Promise<Transaction> | undefined;
  /** Begins the transaction on the first call, so that a write that finds nothing to change costs nothing. */
  transaction(): Promise<Transaction>;
  /** Drops a transaction that proved to change nothing. */
  discard(): Promise<void>;
  /** Set it to be called once all has landed, while this is still the only writer. */
  onLanded?(): void;
}

/** A folder that holds ingested runs, their labels and settings. Get one from `openStore`. */
export class Store {
  readonly folder: string;
  /** @internal */
  readonly layout: Layout;
  /** @internal */
  readonly media = new MediaReader();
  /** @internal How many watches of this process write to it. */
  watches = 0;
  /** @internal */
  readonly copies: PrivateCopies;
  /** @internal True from its migration until its findings have been brought up to date too. */
  isFreshlyMigrated = false;
  private readonly snapshots: Snapshots;

  /** @internal */
  constructor(layout: Layout) {
    this.layout = layout;
    this.folder = layout.folder;
    this.snapshots = new Snapshots(layout);
    this.copies = new PrivateCopies(layout, this.snapshots);
  }

  /** Releases the database file. */
  close(): void {
    this.copies.close();
    this.snapshots.release();
  }

  /** @internal */
  get isEmpty(): boolean {
    return !existsSync(this.layout.database);
  }

  /** @internal Changes whenever anything in the store does, in any process. */
  stamp(): string {
    const { labels, settings, verdicts, themes, skills, skillVerdicts } = this.layout;
    return [this.databaseStamp, ...[labels, settings, verdicts, themes, skills, skillVerdicts].map(stampOf)].join('|');
  }

  /** @internal */
  get databaseStamp(): string {
    return this.snapshots.stamp;
  }

  /** @internal Hides all writes but its own from `work`, so that all its figures are of the same episodes. */
  withSnapshot<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.copies.keep(() => this.snapshots.hold(work));
  }

  /** @internal Within `withSnapshot`, moves on to the newest data. False if it was there already. */
  catchUp(): Promise<boolean> {
    return this.snapshots.catchUp();
  }

  /** @internal All queries of `work` see the same data, even if an ingest ends meanwhile. */
  read<Result>(work: (database: Queryable) => Promise<Result>): Promise<Result> {
    return this.copies.keep(() => (this.copies.current?.snapshots ?? this.snapshots).read(work));
  }

  /** @internal As `read`, but never of a private copy. */
  readSaved<Result>(work: (database: Queryable) => Promise<Result>): Promise<Result> {
    return this.snapshots.read(work);
  }

  /** @internal For a question that opens the database with settings of its own. */
  withFile<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
    return this.copies.keep(() => work((this.copies.current ?? this).layout.database));
  }

  /** @internal */
  query<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    return this.read((database) => database.query<Row>(sql, parameters));
  }

  /**
   * @internal Runs `work` as the store's only writer. All of its changes land, or none. Where DuckDB runs out of
   * memory, `work` is run once more, with more of it.
   */
  async write<Result>(work: (write: Write) => Promise<Result>, onWait?: () => void): Promise<Result> {
    const write = (): Promise<Result> =>
      this.writeAlone(work, false).catch((error: unknown) => {
        if (isOutOfMemory(error)) return this.writeAlone(work, true);
        throw error;
      });
    try {
      // A writer must start from the newest data, also within `withSnapshot`.
      return await this.snapshots.withoutSnapshot(() => withLock(this.layout.work, 'write', write, onWait));
    } catch (error) {
      throw explainStoreError(this.folder, error);
    }
  }

  /** @internal The schema's version. Throws when the database is damaged or too new. */
  async version(): Promise<number> {
    if (this.isEmpty) return MIGRATIONS.length;
    const version = await this.read(versionOf).catch((error: unknown) => {
      throw error instanceof TrajscopeError ? error : damaged(this.layout, error);
    });
    if (version > MIGRATIONS.length) throw tooNew(this.layout.database, version, MIGRATIONS.length);
    return version;
  }

  private async writeAlone<Result>(work: (write: Write) => Promise<Result>, isRoomy: boolean): Promise<Result> {
    await this.version();
    clearDraft(this.layout);
    const registry = readRegistry(this.layout);
    const registryBefore = JSON.stringify(registry);
    const ledgers = new Ledgers(this.layout, registry);
    const begun: { transaction?: Promise<Transaction> } = {};
    try {
      const write: Write = {
        registry,
        ledgers,
        get begun() {
          return begun.transaction;
        },
        transaction: () => {
          begun.transaction ??= Transaction.begin(this.layout, isRoomy);
          return begun.transaction;
        },
        discard: async () => {
          (await begun.transaction)?.close();
          begun.transaction = undefined;
        },
      };
      const result = await work(write);
      const transaction = await begun.transaction;
      await transaction?.seal();
      ledgers.save();
      // The registry goes first: a run that only it knows is harmless, but one that it lacks would lose its id.
      if (JSON.stringify(registry) !== registryBefore) writeRegistry(this.layout, registry);
      if (transaction) {
        this.snapshots.release();
        await publishDraft(this.layout);
        // A read while the rename was being retried has opened the old file again.
        this.snapshots.release();
      }
      write.onLanded?.();
      return result;
    } finally {
      (await begun.transaction?.catch(() => undefined))?.close();
      clearDraft(this.layout);
    }
  }
}

/** What the episodes are known by is written down at once, while the database still has them as they were labelled. */
async function migrateStore({ registry, ledgers, transaction: begin }: Write): Promise<void> {
  const transaction = await begin();
  for (const run of registry.runs) await ledgers.open(run, transaction);
  await ledgers.apply(transaction);
}

/**
 * Opens the store in `folder`, else in `TRAJSCOPE_STORE`, else in `./.trajscope`, and migrates it if an earlier release
 * wrote it. A new store is made by its first ingest.
 */
export async function openStore(folder?: string): Promise<Store> {
  const store = new Store(layoutOf(folder));
  try {
    readRegistry(store.layout);
    checkSettingsVersion(store.layout);
    store.isFreshlyMigrated = (await store.version()) < MIGRATIONS.length;
    if (store.isFreshlyMigrated) await store.write(migrateStore);
  } catch (error) {
    store.close();
    throw error;
  }
  return store;
}
