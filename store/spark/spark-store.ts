import type { Queryable } from '../database.js';
import { layoutOf } from '../layout.js';
import { Store } from '../store.js';

/** The Parquet that a Spark job wrote, as a store that can only be asked. It has no labels, verdicts or settings. */
export class SparkStore extends Store {
  constructor(
    folder: string,
    private readonly engine: Queryable,
  ) {
    super(layoutOf(folder));
  }

  override read<Result>(work: (database: Queryable) => Promise<Result>): Promise<Result> {
    return work(this.engine);
  }
}
