import { join, resolve } from 'node:path';
import type { InferredOptionTypes } from 'yargs';
import { ingestOnSpark } from '../../api/spark/job.js';
import { SUMMARY_FILE } from '../../api/spark/publish.js';
import { TrajscopeError, UsageError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import type { Format } from '../../reports/tables/table.js';
import { Spark } from '../../store/spark/driver.js';
import { inform, print } from '../print.js';
import { INGEST_OPTIONS, ingestOptionsOf } from './ingest-options.js';
import { ingestTable, printWarnings } from './ingest-report.js';

type Arguments = InferredOptionTypes<typeof INGEST_OPTIONS> & {
  paths?: string[];
  shards?: number;
  strict?: boolean;
  format: Format;
};

export async function runSparkJob(folder: string, args: Arguments): Promise<void> {
  const { paths = [], shards, plugin: plugins = [] } = args;
  if (folder.trim() === '') throw new UsageError('--spark takes the folder to write into.');
  if (paths.length === 0)
    throw new UsageError('--spark needs the paths of the logs, as it has no store that remembers them.');
  if (shards !== undefined && !(Number.isInteger(shards) && shards > 0)) {
    throw new UsageError('--shards takes a whole number from 1 up.');
  }
  // A wrong option is found before Spark starts.
  ingestOptionsOf(args);
  // Spark gives a task one core.
  const reading = { ...args, threads: args.threads ?? 0 };
  const flags = Object.keys(INGEST_OPTIONS).flatMap((flag) =>
    [Reflect.get(reading, flag) ?? []].flat().map((value) => (value === false ? `--no-${flag}` : `--${flag}=${value}`)),
  );
  const summary = await Spark.during((spark) =>
    ingestOnSpark(spark, { paths, flags, plugins, folder, shards, inform }),
  );
  const list = join(resolve(folder), SUMMARY_FILE);
  printWarnings(summary.warnings, list);
  await print(args.format, summary, () => ingestTable(summary, list));
  if (args.strict && summary.warnings.length > 0) {
    throw new TrajscopeError(
      `--strict fails on ${count(summary.warnings.length, 'warning')}. What could be read is in ${folder}.`,
    );
  }
}
