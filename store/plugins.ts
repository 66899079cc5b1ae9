import { join } from 'node:path';
import { z } from 'zod';
import { groupBy } from '../model/collections.js';
import type { Verdict } from '../model/finding.js';
import type { Queryable } from './database.js';
import { appendVerdicts, dropFindings, dropSignature, IS_PLUGINS } from './findings.js';
import type { Layout } from './layout.js';
import { readVersionedFile, validated, writeJsonFile } from './text-file.js';
import type { Transaction } from './transaction.js';

const VERSION = 1;

const part = z.object({ name: z.string(), file: z.string().nullable() });
const pluginNotes = z.object({
  formats: z.array(part).default([]),
  detectors: z.array(part.extend({ title: z.string(), rule: z.string() })).default([]),
});

/** What plug-ins have been used on the store. Their files are noted for messages alone, and are never loaded from here. */
export type PluginNotes = z.infer<typeof pluginNotes>;

export function readPluginNotes({ folder }: Layout): PluginNotes {
  const path = join(folder, 'plugins.json');
  return validated(pluginNotes, readVersionedFile(path, VERSION), path);
}

/** The caller holds the write lock. */
export function writePluginNotes({ folder }: Layout, notes: PluginNotes): void {
  writeJsonFile(join(folder, 'plugins.json'), { version: VERSION, ...notes });
}

export function listSources(database: Queryable, run_id: string): Promise<{ source: string }[]> {
  return database.query('SELECT source FROM private.source WHERE run_id = $run_id', { run_id });
}

/** For each run, a hash that changes with anything that a detector is given, but for what follows from its own findings. */
export function digestRuns(database: Queryable): Promise<{ run_id: string; run: string; digest: string }[]> {
  return database.query(`
    WITH parts AS (
      SELECT run_id, md5(e::VARCHAR) AS part FROM (SELECT * EXCLUDE (explained) FROM episodes) e
      UNION ALL SELECT run_id, stamp FROM private.source)
    SELECT run_id, run, md5(string_agg(part, '' ORDER BY part)) AS digest
    FROM parts JOIN runs USING (run_id) GROUP BY run_id, run ORDER BY run`);
}

/** By detector and run id: what each was last run on. */
export async function readPluginSignatures(database: Queryable): Promise<Map<string, Record<string, string>>> {
  const rows = await database.query<{ detector: string; signature: string }>(
    `SELECT detector, signature FROM private.detector WHERE ${IS_PLUGINS}`,
  );
  return new Map(rows.map(({ detector, signature }) => [detector, JSON.parse(signature)]));
}

/** A merge brings notes without signatures, and signatures outlast a lost file of notes. */
export async function hasPluginDetectors(database: Queryable, layout: Layout): Promise<boolean> {
  return readPluginNotes(layout).detectors.length > 0 || (await readPluginSignatures(database)).size > 0;
}

/** Null forgets the detector with all its findings. */
export async function writePluginSignature(
  transaction: Transaction,
  detector: string,
  signatures: Record<string, string> | null,
): Promise<void> {
  await dropSignature(transaction, detector);
  if (signatures) await transaction.append('detector', [{ detector, signature: JSON.stringify(signatures) }]);
  else await dropFindings(transaction, 'detector = $detector', { detector });
}

/** Replaces what one detector made of one run. */
export async function replacePluginVerdicts(
  transaction: Transaction,
  place: { detector: string; run_id: string },
  findings: ReadonlyMap<number, Verdict['findings']>,
): Promise<void> {
  const ofRun = 'episode_id IN (SELECT episode_id FROM private.episode WHERE run_id = $run_id)';
  await dropFindings(transaction, `detector = $detector AND ${ofRun}`, place);
  await appendVerdicts(
    transaction,
    [...findings].map(([episode_id, own]) => ({ episode_id, verdicts: [{ detector: place.detector, findings: own }] })),
  );
}

const IDENTITY = 'json_array(run_id, task_id, attempt, fingerprint, score, ending, step_count)::VARCHAR AS identity';

/** Gives an episode that was read again, and is the same, the verdicts that plug-ins gave it before. */
export async function carryPluginVerdicts(before: Queryable, now: Transaction, firstFreshId: number): Promise<void> {
  if (!(await hasPluginDetectors(before, now.layout))) return;
  const rows = await before.query<Verdict['findings'][number] & { identity: string; detector: string; found: boolean }>(
    `SELECT ${IDENTITY}, detector, step, last_step, evidence, evidence IS NOT NULL AS found
     FROM private.checked JOIN private.episode USING (episode_id) LEFT JOIN private.finding USING (episode_id, detector)
     WHERE ${IS_PLUGINS}`,
  );
  if (rows.length === 0) return;
  const earlier = groupBy(rows, ({ identity }) => identity);
  const fresh = await now.query<{ episode_id: number; identity: string }>(
    `SELECT episode_id, ${IDENTITY} FROM private.episode WHERE episode_id >= ${firstFreshId}`,
  );
  const carried = fresh.map(({ episode_id, identity }) => ({
    episode_id,
    verdicts: [...groupBy(earlier.get(identity) ?? [], (row) => row.detector)].map(([detector, own]) => ({
      detector,
      findings: own.filter(({ found }) => found),
    })),
  }));
  await appendVerdicts(now, carried);
}
