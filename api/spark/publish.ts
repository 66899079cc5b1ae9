import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TrajscopeError } from '../../model/errors.js';
import { listOf } from '../../model/text.js';
import type { ColumnSpec } from '../../store/columns.js';
import { MANIFEST_FILE, type Manifest, readManifest, writeManifest } from '../../store/spark/output.js';
import type { ExportedShard } from './export-shard.js';

export const SUMMARY_FILE = 'ingest.json';

/** Every shard has all of their rows. */
const WHOLE_IN_EACH = ['runs', 'private/run'];

/** Moves the shards' files into one folder of tables, and writes its manifest. */
export function gatherShards(
  shards: readonly (ExportedShard & { folder: string })[],
  columns: Readonly<Record<string, ColumnSpec[]>>,
  folder: string,
): void {
  const manifest: Manifest = { job: randomBytes(6).toString('hex'), tables: {} };
  for (const [table, own] of Object.entries(columns)) {
    // A table without rows has one file that is in no partition, and Spark refuses that beside partitions.
    const filled = WHOLE_IN_EACH.includes(table) ? [] : shards.filter(({ counts }) => counts[table]);
    const files = (filled.length > 0 ? filled : shards.slice(0, 1)).flatMap((shard) =>
      readdirSync(join(shard.folder, table), { recursive: true, encoding: 'utf8' })
        .filter((name) => statSync(join(shard.folder, table, name)).isFile())
        .map((name) => ({ from: join(shard.folder, table, name), place: join(folder, table, dirname(name)) })),
    );
    for (const [at, { from, place }] of files.entries()) {
      mkdirSync(place, { recursive: true });
      renameSync(from, join(place, `part-${String(at).padStart(5, '0')}-${manifest.job}.parquet`));
    }
    manifest.tables[table] = { files: files.length, columns: own };
  }
  writeManifest(folder, manifest);
}

/** Only an earlier job's output is ever replaced. */
export function checkReplaceable(folder: string): void {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory())
    throw new TrajscopeError(`Cannot write into ${folder}: it is a file, not a folder.`);
  if (statSync(folder).dev !== statSync(dirname(folder)).dev) {
    throw new TrajscopeError(`${folder} is a mount point, which cannot be replaced. Name a folder within it.`);
  }
  const job = existsSync(join(folder, MANIFEST_FILE)) ? readManifest(folder).job : undefined;
  const isOurs = (name: string): boolean =>
    job !== undefined && ([MANIFEST_FILE, SUMMARY_FILE].includes(name) || name.endsWith(`-${job}.parquet`));
  const foreign = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && !isOurs(entry.name))
    .map(({ name }) => name);
  if (foreign.length > 0) {
    throw new TrajscopeError(
      `${folder} has ${listOf(foreign, 4)}, which no job on Spark wrote. Move what is in the way, or choose another folder.`,
    );
  }
}

/** The folder has one job's whole output or, between two renames, none. `aside` gets the earlier output. */
export function replaceOutput(folder: string, made: string, aside: string): void {
  checkReplaceable(folder);
  if (existsSync(folder)) renameSync(folder, aside);
  renameSync(made, folder);
}
