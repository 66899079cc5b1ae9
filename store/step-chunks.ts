import { sum } from '../model/collections.js';
import { channelOfStep, type Step } from '../model/episode.js';
import { type Chunk, ChunkBuilder, type ColumnSpec, weighChunk } from './columns.js';

export const STEP_TABLES = ['step', 'action', 'op'] as const;

type ByTable<Value> = Record<(typeof STEP_TABLES)[number], Value>;
export type StepColumns = ByTable<readonly ColumnSpec[]>;

/** The steps of some episodes, in which `episode_id` counts those episodes from 0. */
export type StepChunks = ByTable<Chunk[]>;

/** Lays out steps, actions and ops for their tables. It needs no database, so any thread can do it. */
export class StepChunker {
  private chunks: StepChunks = { step: [], action: [], op: [] };
  private readonly builders: ByTable<ChunkBuilder>;
  private episodes = 0;
  private chunkBytes = 0;

  constructor(columns: StepColumns) {
    const builderOf = (table: keyof StepChunks): ChunkBuilder =>
      new ChunkBuilder(columns[table], (chunk) => {
        this.chunks[table].push(chunk);
        this.chunkBytes += weighChunk(chunk);
      });
    this.builders = { step: builderOf('step'), action: builderOf('action'), op: builderOf('op') };
  }

  addEpisode(steps: readonly Step[]): void {
    const { builders } = this;
    const episode_id = this.episodes++;
    for (const step of steps) {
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
    return sum(STEP_TABLES.map((table) => this.builders[table].bytes)) + this.chunkBytes;
  }

  /** Gives the episodes away, and starts again. */
  finish(): StepChunks {
    for (const table of STEP_TABLES) this.builders[table].drain();
    const { chunks } = this;
    this.chunks = { step: [], action: [], op: [] };
    this.episodes = 0;
    this.chunkBytes = 0;
    return chunks;
  }
}

/** The bulk of some chunks, which can move to another thread without a copy. */
export function listTextBuffers(chunks: StepChunks): ArrayBuffer[] {
  const columns = STEP_TABLES.flatMap((table) => chunks[table].flatMap((chunk) => chunk.columns));
  return columns.flatMap(({ texts }) => texts?.bytes.buffer ?? []);
}
