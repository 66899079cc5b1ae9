import { TrajscopeError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { command } from '../command.js';
import { FORMAT_OPTION, withLiveStore } from '../options.js';
import { INGEST_OPTIONS, ingestOptionsOf } from './ingest-options.js';

export const ingestCommand = command({
  name: 'ingest [paths..]',
  describe: 'Read what is new in these results, or in all that were ingested before',
  options: (parser) =>
    parser
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Folders or files of results, also as .zip, .tar, .tar.gz or .gz',
      })
      .options({
        ...INGEST_OPTIONS,
        strict: { type: 'boolean', describe: 'Exit with 1 if there are warnings' },
        watch: { type: 'boolean', describe: 'Go on reading as the run is written' },
        spark: {
          type: 'string',
          requiresArg: true,
          conflicts: ['store', 'shard', 'watch'],
          describe: 'Read on Spark, and write Parquet into this folder in place of a store',
        },
        shards: {
          type: 'number',
          requiresArg: true,
          implies: 'spark',
          describe: 'How many tasks Spark gets (default: its cores)',
        },
        ...FORMAT_OPTION,
      }),
  run: async (args) => {
    if (args.spark !== undefined) return (await import('./ingest-spark.js')).runSparkJob(args.spark, args);
    return withLiveStore(
      args,
      async (store) => {
        const { ingestAloud, ingestIfAny, ingestTable, watchAloud } = await import('./ingest-report.js');
        const { print } = await import('../print.js');
        const [paths, options] = [args.paths ?? [], ingestOptionsOf(args)];
        const summary = await (args.watch ? ingestIfAny : ingestAloud)(store, paths, options);
        if (paths.length === 0) (await import('./missing-logs.js')).warnOfMissingLogs(store);
        if (summary) await print(args.format, summary, () => ingestTable(summary));
        if (args.strict && summary?.warnings.length) {
          throw new TrajscopeError(
            `--strict fails on ${count(summary.warnings.length, 'warning')}. What could be read is in the store.`,
          );
        }
        if (!args.watch) return;
        const stop = new AbortController();
        for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
        await watchAloud(store, paths, options, stop.signal);
      },
      () => import('./ingest-report.js'),
    );
  },
});
