import { type ByTable, byTable, EPISODE_TABLES, type EpisodeChunks, type EpisodeColumns } from './episode-chunks.js';
import type { TableWriter } from './table-writer.js';
import type { Transaction } from './transaction.js';

/** Appends whole episodes, and gives them their ids. */
export class EpisodeWriter {
  private nextId: number;

  private constructor(
    private readonly tables: ByTable<TableWriter>,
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

  get columns(): EpisodeColumns {
    return byTable((table) => this.tables[table].columns);
  }

  /** Returns the first of the episodes' ids, which run on. */
  write(chunks: EpisodeChunks): number {
    const first = this.nextId;
    for (const name of EPISODE_TABLES) {
      const table = this.tables[name];
      const idColumn = table.columns.findIndex((column) => column.name === 'episode_id');
      for (const chunk of chunks[name]) {
        const ids = chunk.columns[idColumn]?.values;
        if (!(ids instanceof Int32Array)) throw new Error(`The rows of ${name} have no episode`);
        for (let row = 0; row < ids.length; row++) ids[row] = (ids[row] ?? 0) + first;
        table.appendChunk(chunk);
      }
    }
    for (const { rows } of chunks.episode) this.nextId += rows;
    return first;
  }
}

export async function findNextEpisodeId(transaction: Transaction): Promise<number> {
  const [last] = await transaction.query<{ id: number | null }>('SELECT max(episode_id) AS id FROM private.episode');
  return (last?.id ?? 0) + 1;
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
