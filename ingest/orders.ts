import type { LogFiles } from '../files/log-files.js';
import type { Notice } from '../model/notice.js';
import type { Batch, BatchSource } from './batch.js';
import { type Job, runJob } from './jobs.js';
import { entryPath } from './paths.js';
import { Reading } from './reading.js';

/** A batch as plain data, for a thread. */
export interface Order extends Omit<Batch, 'sources'> {
  sources: (Omit<BatchSource, 'read' | 'job'> & { job: Job; notices: Notice[] })[];
}

/** Null for a batch that only the main thread can read. */
export function makeOrder({ record, probes, sources }: Batch, files: LogFiles): Order | null {
  if (!sources.every(hasJob)) return null;
  return {
    record,
    probes,
    sources: sources.map(({ source, path, scoreMax, encoding, keeps, job }) => {
      const reading = new Reading(files, encoding);
      return { source, path, scoreMax, encoding, keeps, job: job(reading), notices: reading.notices };
    }),
  };
}

export function hasJob(source: BatchSource): source is BatchSource & Required<Pick<BatchSource, 'job'>> {
  return source.job !== undefined;
}

export function unpackOrder({ record, probes, sources }: Order): Batch {
  return {
    record,
    probes,
    sources: sources.map(({ job, notices, ...source }) => ({
      async read(reading) {
        reading.notices.push(...notices);
        await reading.files.reach(entryPath(source.path, '.'));
        return runJob(job, reading);
      },
      ...source,
    })),
  };
}
