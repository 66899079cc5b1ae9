import type { TaskFacts } from '../model/task.js';
import type { EpisodeDraft } from './draft.js';
import { type Job, runJob } from './jobs.js';
import type { Reading } from './reading.js';
import type { RunDraft } from './run-draft.js';

/** What is read again as a whole when it changes: usually one episode's folder. */
export interface Source {
  run: RunDraft;
  /** The folder or file, at or below the run's root, and unique within the run. */
  path: string;
  /** Must change whenever `read` would give something else. `scan.stampOf` makes one from files. */
  stamp: string;
  read(reading: Reading): EpisodeDraft[] | Promise<EpisodeDraft[]>;
  /** The task of all its episodes, where that is known without reading it. It spares other shards the reading. */
  findTask?(): string;
  /**
   * The same reading for another thread to do. It is called on the main one, for the sources that changed and in their
   * order, so it is the place to look up what they share, such as a file of scores.
   */
  job?(reading: Reading): Job;
}

export function readByJob(job: (reading: Reading) => Job): Pick<Source, 'read' | 'job'> {
  return { job, read: (reading) => runJob(job(reading), reading) };
}

export interface CatalogueEntry {
  /**
   * `listed`: a task of the benchmark, which counts under the `tasks` denominator. `extra`: facts that add to those,
   * and list no task. `table`: a row of the user's own table, which overrides both.
   */
  kind: 'listed' | 'extra' | 'table';
  /** Null in a user's table, which applies to any benchmark that has some of its ids. */
  benchmark: string | null;
  task_id: string;
  facts: Partial<TaskFacts>;
  /** The folder of the set of tasks that it belongs to, where that is more than its own file. */
  collection?: string;
}
