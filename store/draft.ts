import {
  closeSync,
  existsSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../model/errors.js';
import { Database } from './database.js';
import { copyChangedBlocks } from './database-blocks.js';
import { HeldFile, stampOf } from './held-file.js';
import type { Layout } from './layout.js';

// A write goes to a draft, which then replaces the database in one rename. The file that it replaces stays as the spare,
// and is the next write's draft once the few blocks that it lacks are copied. The callers hold the write lock.

const SPARE = 'spare-';
const RENAME_TRIES = 100;

export const draftFolder = (layout: Layout): string => join(layout.work, 'draft');
const draftFile = (layout: Layout): string => join(draftFolder(layout), 'trajscope.duckdb');

/** The name says which state of which file the spare precedes, so a restored, copied or edited one is never trusted. */
function nameSpare(layout: Layout, spare: string, database: string): string {
  return join(layout.work, `${SPARE}${stampOf(spare)}-${stampOf(database)}`.replaceAll(':', '_'));
}

function listSpares(layout: Layout): string[] {
  return readdirSync(layout.work).flatMap((name) => (name.startsWith(SPARE) ? join(layout.work, name) : []));
}

/** Clears what an interrupted write left. */
export function clearDraft(layout: Layout): void {
  rmSync(draftFolder(layout), { recursive: true, force: true });
}

/** Returns the path of a file that equals the database. It does not exist yet when the database doesn't. */
export async function makeDraft(layout: Layout): Promise<string> {
  mkdirSync(draftFolder(layout), { recursive: true });
  for (const spare of listSpares(layout)) {
    const isUsable = (await isUnused(spare).catch(() => false)) && spare === nameSpare(layout, spare, layout.database);
    if (isUsable) renameSync(spare, draftFile(layout));
    else rmSync(spare);
  }
  if (existsSync(layout.database)) catchUp(layout, draftFile(layout), false);
  return draftFile(layout);
}

function catchUp(layout: Layout, path: string, isFlushed: boolean): void {
  const copy = openSync(path, existsSync(path) ? 'r+' : 'w+');
  const original = HeldFile.hold(layout.database);
  try {
    const { mode } = fstatSync(original.descriptor);
    if (fstatSync(copy).mode !== mode) fchmodSync(copy, mode);
    copyChangedBlocks(original.descriptor, copy);
    if (isFlushed) fsyncSync(copy);
  } finally {
    original.release();
    closeSync(copy);
  }
}

/** False, or an error, when the file has another name, as in a backup of hard links, or is still being read. */
async function isUnused(path: string): Promise<boolean> {
  const stats = lstatSync(path);
  if (!stats.isFile() || stats.nlink > 1) return false;
  // Only on Windows do locks also exclude the process that holds them.
  for (const name of process.platform === 'win32' ? [] : readdirSync('/dev/fd')) {
    const open = statSync(`/dev/fd/${name}`, { throwIfNoEntry: false });
    if (open?.ino === stats.ino) return false;
  }
  (await Database.open(path, { threads: '1' })).close();
  return true;
}

/** Puts the draft, which is closed and on the disk, in the database's place. */
export async function publishDraft(layout: Layout): Promise<void> {
  const isFirst = !existsSync(layout.database);
  if (!isFirst) tryForSpare(() => linkSync(layout.database, nameSpare(layout, layout.database, draftFile(layout))));
  for (let tries = 1; ; tries++) {
    try {
      renameSync(draftFile(layout), layout.database);
      break;
    } catch (error) {
      // Windows refuses to replace an open file. Readers let go of it when they are idle.
      if (!['EPERM', 'EBUSY', 'EACCES'].includes(codeOf(error) ?? '') || tries === RENAME_TRIES) throw error;
      await sleep(100);
    }
  }
  if (!isFirst) return;
  tryForSpare(() => {
    catchUp(layout, draftFile(layout), true);
    renameSync(draftFile(layout), nameSpare(layout, draftFile(layout), layout.database));
  });
}

function tryForSpare(make: () => void): void {
  try {
    make();
  } catch {
    // The disk is full, or has no hard links. The next write then copies the whole database.
  }
}
