import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Database, type Parameters, type Queryable } from './database.js';
import { makeDraft } from './draft.js';
import type { Layout } from './layout.js';
import { renewExplained } from './schema/failure-columns.js';
import { migrate, versionOf } from './schema/migrations.js';
import { TableWriter } from './table-writer.js';
import { flushToDisk } from './text-file.js';

const WRITE_OPTIONS = {
  storage_compatibility_version: 'v1.0.0',
  threads: String(Math.min(4, availableParallelism())),
  // Rows are compressed while the threads read on, and not all at the end.
  write_buffer_row_group_count: '1',
};
/** DuckDB keeps all that it has written until it meets this limit. Each thread needs a share of it. */
const LEAN = { memory_limit: '320MB' };
/** For texts too long for that limit. A vacuum would join the row groups that `makeRoomForTexts` kept apart. */
const ROOMY = { max_vacuum_tasks: '0' };
const APPENDING_LIMIT = '192MB';
/** Of 2,048 rows: what is safe within the limit for appending, and within the usual one. */
const [LIGHT_BYTES, HEAVY_BYTES] = [16_000_000, 100_000_000];

/**
 * Changes a copy of the database, which then replaces the original in one rename. DuckDB allows no writer beside
 * readers, and this way a killed or failed write leaves the old data whole.
 */
export class Transaction implements Queryable {
  private readonly writers = new Map<string, TableWriter>();
  private closed = false;
  private isAppending = false;
  private firstRechecked = Number.POSITIVE_INFINITY;

  private constructor(
    readonly layout: Layout,
    private readonly file: string,
    private readonly database: Database,
    private readonly isRoomy: boolean,
  ) {}

  static async begin(layout: Layout, isRoomy: boolean): Promise<Transaction> {
    return Transaction.open(layout, await makeDraft(layout), isRoomy);
  }

  /** Changes the database itself, which must be a private copy that nobody is reading. */
  static async inPlace(layout: Layout, work: (transaction: Transaction) => Promise<void>): Promise<void> {
    const transaction = await Transaction.open(layout, layout.database, false);
    try {
      await work(transaction);
      await transaction.commit();
    } finally {
      transaction.close();
    }
  }

  private static async open(layout: Layout, file: string, isRoomy: boolean): Promise<Transaction> {
    const exists = existsSync(file);
    const database = await Database.open(file, { ...WRITE_OPTIONS, ...(isRoomy ? ROOMY : LEAN) });
    try {
      await migrate(database, exists ? await versionOf(database) : 0);
      await database.run('BEGIN');
      // The user's detectors can see every table, so any write outdates their findings.
      await database.run("UPDATE private.detector SET signature = '' WHERE detector = '(user)'");
    } catch (error) {
      database.close();
      throw error;
    }
    return new Transaction(layout, file, database, isRoomy);
  }

  /** The writer of a private table. Queries and statements see what it has appended. */
  async table(name: string): Promise<TableWriter> {
    const writer = this.writers.get(name) ?? (await TableWriter.open(this.database, name));
    this.writers.set(name, writer);
    return writer;
  }

  async append(table: string, rows: Iterable<object>): Promise<void> {
    const writer = await this.table(table);
    for (const row of rows) writer.append(row);
  }

  query<Row>(sql: string, parameters?: Parameters): Promise<Row[]> {
    this.flush();
    return this.database.query(sql, parameters);
  }

  run(sql: string, parameters?: Parameters): Promise<void> {
    this.flush();
    return this.database.run(sql, parameters);
  }

  /** Appending reads nothing back, so until `endAppending` DuckDB leaves some memory to the threads that read logs. */
  async startAppending(): Promise<void> {
    this.isAppending = !this.isRoomy;
    if (this.isAppending) await this.run(`SET memory_limit = '${APPENDING_LIMIT}'`);
  }

  async endAppending(): Promise<void> {
    if (this.isAppending) await this.database.run(`SET memory_limit = '${LEAN.memory_limit}'`);
    this.isAppending = false;
  }

  /**
   * DuckDB compresses 2,048 rows of a column at once, however long their texts, unless a checkpoint parts them. Nobody
   * sees a commit to the draft.
   */
  async makeRoomForTexts(): Promise<void> {
    const writers = [...this.writers.values()];
    const bytes = Math.max(...writers.map((writer) => writer.latestBytes));
    if (bytes > LIGHT_BYTES) await this.endAppending();
    if (bytes <= HEAVY_BYTES) return;
    await this.run('SET max_vacuum_tasks = 0; COMMIT; CHECKPOINT; BEGIN');
    for (const writer of writers) writer.startWeighing();
  }

  /** Whoever changes `checked` or `finding` names the first episode that it may be for. */
  markRechecked(episode_id: number): void {
    this.firstRechecked = Math.min(this.firstRechecked, episode_id);
  }

  /** Writes everything into the copy. Nothing is visible until `publishDraft`. */
  async seal(): Promise<void> {
    await this.commit();
    this.close();
    flushToDisk(this.file);
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    for (const writer of this.writers.values()) {
      try {
        writer.close();
      } catch {
        // Only a write that has already failed can have rows left to flush, and its own error is the one to report.
      }
    }
    this.database.close();
  }

  private async commit(): Promise<void> {
    if (Number.isFinite(this.firstRechecked)) await this.run(renewExplained(this.firstRechecked));
    await this.run('COMMIT; CHECKPOINT');
  }

  private flush(): void {
    for (const writer of this.writers.values()) writer.flush();
  }
}
