import type { ReadOptions } from '../../store/registry.js';
import { defineReader, type Job } from '../jobs.js';
import { Scan } from '../scan.js';
import type { Source } from '../source.js';
import { draftEpisode } from './drafts.js';
import type { LogFolder, LogFormat, LoggedEpisode, LogReader, LogSearch, LogSource } from './interface.js';
import { makeReader } from './logs.js';

/** A format of our own that is written as a plug-in is, except that its sources give jobs, for threads to read. */
export interface BuiltInFormat extends Omit<LogFormat, 'find'> {
  find(folder: LogFolder, logs: LogSearch): readonly BuiltInSource[] | Promise<readonly BuiltInSource[]>;
}

export interface BuiltInSource extends Omit<LogSource, 'read'>, Pick<Source, 'findTask'> {
  job(log: LogReader): LogJob;
}

type LogJob = (root: string, options: ReadOptions) => Job;
type Logged = LoggedEpisode | readonly LoggedEpisode[];

/** As `defineReader`, for a reader that has what a plug-in has. */
export function defineLogReader<Args extends unknown[]>(
  name: string,
  read: (log: LogReader, ...args: Args) => Logged | Promise<Logged>,
): (...args: Args) => LogJob {
  const makeJob = defineReader(name, async (reading, root: string, options: ReadOptions, args: Args) => {
    const log = makeReader(new Scan(reading.files, root, options), reading, root);
    return [await read(log, ...args)].flat().map((episode) => draftEpisode(episode, log));
  });
  return (...args) =>
    (root, options) =>
      makeJob(root, options, args);
}
