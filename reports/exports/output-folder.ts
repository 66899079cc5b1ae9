import { createHash } from 'node:crypto';
import {
  createReadStream,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { compareText, unique } from '../../model/collections.js';
import { codeOf, messageOf, TrajscopeError, UsageError } from '../../model/errors.js';
import { listOf } from '../../model/text.js';
import { readVersionedFile, validated, writeJsonFile } from '../../store/text-file.js';

const VERSION = 1;
const STAGING = '.trajscope-staging-';

/** The hashes that each file may have and still be ours. There are two only while it is being replaced. */
const manifest = z.object({
  files: z
    .record(
      z.string().refine((name) => !name.split(/[/\\]/).includes('..'), 'a path leaves the folder'),
      z.array(z.string()),
    )
    .default({}),
});

export interface Output {
  folder: string;
  /** Relative to the folder, with `/` between the parts. */
  files: string[];
}

/**
 * Lets `fill` write into an empty folder, then moves its files into `given`. A manifest there says which files an
 * earlier output of this `kind` wrote. Only those are replaced or removed, and only while nobody has edited them.
 * The files in `keep` stay even if they are not written again.
 */
export async function writeOutput<Result>(
  given: string,
  kind: string,
  fill: (staging: string) => Promise<Result>,
  keep: readonly string[] = [],
): Promise<Result & Output> {
  if (given.trim() === '') throw new UsageError('Name the folder to write into.');
  const folder = resolve(given);
  let staging: string | undefined;
  let made: string | undefined;
  try {
    made = mkdirSync(folder, { recursive: true });
    clearAbandoned(folder);
    staging = mkdtempSync(join(folder, `${STAGING}${process.pid}-`));
    const result = await fill(staging);
    return { ...result, folder, files: await moveInto(folder, staging, join(folder, `.trajscope-${kind}.json`), keep) };
  } catch (error) {
    if (error instanceof TrajscopeError || (codeOf(error) === null && !/IO Error/.test(messageOf(error)))) throw error;
    const cause = codeOf(error) === 'EEXIST' ? 'it is a file, not a folder' : messageOf(error).split('\n')[0];
    throw new TrajscopeError(`Cannot write into ${folder}: ${cause}.`);
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true });
    if (made) removeEmpty(folder, dirname(made));
  }
}

async function moveInto(
  folder: string,
  staging: string,
  manifestPath: string,
  keep: readonly string[],
): Promise<string[]> {
  const earlier = new Map(
    Object.entries(validated(manifest, readVersionedFile(manifestPath, VERSION), manifestPath).files),
  );
  const fresh = new Map<string, string>();
  for (const name of filesUnder(staging)) fresh.set(name, await hashOf(join(staging, name)));
  const present = new Map<string, string>();
  for (const name of unique([...fresh.keys(), ...earlier.keys()])) {
    const hash = await presentHash(folder, name);
    if (hash !== null) present.set(name, hash);
  }
  const isOurs = (name: string): boolean => earlier.get(name)?.includes(present.get(name) ?? '') ?? false;
  const changed = [...fresh.keys()].filter((name) => present.get(name) !== fresh.get(name));
  const foreign = changed.filter((name) => present.has(name) && !isOurs(name));
  if (foreign.length > 0) {
    throw new TrajscopeError(
      `${folder} already has ${listOf(foreign, 4)}, which trajscope did not write or which changed since.\n` +
        'Nothing was written. Move or delete what is in the way, or choose another folder.',
    );
  }
  const record = (files: [string, string[]][]): void =>
    writeJsonFile(manifestPath, {
      version: VERSION,
      files: Object.fromEntries(files.sort(([a], [b]) => compareText(a, b))),
    });
  record([
    ...earlier,
    ...[...fresh].map(([name, hash]): [string, string[]] => [name, [hash, ...(earlier.get(name) ?? [])]]),
  ]);
  for (const name of earlier.keys()) {
    if (fresh.has(name) || keep.includes(name) || !isOurs(name)) continue;
    rmSync(join(folder, name));
    removeEmpty(dirname(join(folder, name)), folder);
  }
  for (const [name] of fresh) {
    // Where letter case does not count, removing an old name can have removed the new one.
    if (present.get(name) === fresh.get(name) && lstatSync(join(folder, name), { throwIfNoEntry: false })) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    renameSync(join(staging, name), join(folder, name));
  }
  record([
    ...[...earlier].filter(([name]) => keep.includes(name)),
    ...[...fresh].map(([name, hash]): [string, string[]] => [name, [hash]]),
  ]);
  return [...fresh.keys()];
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesUnder(join(folder, entry.name)).map((name) => `${entry.name}/${name}`) : entry.name,
    );
}

/** Null when the place is free. Anything there but a plain file gets a hash that no file has. */
async function presentHash(folder: string, name: string): Promise<string | null> {
  let path = folder;
  for (const part of name.split('/').slice(0, -1)) {
    path = join(path, part);
    const parent = statSync(path, { throwIfNoEntry: false });
    if (!parent) return null;
    if (!parent.isDirectory()) return 'blocked';
  }
  const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
  if (!stats) return null;
  return stats.isFile() ? hashOf(join(folder, name)) : 'blocked';
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex').slice(0, 32);
}

function removeEmpty(path: string, upTo: string): void {
  try {
    for (let at = path; at.length > upTo.length; at = dirname(at)) rmdirSync(at);
  } catch {
    // It still holds something.
  }
}

/** What a killed export left behind can be gigabytes. */
function clearAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = name.startsWith(STAGING) ? Number.parseInt(name.slice(STAGING.length), 10) : 0;
    try {
      if (pid > 0) process.kill(pid, 0);
    } catch (error) {
      if (codeOf(error) === 'ESRCH') rmSync(join(folder, name), { recursive: true, force: true });
    }
  }
}
