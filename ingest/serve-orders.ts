import { on } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { LogFiles } from '../files/log-files.js';
import { listTextBuffers } from '../store/episode-chunks.js';
import { BatchReader, type BatchTools } from './batch.js';
import { loadReaders } from './formats/index.js';
import { unpackOrder } from './orders.js';
import type { ThreadData } from './threads.js';

/** A thread reads no further while this much of what it has read waits to be written. */
const BYTES_AHEAD = 16_000_000n;

/** The work of a reading thread. */
export async function serveOrders(
  port: MessagePort,
  { columns, unwritten, tars }: ThreadData,
  verdictsOn: BatchTools['verdictsOn'],
): Promise<void> {
  await loadReaders();
  if (tars) (await import('../files/tar.js')).adoptTars(tars);
  const reader = new BatchReader({ files: new LogFiles(), columns, verdictsOn });
  for await (const [order] of on(port, 'message')) {
    for await (const part of reader.read(unpackOrder(order))) {
      Atomics.add(unwritten, 0, BigInt(part.bytes));
      port.postMessage(part, listTextBuffers(part.chunks));
      for (let ahead = Atomics.load(unwritten, 0); ahead > BYTES_AHEAD; ahead = Atomics.load(unwritten, 0)) {
        Atomics.wait(unwritten, 0, ahead);
      }
    }
  }
}
