import { on } from 'node:events';
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { UnpackedTars } from '../files/tar.js';
import { sum } from '../model/collections.js';
import { UsageError } from '../model/errors.js';
import { type Batch, BatchReader, type BatchTools, type ReadPart } from './batch.js';
import type { Sized } from './batch-sizes.js';
import { hasJob, makeOrder, type Order } from './orders.js';

/** Past this many, writing to the database is what takes the time. */
const USUAL_THREADS = 4;
const MOST_THREADS = 64;
/** Less is read before a thread has started. */
const BYTES_PER_THREAD = 8_000_000;
/** What a source costs beside its bytes. */
const BYTES_PER_SOURCE = 10_000;
/** Enough to keep a thread busy while the database compresses its rows. */
const QUEUED_PER_THREAD = 16;

export interface Threading {
  /** The script of a thread that calls `serveOrders`. Null to read on this thread alone. */
  threadScript: string | null;
  threads?: number;
}

/** What a thread starts with. */
export interface ThreadData extends Pick<BatchTools, 'columns'> {
  /** One shared number: the bytes that the thread has read and that are not yet written. */
  unwritten: BigInt64Array;
  tars: UnpackedTars | null;
}

export function checkThreads(threads: number | undefined): number | undefined {
  if (threads === undefined || (Number.isInteger(threads) && threads >= 0 && threads <= MOST_THREADS)) return threads;
  throw new UsageError(`--threads takes a whole number from 0 to ${MOST_THREADS}.`);
}

/** One thread would gain little, as this one only writes while it reads. */
export function countThreads(batches: readonly (Batch & Sized)[], cores: number, wanted?: number): number {
  const sent = batches.filter(({ sources }) => sources.every(hasJob));
  if (wanted !== undefined) return Math.min(wanted, sent.length);
  const work = sum(sent.map(({ bytes, sources }) => bytes + sources.length * BYTES_PER_SOURCE));
  const count = Math.min(cores, USUAL_THREADS, sent.length, Math.floor(work / BYTES_PER_THREAD));
  return count > 1 ? count : 0;
}

/** Gives the batches' sources a few at a time with what was read of them, in their order, whichever thread read it. */
export async function* readInOrder<Own extends Batch & Sized>(
  batches: readonly Own[],
  tools: BatchTools,
  { threadScript, threads: wanted }: Threading,
): AsyncGenerator<[Own, ReadPart]> {
  const length = countThreads(batches, availableParallelism(), wanted);
  const threads = threadScript === null ? [] : await startThreads(threadScript, length, tools);
  const reader = new BatchReader(tools);
  const takers: (ReadingThread | undefined)[] = [];
  try {
    for (const [index, batch] of batches.entries()) {
      const ahead = threads.length > 0 ? batches.slice(takers.length, index + threads.length * QUEUED_PER_THREAD) : [];
      for (const later of ahead) {
        const order = makeOrder(later, tools.files);
        const thread = order ? threads[takers.length % threads.length] : undefined;
        if (order) thread?.take(order);
        takers.push(thread);
      }
      let done = 0;
      for await (const part of takers[index]?.receive(batch) ?? reader.read(batch)) {
        yield [{ ...batch, sources: batch.sources.slice(done, done + part.sources.length) }, part];
        done += part.sources.length;
        // Lets a viewer in the same process go on answering.
        await nextTurn();
      }
    }
  } finally {
    await Promise.all(threads.map((thread) => thread.stop()));
  }
}

async function startThreads(script: string, length: number, { columns, files }: BatchTools): Promise<ReadingThread[]> {
  const tars = length > 0 && files.hasArchives ? (await import('../files/tar.js')).shareTars() : null;
  return Array.from({ length }, () => new ReadingThread(script, { columns, tars }));
}

/** It answers its orders one after another. */
class ReadingThread {
  private readonly worker: Worker;
  private readonly answers: AsyncIterator<ReadPart[]>;
  private readonly unwritten = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));

  constructor(script: string, data: Omit<ThreadData, 'unwritten'>) {
    const workerData: ThreadData = { ...data, unwritten: this.unwritten };
    // Nearly all that a reader makes is soon garbage. A larger nursery would only add to the peak of memory.
    this.worker = new Worker(script, { workerData, execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 24 } });
    this.answers = on(this.worker, 'message', { close: ['exit'] });
  }

  take(order: Order): void {
    this.worker.postMessage(order);
  }

  /** The parts of the next batch that it took. Each counts as written when the next is asked for. */
  async *receive({ sources }: Batch): AsyncGenerator<ReadPart> {
    for (let left = sources.length; left > 0; ) {
      const part: ReadPart | undefined = (await this.answers.next()).value?.[0];
      if (!part) throw new Error('A reading thread ended before its work was done');
      yield part;
      left -= part.sources.length;
      Atomics.sub(this.unwritten, 0, BigInt(part.bytes));
      Atomics.notify(this.unwritten, 0);
    }
  }

  stop(): Promise<number> {
    return this.worker.terminate();
  }
}
