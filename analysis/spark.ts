import { UsageError } from '../model/errors.js';
import { Spark } from '../store/spark/driver.js';
import { withSparkStore } from '../store/spark/open.js';
import type { Store } from '../store/store.js';
import type { CiteOptions } from './baselines/cite.js';
import type { AnalysisOptions } from './listing.js';

/** Answers from the Parquet in the folder `spark`. An option that needs a store is refused before Spark starts. */
export async function askOnSpark<Result>(
  { spark = '', episodes, labellers = [], baselines = [] }: AnalysisOptions & CiteOptions & { spark?: string },
  ask: (store: Store) => Promise<Result>,
): Promise<Result> {
  const [refusal] = [
    episodes && '--episodes, as only sums come back',
    labellers.length > 0 && '--labeller, as labels are in a store',
    baselines.some((name) => name !== 'none') && '--baselines, as those are saved in a store',
  ].filter(Boolean);
  if (refusal) throw new UsageError(`--spark cannot take ${refusal}.`);
  return Spark.during((engine) => withSparkStore(engine, spark, ask));
}
