import { fstatSync, ftruncateSync, readSync, writeSync } from 'node:fs';

// The layout of DuckDB's storage format 1.0, which the store is written in: three headers, and then blocks.
const HEADER_BYTES = 4096;
const HEADERS_BYTES = 3 * HEADER_BYTES;
const BLOCK_BYTES = 262_144;
const WORD_BYTES = 8;
/** After its checksum, a block of metadata has 64 pages. Each starts with a pointer to the next. */
const PAGE_BYTES = 4088;
const NO_PAGE = 2n ** 64n - 1n;

const startOfBlock = (block: number): number => HEADERS_BYTES + block * BLOCK_BYTES;

function read(file: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, start));
}

/** Checkpoints take turns at the second and the third header. */
function readCheckpoint(file: number): { number: bigint; freeList: bigint; blocks: number; blockBytes: number } {
  const readHeader = (at: number): ReturnType<typeof readCheckpoint> => {
    const header = read(file, at * HEADER_BYTES, HEADER_BYTES);
    const word = (index: number): bigint => header.readBigUInt64LE(index * WORD_BYTES);
    return { number: word(1), freeList: word(3), blocks: Number(word(4)), blockBytes: Number(word(5)) };
  };
  const [one, other] = [readHeader(1), readHeader(2)];
  return one.number > other.number ? one : other;
}

/** The blocks that are free or hold metadata. */
function readFreeList(file: number, firstPage: bigint): Set<number> {
  const pages: Buffer[] = [];
  for (let pointer = firstPage; pointer !== NO_PAGE; ) {
    const start = startOfBlock(Number(BigInt.asUintN(56, pointer))) + WORD_BYTES + Number(pointer >> 56n) * PAGE_BYTES;
    const page = read(file, start, PAGE_BYTES);
    pages.push(page.subarray(WORD_BYTES));
    pointer = page.readBigUInt64LE();
  }
  const bytes = Buffer.concat(pages);
  let at = 0;
  const take = (length: number): number => {
    at += length;
    return Number(bytes.readBigUInt64LE(at - length));
  };
  const takeList = (entryBytes: number): number[] => Array.from({ length: take(WORD_BYTES) }, () => take(entryBytes));
  const [free, , metadata] = [takeList(8), takeList(12), takeList(16)];
  return new Set([...free, ...metadata]);
}

/**
 * Whether a block can have been written since `older` was the same as `newer`. So that a crash loses nothing, a checkpoint
 * never overwrites the data of the one before it. Of files that are further apart, any block can differ.
 */
function findRewritable(older: number, newer: number): (block: number) => boolean {
  if (fstatSync(older).size === 0) return () => true;
  const [before, after] = [readCheckpoint(older), readCheckpoint(newer)];
  if (after.number === before.number) return () => false;
  if (after.number !== before.number + 1n || before.blockBytes !== BLOCK_BYTES) return () => true;
  const unused = readFreeList(older, before.freeList);
  return (block) => block >= before.blocks || unused.has(block);
}

/** Makes `older`, which is empty or an earlier state of `newer`, the same as it. Returns the bytes written. */
export function copyChangedBlocks(newer: number, older: number): number {
  const { size } = fstatSync(newer);
  const isRewritable = findRewritable(older, newer);
  const differs = (start: number, length: number): boolean =>
    !read(newer, start, length).equals(read(older, start, length));
  let written = 0;
  const copy = (start: number, length: number): void => {
    const bytes = read(newer, start, length);
    if (bytes.equals(read(older, start, length))) return;
    for (let done = 0; done < bytes.length; ) done += writeSync(older, bytes, done, bytes.length - done, start + done);
    written += bytes.length;
  };
  copy(0, HEADERS_BYTES);
  for (let block = 0; startOfBlock(block) < size; block++) {
    // The checksum at its start is only a second guard: two changes in one block can cancel in it.
    if (isRewritable(block) || differs(startOfBlock(block), WORD_BYTES)) copy(startOfBlock(block), BLOCK_BYTES);
  }
  ftruncateSync(older, size);
  return written;
}
