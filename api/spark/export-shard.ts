import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { recompute } from '../../analysis/detectors/recompute.js';
import { loadPlugins } from '../../ingest/plugins/load.js';
import type { Notice } from '../../model/notice.js';
import { exportViews } from '../../reports/exports/views.js';
import { exportPrivateTables, followOutline, keepOwnTasks, openCopy } from '../../store/spark/shards.js';
import { applyPlugins } from '../plugins.js';

export interface ShardOrder {
  /** The folders of the shard's store and of the saved outline. */
  store: string;
  outline: string;
  shard: string;
  offset: number;
  plugins: readonly string[];
}

export interface ExportedShard {
  /** The number of rows, by the table's folder. */
  counts: Record<string, number>;
  warnings: Notice[];
}

/** Writes a shard's part of the whole as Parquet. It changes only a copy of the store, and so can be tried again. */
export async function exportShard(order: ShardOrder, folder: string): Promise<ExportedShard> {
  const copy = join(folder, 'store');
  const store = await openCopy(order.store, copy);
  try {
    await store.write(async (write) => {
      const transaction = await write.transaction();
      await followOutline(transaction, order.outline, order.offset);
      await keepOwnTasks(transaction, order.shard);
      // Findings about an ending rest on the score and on the catalogue.
      await recompute(transaction, 0);
    });
    const warnings = await applyPlugins(store, await loadPlugins(order.plugins));
    const { counts } = await store.withSnapshot(() => exportViews(store, folder, 'parquet', {}));
    return { counts: { ...counts, ...(await exportPrivateTables(store.layout, folder)) }, warnings };
  } finally {
    store.close();
    rmSync(copy, { recursive: true, force: true });
  }
}
