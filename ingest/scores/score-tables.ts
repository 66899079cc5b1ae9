import { causeOf } from '../../files/disk.js';
import type { LogFiles } from '../../files/log-files.js';
import { isInside } from '../../files/media.js';
import { groupBy } from '../../model/collections.js';
import { TrajscopeError, UsageError } from '../../model/errors.js';
import type { Notice } from '../../model/notice.js';
import type { RegisteredRun, Registry, ScoreFile } from '../../store/registry.js';
import { isInShard } from '../../store/shard.js';
import { type Discovery, exists } from '../discover.js';
import type { EpisodeDraft } from '../draft.js';
import { readEpisodes } from '../formats/table/episodes.js';
import { describeColumns, readResults } from '../formats/table/results.js';
import type { RunPlan } from '../plan.js';
import { Reading } from '../reading.js';

export interface ScoreRow extends Pick<EpisodeDraft, 'task_id' | 'score'> {
  line: number | null;
  /** Each is empty or null where the table does not give it. */
  run: string;
  model: string;
  attempt: number | null;
}

export const formatSystem = ({ run, model }: ScoreRow): string => `${run}\n${model}`;

/** A table that `--scores` named, with the runs that it was named for. */
export interface ScoreTable {
  path: string;
  runs: RegisteredRun[];
  /** Null when it could not be read. */
  rows: ScoreRow[] | null;
  /** Whether all of its rows name one run and model, also those that are another shard's. */
  isOfOneSystem: boolean;
  notices: Notice[];
}

/** Throws when a table can't be used, which is worth knowing before any log is read. */
export async function checkScoreFile(file: ScoreFile, files: LogFiles): Promise<void> {
  if (!(await exists(files, file.path))) throw new TrajscopeError(`There is no file ${file.path}.`);
  await readRows(file, new Reading(files)).catch((error) => {
    throw error instanceof UsageError
      ? error
      : new TrajscopeError(`Cannot read the scores in ${file.path}: ${causeOf(error)}.`);
  });
}

/** Those of all runs in the store. */
export async function readScoreTables(
  discovery: Discovery,
  plans: readonly RunPlan[],
  registry: Registry,
  files: LogFiles,
): Promise<ScoreTable[]> {
  assignScoreFiles(discovery, plans, registry);
  return readAssignedTables(registry, files);
}

/** Those that the registry's runs have already. */
export async function readAssignedTables(registry: Registry, files: LogFiles): Promise<ScoreTable[]> {
  const tables: ScoreTable[] = [];
  const present = registry.runs.filter((run) => !run.removed);
  for (const own of groupBy(present, ({ scores }) => (scores ? describeFile(scores) : '')).values()) {
    const file = own[0]?.scores;
    if (!file) continue;
    const reading = new Reading(files);
    const rows = await readRows(file, reading).catch((error) => {
      const kept = 'The store keeps the scores that it had from there; name the file again with --scores';
      reading.warn('bad_table', file.path, `not read: ${causeOf(error)}. ${kept}`);
      return null;
    });
    const share = rows?.filter(({ task_id }) => isInShard(registry.shard, task_id)) ?? null;
    const isOfOneSystem = new Set(rows?.map(formatSystem)).size === 1;
    tables.push({ path: file.path, runs: own, rows: share, isOfOneSystem, notices: reading.notices });
  }
  return tables;
}

/** A run keeps its table, also when its folder moves. A new run takes that of the nearest path above it. */
function assignScoreFiles({ scores, results }: Discovery, plans: readonly RunPlan[], { inputs }: Registry): void {
  for (const input of inputs) {
    if (scores !== undefined && results.some(({ path }) => isInside(path, input.path)))
      input.scores = scores ?? undefined;
  }
  const nearestFirst = inputs.filter((input) => input.scores).sort((a, b) => b.path.length - a.path.length);
  for (const { registered: run } of plans) {
    if (scores !== undefined) run.scores = scores;
    else if (run.scores === undefined) run.scores = nearestFirst.find(({ path }) => isInside(path, run.root))?.scores;
  }
}

function describeFile({ path, score, scoreMax, map, encoding }: ScoreFile): string {
  return JSON.stringify([path, score, scoreMax, map, encoding]);
}

async function readRows(file: ScoreFile, reading: Reading): Promise<ScoreRow[]> {
  reading.encoding = file.encoding;
  await reading.files.reach(file.path);
  const { columns, rows, scale } = await readResults(file.path, reading, file, 'joined');
  reading.note('table_columns', file.path, describeColumns(columns));
  const drafts = readEpisodes(columns, rows, scale, file.path, reading);
  return rows.map((row, at) => {
    const { score = null, attempt = null, attemptStated } = drafts[at] ?? {};
    const task_id = columns.cell(row, 'task_id');
    const { line } = row;
    const isInRange = score === null || (score >= 0 && score <= 1 + 1e-9);
    if (!isInRange) {
      const message = `the score ${columns.cell(row, 'score')} is outside the scale, and ${score < 0 ? 'counts as 0' : 'is left out'}`;
      reading.warn('score_out_of_range', file.path, message, { line, task_id });
    }
    return {
      task_id,
      line,
      score: isInRange ? score : score < 0 ? 0 : null,
      run: columns.cell(row, 'run'),
      model: columns.cell(row, 'model'),
      attempt: attemptStated ? attempt : null,
    };
  });
}
