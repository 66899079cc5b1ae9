import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Database } from '../../store/database.js';
import { withReadOnly } from '../../store/held-file.js';

/** Node has four threads for DuckDB's calls, and each lane takes a few hundred megabytes. */
const MOST_LANES = 4;
/** Only outputs of hundreds of kilobytes each come near it. */
const MOST_MEMORY = '2GB';
const MOST_CACHED = '100MB';

export type Lanes = readonly [Database, ...Database[]];

/**
 * Opens the database once for each core, with bounded memory: what does not fit spills into `spill`. A part of an export
 * is too small to share out among threads, so each lane has one, and writes parts of its own.
 */
export function withLanes<Result>(
  path: string,
  spill: string,
  work: (lanes: Lanes) => Promise<Result>,
): Promise<Result> {
  const open = (others: readonly Database[]): Promise<Result> => {
    const settings = { temp_directory: join(spill, String(others.length)), memory_limit: MOST_MEMORY, threads: '1' };
    return withReadOnly(path, settings, (database) => {
      const lanes: Lanes = [database, ...others];
      return lanes.length < Math.min(availableParallelism(), MOST_LANES) ? open(lanes) : work(lanes);
    });
  };
  return open([]);
}

/** As `Promise.all`, but it fails only once all have ended, so that none is left using a closed database. */
export async function awaitAll<Work extends readonly unknown[] | []>(
  work: Work,
): Promise<{ -readonly [At in keyof Work]: Awaited<Work[At]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** Gives each job, in order, to the next lane that is free. After a failure no other is begun. */
export async function shareOut<Job>(
  lanes: Lanes,
  jobs: readonly Job[],
  work: (database: Database, job: Job) => Promise<void>,
): Promise<void> {
  const waiting = [...jobs];
  await awaitAll(
    lanes.map(async (database) => {
      try {
        for (let job = waiting.shift(); job !== undefined; job = waiting.shift()) await work(database, job);
      } finally {
        waiting.length = 0;
      }
    }),
  );
}

/** DuckDB keeps all that it has read until it meets its limit, so the limit is lowered for a moment. */
export async function shrinkCache(database: Database): Promise<void> {
  // It refuses a limit below what it cannot give up, which costs only memory.
  await database.run(`SET memory_limit = '${MOST_CACHED}'`).catch(() => undefined);
  await database.run(`SET memory_limit = '${MOST_MEMORY}'`);
}
