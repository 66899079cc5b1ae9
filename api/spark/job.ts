import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside } from '../../files/media.js';
import type { IngestSummary } from '../../ingest/summary.js';
import { codeOf, messageOf, TrajscopeError, UsageError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { layoutOf } from '../../store/layout.js';
import { withLock } from '../../store/lock.js';
import { packagePath } from '../../store/package-path.js';
import type { Spark } from '../../store/spark/driver.js';
import { describeExported } from '../../store/spark/shards.js';
import { writeJsonFile } from '../../store/text-file.js';
import type { ExportedShard, ShardOrder } from './export-shard.js';
import { joinWarnings, makeOutline } from './outline.js';
import { checkReplaceable, gatherShards, replaceOutput, SUMMARY_FILE } from './publish.js';

export interface SparkJob {
  paths: readonly string[];
  /** The reading options of `trajscope ingest`, as its arguments. */
  flags: readonly string[];
  plugins: readonly string[];
  folder: string;
  /** By default one for each of Spark's cores. */
  shards: number | undefined;
  inform(progress: string): void;
}

const realPathOf = (path: string): string =>
  existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(resolve(path))), basename(path));

/** Ingests the logs on Spark's executors, and writes the views into a folder as Parquet: all of them, or nothing. */
export async function ingestOnSpark(spark: Spark, job: SparkJob): Promise<IngestSummary> {
  const folder = realPathOf(job.folder);
  const holder = job.paths.find((path) => isInside(realPathOf(path), folder));
  if (holder !== undefined)
    throw new UsageError(`--spark would write among the logs of ${holder}. Choose a folder outside.`);
  checkReplaceable(folder);
  // Beside the output, where every executor reaches it and a rename is enough.
  const beside = join(dirname(folder), `.${basename(folder)}.trajscope`);
  const work = join(beside, 'work');
  const clear = (): void => rmSync(work, { recursive: true, force: true, maxRetries: 5 });
  const write = async (): Promise<IngestSummary> => {
    clear();
    mkdirSync(work);
    try {
      const summary = await runStages(spark, job, work);
      replaceOutput(folder, join(work, 'made'), join(work, 'earlier'));
      return summary;
    } finally {
      clear();
    }
  };
  try {
    return await withLock(beside, 'job', write, () =>
      job.inform(`Waiting for another job to finish writing ${folder}…`),
    );
  } catch (error) {
    throw codeOf(error) === null ? error : new TrajscopeError(`Cannot write into ${folder}: ${messageOf(error)}.`);
  }
}

async function runStages(spark: Spark, job: SparkJob, work: string): Promise<IngestSummary> {
  const total = job.shards ?? (await spark.start());
  const shares = Array.from({ length: total }, (_, at) => `${at + 1}/${total}`);
  const ingest = [
    process.execPath,
    packagePath('dist', 'cli', 'main.js'),
    'ingest',
    ...job.paths.map((path) => resolve(path)),
    ...job.flags,
  ];
  job.inform(`Reading the logs on Spark, in ${count(total, 'shard')}…`);
  const ingested = await spark.run(
    shares.map((share) => [...ingest, '--shard', share, '--format', 'json', '--store']),
    work,
  );
  const [first, ...others] = ingested.map(({ folder, output }) => ({
    store: folder,
    summary: readPrinted<IngestSummary>(output),
  }));
  if (!first) throw new Error('Spark ran no task');

  const outline = join(work, 'outline');
  const { offsets, summary, skipped } = await makeOutline([first, ...others], outline);
  const orders = [first, ...others].map(
    ({ store }, at): ShardOrder => ({
      store,
      outline,
      shard: `${at + 1}/${total}`,
      offset: offsets[at] ?? 0,
      plugins: job.plugins,
    }),
  );
  job.inform('Writing Parquet…');
  const written = await spark.run(
    orders.map((order) => [process.execPath, packagePath('dist', 'spark-task.js'), JSON.stringify(order)]),
    work,
  );
  const exported = written.map(({ folder, output }) => ({ folder, ...readPrinted<ExportedShard>(output) }));

  const made = join(work, 'made');
  gatherShards(exported, await describeExported(layoutOf(first.store), Object.keys(exported[0]?.counts ?? {})), made);
  const whole = {
    ...summary,
    warnings: joinWarnings([...summary.warnings, ...exported.flatMap(({ warnings }) => warnings)]),
  };
  writeJsonFile(join(made, SUMMARY_FILE), { ...whole, skipped_files: skipped });
  return whole;
}

/** The JSON that one of our own programs printed last. A plug-in may have printed before it. */
function readPrinted<Result>(output: string): Result {
  return JSON.parse(output.slice(output.lastIndexOf('\n{') + 1));
}
