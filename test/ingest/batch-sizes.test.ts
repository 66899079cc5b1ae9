import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LogFiles } from '../../files/log-files.js';
import { cutIntoBatches } from '../../ingest/batch-sizes.js';
import { writeFiles } from '../support/files.js';

const root = writeFiles({
  'small.json': Buffer.alloc(10),
  'large.json': Buffer.alloc(3_000_000),
  'packed.json.gz': Buffer.alloc(100_000),
  'trial/agent/trajectory.json': Buffer.alloc(900_000),
  'trial/frame.png': Buffer.alloc(900_000),
});

function listSizes(name, count) {
  const batches = cutIntoBatches(Array(count).fill({ path: join(root, name) }), new LogFiles());
  return batches.map(({ sources, bytes }) => [sources.length, bytes]);
}

test('small logs fill a batch by their number, and large ones by their bytes', () => {
  expect(listSizes('small.json', 65)).toEqual([
    [64, 640],
    [1, 10],
  ]);
  expect(listSizes('large.json', 2)).toEqual(Array(2).fill([1, 3_000_000]));
  expect(listSizes('small.json', 0)).toEqual([]);
});

test('a folder weighs what its logs do, a gzipped log more than its file, and a missing one nothing', () => {
  expect(listSizes('trial', 2)).toEqual([[2, 1_800_000]]);
  expect(listSizes('packed.json', 2)).toEqual([[2, 1_600_000]]);
  expect(listSizes('nowhere', 2)).toEqual([[2, 0]]);
});
