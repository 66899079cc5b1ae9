import type { Argv } from 'yargs';
import type { Format } from '../reports/tables/table.js';
import { FORMATS } from '../reports/tables/table.js';
import type { Store } from '../store/store.js';

/** A flag that takes one value each time and may be given again. */
export const REPEATABLE = { type: 'string', array: true, nargs: 1 } as const;

export const RUN_ARGUMENT = {
  type: 'string',
  demandOption: true,
  describe: "The run's name, or a unique part of it",
} as const;
export const TASK_ARGUMENT = { ...RUN_ARGUMENT, describe: "The task's id, or a unique part of it" } as const;

export function declareEpisode<Given>(
  parser: Argv<Given>,
): Argv<Given & { run: string; task: string; attempt: number | undefined }> {
  return parser
    .positional('run', RUN_ARGUMENT)
    .positional('task', TASK_ARGUMENT)
    .option('attempt', { type: 'number', requiresArg: true, describe: 'Which repeat (default: the first)' });
}

const DEFAULT_FORMAT: Format = 'table';

export const FORMAT_OPTION = {
  format: { choices: FORMATS, default: DEFAULT_FORMAT, describe: 'How to print the result' },
} as const;

export const ENCODING_OPTION = {
  encoding: { type: 'string', requiresArg: true, describe: 'The encoding of files that are not Unicode, such as gbk' },
} as const;

const NOT_SAVED =
  'The saved findings are out of date, so they were computed for this answer. `trajscope ingest` saves them.';

/** For a command that gives one answer, which an ingest elsewhere must not change half-way. */
export function withStore(args: { store: string | undefined }, work: (store: Store) => Promise<void>): Promise<void> {
  const load = (): Promise<unknown> => Promise.all([import('../analysis/scoped.js'), import('./print.js')]);
  return withLiveStore(args, (store) => store.withSnapshot(() => work(store)), load);
}

/** `load` imports what `work` will need, while DuckDB opens the file on a thread of its own. */
export async function withLiveStore(
  args: { store: string | undefined },
  work: (store: Store) => Promise<void>,
  load?: () => Promise<unknown>,
): Promise<void> {
  const { openStore } = await import('../store/store.js');
  const [store] = await Promise.all([openStore(args.store), load?.()]);
  const clearProgress = process.stderr.isTTY ? (await import('./progress.js')).showProgress(store) : null;
  try {
    await work(store);
    if (store.copies.current) (await import('./print.js')).informNotes([NOT_SAVED]);
  } finally {
    clearProgress?.();
    store.close();
  }
}
