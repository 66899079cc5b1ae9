import { TrajscopeError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import type { Store } from '../../store/store.js';
import { command } from '../command.js';
import { INGEST_OPTIONS, ingestOptionsOf } from '../data/ingest-options.js';
import { withLiveStore } from '../options.js';
import { SERVE_OPTIONS, serveUntilStopped } from './serving.js';

export const viewCommand = command({
  name: 'view [paths..]',
  describe: 'Read what is new in these results, and open the viewer',
  options: (parser) =>
    parser
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Folders or files of results, also as .zip, .tar, .tar.gz or .gz',
      })
      .options({
        ...SERVE_OPTIONS,
        ...INGEST_OPTIONS,
        watch: { type: 'boolean', group: 'Reading:', describe: 'Keep reading runs that are still being written' },
      }),
  run: (args) =>
    withLiveStore(args, async (store) => {
      const { ingestAloud, ingestIfAny, watchAloud } = await import('../data/ingest-report.js');
      const { paths = [], watch } = args;
      const options = ingestOptionsOf(args);
      const isPlain = paths.length === 0 && !store.isEmpty && Object.values(options).every((one) => one === undefined);
      if (isPlain && (await isBeingWritten(store))) {
        (await import('../print.js')).inform('Another trajscope is writing to this store. What it adds will appear.');
      } else if (paths.length > 0 || options.tasks || !store.isEmpty)
        await (watch ? ingestIfAny : ingestAloud)(store, paths, options);
      await describeStore(store);
      await serveUntilStopped(store, args, watch ? (signal) => watchAloud(store, paths, options, signal) : undefined);
    }),
});

async function isBeingWritten(store: Store): Promise<boolean> {
  const busy = new TrajscopeError('The store is being written to.');
  const giveUp = (): never => {
    throw busy;
  };
  return store.write(async () => false, giveUp).catch((error: unknown) => error === busy || Promise.reject(error));
}

async function describeStore(store: Store): Promise<void> {
  const { inform } = await import('../print.js');
  const { warnOfMissingLogs } = await import('../data/missing-logs.js');
  if (store.isEmpty) return inform('The store has no runs yet. Try `trajscope view PATH` or `trajscope demo`.');
  const [size] = await store.query<{ runs: number; episodes: number }>(
    'SELECT (SELECT count(*) FROM runs) AS runs, count(*) AS episodes FROM episodes',
  );
  warnOfMissingLogs(store);
  inform(`${count(size?.runs ?? 0, 'run')} with ${count(size?.episodes ?? 0, 'episode')}.`);
}
