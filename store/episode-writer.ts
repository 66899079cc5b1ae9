import type { EpisodeRecord } from '../model/episode.js';
import type { Verdict } from '../model/finding.js';
import type { Chunk } from './columns.js';
import { STEP_TABLES, type StepChunks, type StepColumns } from './step-chunks.js';
import type { TableWriter } from './table-writer.js';
import type { Transaction } from './transaction.js';

export const EPISODE_TABLES = ['op', 'action', 'step', 'checked', 'finding', 'episode'] as const;

/** An episode without its steps, and what the detectors made of it. */
export interface CheckedEpisode {
  episode: Omit<EpisodeRecord, 'episode_id'> & { actions_hash: string };
  verdicts: Verdict[];
}

/** Appends whole episodes, and gives them their ids. */
export class EpisodeWriter {
  private nextId: number;

  private constructor(
    private readonly tables: Record<(typeof EPISODE_TABLES)[number], TableWriter>,
    readonly firstId: number,
  ) {
    this.nextId = firstId;
  }

  static async open(transaction: Transaction): Promise<EpisodeWriter> {
    const tables = {
      op: await transaction.table('op'),
      action: await transaction.table('action'),
      step: await transaction.table('step'),
      checked: await transaction.table('checked'),
      finding: await transaction.table('finding'),
      episode: await transaction.table('episode'),
    };
    const firstId = await findNextEpisodeId(transaction);
    transaction.markRechecked(firstId);
    return new EpisodeWriter(tables, firstId);
  }

  get stepColumns(): StepColumns {
    const { step, action, op } = this.tables;
    return { step: step.columns, action: action.columns, op: op.columns };
  }

  /** `steps` are those of exactly these episodes, in their order. Returns the first of their ids, which run on. */
  write(episodes: readonly CheckedEpisode[], steps: StepChunks): number {
    for (const table of STEP_TABLES) for (const chunk of steps[table]) this.writeSteps(this.tables[table], chunk);
    for (const { episode, verdicts } of episodes) {
      const episode_id = this.nextId++;
      this.tables.episode.append(episode, { episode_id });
      writeVerdicts(this.tables, episode_id, verdicts);
    }
    return this.nextId - episodes.length;
  }

  private writeSteps(table: TableWriter, chunk: Chunk): void {
    const ids = chunk.columns[table.columns.findIndex(({ name }) => name === 'episode_id')]?.values;
    if (!(ids instanceof Int32Array)) throw new Error('The steps have no episode');
    for (let row = 0; row < ids.length; row++) ids[row] = (ids[row] ?? 0) + this.nextId;
    table.appendChunk(chunk);
  }
}

export async function findNextEpisodeId(transaction: Transaction): Promise<number> {
  const [last] = await transaction.query<{ id: number | null }>('SELECT max(episode_id) AS id FROM private.episode');
  return (last?.id ?? 0) + 1;
}

export function writeVerdicts(
  tables: Record<'checked' | 'finding', TableWriter>,
  episode_id: number,
  verdicts: readonly Verdict[],
): void {
  for (const { detector, findings } of verdicts) {
    const key = { episode_id, detector };
    tables.checked.append(key);
    for (const finding of findings) tables.finding.append(finding, key);
  }
}

/** Deletes sources of one run with their episodes and notices; all of them when `sources` is not given. */
export async function deleteSources(transaction: Transaction, runId: string, sources?: string[]): Promise<void> {
  if (sources?.length === 0) return;
  const among = sources ? ` AND source IN (SELECT unnest(from_json($sources, '["VARCHAR"]')))` : '';
  const chosen = `run_id = $run${among}`;
  const parameters = { run: runId, ...(sources && { sources: JSON.stringify(sources) }) };
  for (const table of EPISODE_TABLES) {
    await transaction.run(
      `DELETE FROM private.${table} WHERE episode_id IN (SELECT episode_id FROM private.episode WHERE ${chosen})`,
      parameters,
    );
  }
  await transaction.run(`DELETE FROM private.source WHERE ${chosen}`, parameters);
  await transaction.run(`DELETE FROM private.notice WHERE ${chosen}`, parameters);
}
