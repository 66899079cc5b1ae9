import { randomUUID } from 'node:crypto';
import { createReadStream, openSync, readSync, statSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { crc32, createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { codeOf, messageOf, TrajscopeError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import type { ArchiveEntry } from './archive-entry.js';
import { readFileRange, refuseIfTooLarge } from './disk.js';

/** A watch and the viewer open the same archive again and again. */
const unpacking = new Map<string, Promise<Spooled[]>>();
const unpacked: UnpackedTars = new Map();

/** Where an entry lies in the temporary file, whose descriptor all threads share. Null for a broken link. */
interface Spooled extends Omit<ArchiveEntry, 'read'> {
  place: { file: number; start: number } | null;
}

export type UnpackedTars = Map<string, Spooled[]>;

/** For another thread to pass to `adoptTars`, which spares it the unpacking. */
export function shareTars(): UnpackedTars {
  return unpacked;
}

export function adoptTars(tars: UnpackedTars): void {
  for (const [key, entries] of tars) unpacking.set(key, Promise.resolve(entries));
}

/** Gzip can't be read from the middle, so each tar file is unpacked once, into one temporary file for the process. */
export async function listTar(source: string | Buffer): Promise<ArchiveEntry[]> {
  const stats = typeof source === 'string' ? statSync(source) : null;
  const size = stats?.size ?? source.length;
  const key = `${size} ${stats ? `${stats.mtimeMs} ${stats.ctimeMs} ${source}` : crc32(source)}`;
  const pending = unpacking.get(key) ?? unpack(source, size);
  unpacking.set(key, pending);
  const entries = await pending;
  unpacked.set(key, entries);
  return entries.map((entry) => ({ ...entry, read: () => readEntry(entry) }));
}

function readEntry({ size, place }: Spooled): Buffer {
  if (!place) throw new TrajscopeError('it is a link to no file of the archive');
  refuseIfTooLarge(size);
  const bytes = Buffer.alloc(size);
  readSync(place.file, bytes, 0, size, place.start);
  return bytes;
}

async function unpack(source: string | Buffer, packedSize: number): Promise<Spooled[]> {
  if (packedSize === 0) throw new TrajscopeError('it is empty');
  const isPath = typeof source === 'string';
  // Browsers unzip a download and keep its name.
  const isGzip = (isPath ? readFileRange(source, 0, 2) : source).toString('latin1', 0, 2) === '\x1f\x8b';
  const tar = extract();
  const input = isPath ? createReadStream(source) : Readable.from([source]);
  // A fault ends `tar`, and so the loop below.
  pipeline(input, isGzip ? createGunzip() : new PassThrough(), tar, () => {});
  const entries = new Map<string, Spooled>();
  const links = new Map<string, string>();
  let total = 0;
  try {
    for await (const content of tar) {
      const { type, size = 0, linkname } = content.header;
      const name = posix.normalize(content.header.name);
      total += size;
      if (total > LIMITS.archiveFreeBytes && total > packedSize * LIMITS.archiveRatio) {
        throw new TrajscopeError(`it expands more than ${LIMITS.archiveRatio} times, which is the limit`);
      }
      const entry = await spool(content, size);
      if (linkname) links.set(name, posix.join(type === 'symlink' ? posix.dirname(name) : '', linkname));
      else if (type === 'directory') entries.set(name, { ...entry, name: `${name}/` });
      else entries.set(name, { ...entry, name });
    }
  } catch (error) {
    if (error instanceof TrajscopeError) throw error;
    if (codeOf(error) === 'ENOSPC')
      throw new TrajscopeError(`there is no room to unpack it in ${tmpdir()}; set TMPDIR`);
    throw new TrajscopeError(`not a readable tar archive (${messageOf(error)})`);
  }
  const linked = [...links].map(([name, target]) => ({ ...(entries.get(target) ?? BROKEN_LINK), name }));
  return [...entries.values(), ...linked];
}

const BROKEN_LINK = { size: 0, checksum: 0, place: null };

let spoolFile: number | undefined;
let spoolEnd = 0;

async function spool(content: AsyncIterable<unknown>, size: number): Promise<Omit<Spooled, 'name'>> {
  spoolFile ??= openNamelessFile();
  const file = spoolFile;
  const fits = size <= LIMITS.fileBytes;
  const start = spoolEnd;
  if (fits) spoolEnd += size;
  let [position, checksum] = [start, 0];
  for await (const chunk of content) {
    if (!fits || !Buffer.isBuffer(chunk)) continue;
    checksum = crc32(chunk, checksum);
    for (let at = 0; at < chunk.length; ) at += writeSync(file, chunk, at, chunk.length - at, position + at);
    position += chunk.length;
  }
  return { size, checksum, place: { file, start } };
}

/** With no name it goes when the process does, however that ends, and no other user can open it. */
function openNamelessFile(): number {
  const path = join(tmpdir(), `trajscope-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
