import type { InferredOptionTypes } from 'yargs';
import { commaList } from '../../analysis/options.js';
import type { IngestOptions } from '../../api/ingest.js';
import { UsageError } from '../../model/errors.js';
import { ENCODING_OPTION, REPEATABLE } from '../options.js';

const group = 'Reading:';

export const INGEST_OPTIONS = {
  tasks: { ...REPEATABLE, group, describe: 'A task catalogue, or a table of your own task columns' },
  name: { type: 'string', requiresArg: true, group, describe: 'Name the run, when there is only one' },
  benchmark: { type: 'string', requiresArg: true, group, describe: 'The benchmark, where the logs do not tell' },
  scores: {
    type: 'string',
    group,
    describe: 'A table of scores for episodes that have none; --no-scores takes it away',
  },
  score: { type: 'string', requiresArg: true, group, describe: 'Which scorer, reward or column is the score' },
  'score-max': { type: 'number', requiresArg: true, group, describe: 'The full mark of the scores, such as 10 or 100' },
  map: { ...REPEATABLE, group, describe: "A table's unusual header, as FIELD=HEADER" },
  encoding: { ...ENCODING_OPTION.encoding, group },
  shard: { type: 'string', requiresArg: true, group, describe: 'I/N reads only the Ith of N shares of the tasks' },
  threads: { type: 'number', requiresArg: true, group, describe: 'How many threads read; 0 leaves it to the main one' },
  plugin: { ...REPEATABLE, group, describe: 'A JavaScript file with your own formats or detectors, which is run' },
  frames: { type: 'boolean', group, describe: 'Also run the detectors that read frames and trees' },
} as const;

export function ingestOptionsOf(args: InferredOptionTypes<typeof INGEST_OPTIONS>): IngestOptions {
  const { tasks, name, benchmark, score, 'score-max': scoreMax, frames } = args;
  if (scoreMax !== undefined && !(scoreMax > 0)) throw new UsageError('--score-max must be a number above 0.');
  if (args.scores === '') throw new UsageError('--scores takes a file.');
  const pairs = commaList(args.map).map((pair) => {
    const [, field, header] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    if (!field || !header) throw new UsageError(`--map takes FIELD=HEADER, such as task_id=question, not "${pair}".`);
    return [field.trim(), header.trim()];
  });
  return {
    tasks,
    name,
    benchmark,
    score,
    scoreMax,
    // yargs gives false for --no-scores.
    scores: args.scores === undefined ? undefined : args.scores || null,
    plugins: args.plugin,
    encoding: args.encoding,
    frames,
    shard: args.shard,
    threads: args.threads,
    map: pairs.length > 0 ? Object.fromEntries(pairs) : undefined,
  };
}
