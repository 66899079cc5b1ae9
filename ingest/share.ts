import { UsageError } from '../model/errors.js';
import type { Registry } from '../store/registry.js';
import { checkShard, isInShard, type Shard } from '../store/shard.js';
import type { FoundSource } from './run-identity.js';

/** Every shard reads these for the run's probes, by which a merge knows the shards of one run on any machine. */
const COMMON_SOURCES = 5;

export interface SharedSource extends FoundSource {
  /** For a source that a shard reads only in part: the shard whose episodes are kept, or false for none. */
  keeps?: Shard | false;
}

/** Sets the share that the store reads from this ingest on. */
export function chooseShard(registry: Registry, given: string | undefined): void {
  if (given === undefined) return;
  const shard = checkShard(given);
  if (shard !== undefined && shard !== registry.shard && registry.runs.some(({ removed }) => !removed)) {
    const held = registry.shard === undefined ? 'runs already' : `shard ${registry.shard}`;
    throw new UsageError(`This store has ${held}. Give shard ${shard} a --store of its own, and merge the stores.`);
  }
  registry.shard = shard;
}

/** The sources of a run that a shard has to read. Those that it reads only in part say so in their stamps. */
export function pickShare(sources: Map<string, FoundSource>, shard: Shard): Map<string, SharedSource> {
  if (shard === undefined) return sources;
  return new Map(
    [...sources].flatMap(([name, source], at): [string, SharedSource][] => {
      const task = source.findTask?.();
      if (task !== undefined && isInShard(shard, task)) return [[name, source]];
      if (task !== undefined && at >= COMMON_SOURCES) return [];
      const keeps = task === undefined && shard;
      return [[name, { ...source, stamp: `${source.stamp} shard ${shard}`, keeps }]];
    }),
  );
}
