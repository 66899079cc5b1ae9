import type { Queryable } from '../database.js';
import type { Layout } from '../layout.js';
import type { RegisteredRun, Registry } from '../registry.js';
import type { Transaction } from '../transaction.js';
import { isPresent, type Ledger, readLedger, writeLedger } from './ledger.js';
import { linkToDatabase } from './stored-episodes.js';
import { readTieState, type TieState, writeTies } from './tie-table.js';

/** The ledgers that one write works on. Each is read when it is first needed. */
export class Ledgers {
  readonly now = new Date().toISOString();
  private readonly opened = new Map<string, Ledger>();
  private readonly changed = new Set<Ledger>();
  private readonly tieStates = new Map<Ledger, TieState | null>();
  private readonly earlierRuns: ReadonlyMap<string, string>;

  constructor(
    private readonly layout: Layout,
    private readonly registry: Registry,
  ) {
    this.earlierRuns = new Map(registry.runs.map(({ id, root }) => [id, root]));
  }

  /** Call it before the run's episodes in the database change. */
  async open({ id, root }: RegisteredRun, database: Queryable): Promise<Ledger> {
    const opened = this.opened.get(id);
    if (opened) return opened;
    const ledger = readLedger(this.layout, id) ?? {
      run_id: id,
      root: this.earlierRuns.get(id) ?? root,
      since: this.earlierRuns.has(id) ? null : this.now,
      revision: 0,
      episodes: [],
    };
    this.opened.set(id, ledger);
    if (!this.earlierRuns.has(id)) return ledger;
    if (await linkToDatabase(ledger, database)) this.changed.add(ledger);
    else this.tieStates.set(ledger, await readTieState(ledger, database));
    return ledger;
  }

  markChanged(ledger: Ledger): void {
    this.changed.add(ledger);
  }

  get hasChanges(): boolean {
    return this.changed.size > 0;
  }

  isNew({ id }: RegisteredRun): boolean {
    return !this.earlierRuns.has(id);
  }

  isChanged({ id }: RegisteredRun): boolean {
    const ledger = this.opened.get(id);
    return ledger !== undefined && this.changed.has(ledger);
  }

  /** Brings the database, and the registry's marks, in line with the ledgers that changed. */
  async apply(transaction: Transaction): Promise<void> {
    if (!this.hasChanges) return;
    await writeTies(
      new Map([...this.changed].map((ledger) => [ledger, this.tieStates.get(ledger) ?? null])),
      transaction,
    );
    this.tieStates.clear();
    for (const ledger of this.changed) {
      const run = this.registry.runs.find(({ id }) => id === ledger.run_id);
      if (run) run.hasLost = ledger.episodes.some((known) => !isPresent(known)) || undefined;
    }
  }

  save(): void {
    for (const ledger of this.changed) writeLedger(this.layout, ledger);
  }
}
