import { sum } from '../model/collections.js';
import { channelOfStep, type Episode } from '../model/episode.js';
import type { Verdict } from '../model/finding.js';
import { type Chunk, ChunkBuilder, type ColumnSpec, weighChunk } from './columns.js';
import type { Content } from './identity/content.js';

export const EPISODE_TABLES = ['op', 'action', 'step', 'checked', 'finding', 'episode'] as const;

type Table = (typeof EPISODE_TABLES)[number];
export type ByTable<Value> = Record<Table, Value>;
export type EpisodeColumns = ByTable<readonly ColumnSpec[]>;

/** All rows of some episodes, in which `episode_id` counts those episodes from 0. */
export type EpisodeChunks = ByTable<Chunk[]>;

export function byTable<Value>(make: (table: Table) => Value): ByTable<Value> {
  return {
    op: make('op'),
    action: make('action'),
    step: make('step'),
    checked: make('checked'),
    finding: make('finding'),
    episode: make('episode'),
  };
}

/** Lays out episodes for their tables. It needs no database, so any thread can do it. */
export class EpisodeChunker {
  private chunks: EpisodeChunks = byTable(() => []);
  private readonly builders: ByTable<ChunkBuilder>;
  private episodes = 0;
  private chunkBytes = 0;

  constructor(columns: EpisodeColumns) {
    this.builders = byTable(
      (table) =>
        new ChunkBuilder(columns[table], (chunk) => {
          this.chunks[table].push(chunk);
          this.chunkBytes += weighChunk(chunk);
        }),
    );
  }

  add(episode: Episode, { fingerprint, actions }: Content, verdicts: readonly Verdict[]): void {
    const { builders } = this;
    const episode_id = this.episodes++;
    builders.episode.append({ episode_id, fingerprint, actions_hash: actions }, episode);
    writeVerdicts(builders, episode_id, verdicts);
    for (const step of episode.steps) {
      builders.step.append(step, { episode_id, channel: channelOfStep(step) });
      for (const action of step.actions) {
        builders.action.append(action, { episode_id, step: step.step });
        let number = 0;
        for (const op of action.ops) {
          builders.op.append(op, { episode_id, step: step.step, action: action.action, op: ++number });
        }
      }
    }
  }

  /** About the size of what `finish` would give. */
  get bytes(): number {
    return sum(EPISODE_TABLES.map((table) => this.builders[table].bytes)) + this.chunkBytes;
  }

  /** Gives the episodes away, and starts again. */
  finish(): EpisodeChunks {
    for (const table of EPISODE_TABLES) this.builders[table].drain();
    const { chunks } = this;
    this.chunks = byTable(() => []);
    this.episodes = 0;
    this.chunkBytes = 0;
    return chunks;
  }
}

export function writeVerdicts(
  tables: Record<'checked' | 'finding', Pick<ChunkBuilder, 'append'>>,
  episode_id: number,
  verdicts: readonly Verdict[],
): void {
  for (const { detector, findings } of verdicts) {
    const key = { episode_id, detector };
    tables.checked.append(key);
    for (const finding of findings) tables.finding.append(finding, key);
  }
}

/** The bulk of some chunks, which can move to another thread without a copy. */
export function listTextBuffers(chunks: EpisodeChunks): ArrayBuffer[] {
  const columns = EPISODE_TABLES.flatMap((table) => chunks[table].flatMap((chunk) => chunk.columns));
  return columns.flatMap(({ texts }) => texts?.bytes.buffer ?? []);
}
