import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { TrajscopeError } from '../../model/errors.js';
import { readVersionedFile, validated, writeJsonFile } from '../text-file.js';

const VERSION = 1;
export const MANIFEST_FILE = 'trajscope-spark.json';

const MANIFEST = z.object({
  /** It ends the name of each Parquet file, so that a question never reads the files of two jobs. */
  job: z.string().regex(/^\w+$/),
  /** By the table's folder. */
  tables: z.record(
    z.string(),
    z.object({ files: z.int(), columns: z.array(z.object({ name: z.string(), type: z.string() })) }),
  ),
});

/** What an ingest on Spark wrote. */
export type Manifest = z.infer<typeof MANIFEST>;

export function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST_FILE);
  if (!existsSync(path)) {
    throw new TrajscopeError(
      `${folder} has no ${MANIFEST_FILE}. --spark reads a folder that \`trajscope ingest PATH --spark FOLDER\` wrote.`,
    );
  }
  return validated(MANIFEST, readVersionedFile(path, VERSION), path);
}

export function writeManifest(folder: string, manifest: Manifest): void {
  writeJsonFile(join(folder, MANIFEST_FILE), { version: VERSION, ...manifest });
}
