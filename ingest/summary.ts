import { basename } from 'node:path';
import type { Notice } from '../model/notice.js';
import { countCatalogueTasks } from '../store/catalogues.js';
import type { Queryable } from '../store/database.js';
import { readNotices, readWarnings } from '../store/notices.js';
import { countEpisodes } from '../store/run-records.js';
import type { RunPlan } from './plan.js';
import type { Scan } from './scan.js';
import type { Changes } from './settle-run.js';

export interface IngestedRun extends Changes {
  run: string;
  benchmark: string | null;
  format: string;
  root: string;
  episodes: number;
  unscored: number;
}

export interface IngestSummary {
  /** The runs under the paths that were ingested. */
  rows: IngestedRun[];
  /** All of the store's catalogues. */
  catalogues: { benchmark: string | null; tasks: number; with_reference_steps: number }[];
  /** Every warning about these paths, also those of an earlier ingest that still hold. */
  warnings: Notice[];
  /** Which columns of each table were used, how many scores were joined, and what has followed its logs. */
  notes: string[];
  /** How many labels lost their episodes in this ingest. A warning for each run says how to get them back. */
  orphaned: number;
  /** How many files were in no known format. The audit lists them. */
  skipped: number;
  /** False when the store was already up to date. */
  changed: boolean;
}

export async function summariseIngest(
  database: Queryable,
  plans: readonly RunPlan[],
  scans: readonly Scan[],
  changes?: ReadonlyMap<string, Changes>,
): Promise<Pick<IngestSummary, 'rows' | 'catalogues' | 'warnings' | 'notes'>> {
  const totals = await countEpisodes(database);
  const catalogues = await countCatalogueTasks(database);
  const warnings = await readWarnings(database);
  const runIds = new Set<string | null>(plans.map(({ record }) => record.run_id));
  const scoreFiles = new Set(plans.map(({ registered }) => registered.scores?.path));
  const joined = (await readNotices(database, 'scores')).filter(({ file }) => scoreFiles.has(file));
  return {
    rows: plans.map(({ record: { run, run_id, format, root } }) => {
      const { benchmark = null, episodes = 0, unscored = 0 } = totals.find((row) => row.run_id === run_id) ?? {};
      const changed = changes?.get(run_id) ?? { added: 0, updated: 0, removed: 0 };
      return { run, benchmark, format, root, episodes, unscored, ...changed };
    }),
    catalogues,
    notes: [...scans.flatMap((scan) => scan.notices), ...joined]
      .filter(({ code }) => code === 'table_columns' || code === 'joined_scores')
      .map(({ file, message }) => `In ${basename(file)}, ${message}.`),
    warnings: warnings
      .filter(
        ({ run_id, file }) => runIds.has(run_id) || scoreFiles.has(file) || scans.some((scan) => scan.covers(file)),
      )
      .map(({ run_id, ...notice }) => notice),
  };
}
