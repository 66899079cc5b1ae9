import type { EpisodeDraft } from './draft.js';
import type { Reading } from './reading.js';

type Drafts = EpisodeDraft[] | Promise<EpisodeDraft[]>;

/** A call of a reader as plain data, which any thread can make. */
export interface Job {
  reader: string;
  args: unknown[];
}

const readers = new Map<string, (reading: Reading, ...args: never) => Drafts>();

/**
 * Makes a reader known by name on each thread that loads its module, and gives the function that makes its jobs. Their
 * arguments are copied between threads, so they can hold no function and no class.
 */
export function defineReader<Args extends unknown[]>(
  reader: string,
  read: (reading: Reading, ...args: Args) => Drafts,
): (...args: Args) => Job {
  if (readers.has(reader)) throw new Error(`Two readers are named ${reader}`);
  readers.set(reader, read);
  return (...args) => ({ reader, args });
}

export function runJob({ reader, args }: Job, reading: Reading): Drafts {
  const read = readers.get(reader);
  if (!read) throw new Error(`No reader is named ${reader}`);
  return Reflect.apply(read, undefined, [reading, ...args]);
}
