import { basename, join } from 'node:path';
import { LogFiles } from '../../files/log-files.js';
import { rebuildTasks } from '../../ingest/merge-tasks.js';
import { joinScores } from '../../ingest/scores/join.js';
import { readAssignedTables } from '../../ingest/scores/score-tables.js';
import type { IngestSummary } from '../../ingest/summary.js';
import { compareText } from '../../model/collections.js';
import { describeNotice, type Notice } from '../../model/notice.js';
import { countCatalogueTasks } from '../../store/catalogues.js';
import { layoutOf } from '../../store/layout.js';
import { readNotices } from '../../store/notices.js';
import { describeShards } from '../../store/shard.js';
import { openCopy, outlineShards, saveOutline } from '../../store/spark/shards.js';

export interface IngestedShard {
  store: string;
  summary: IngestSummary;
}

/** Settles what no shard can know alone, and saves it in `folder`. The summary is that of one ingest. */
export async function makeOutline(
  shards: readonly [IngestedShard, ...IngestedShard[]],
  folder: string,
): Promise<{ offsets: number[]; summary: IngestSummary; skipped: string[] }> {
  const [first] = shards;
  const store = await openCopy(first.store, join(folder, 'store'));
  try {
    return await store.write(async (write) => {
      const outline = await write.transaction();
      const outlined = await outlineShards(
        outline,
        shards.map((shard) => layoutOf(shard.store)),
        folder,
      );
      await joinScores(outline, await readAssignedTables({ ...write.registry, shard: undefined }, new LogFiles()));
      await rebuildTasks(outline);
      await saveOutline(outline, folder);

      const runs = await outline.query<{
        run_id: string;
        run: string;
        benchmark: string | null;
        episodes: number;
        unscored: number;
      }>(
        `SELECT run_id, r.run, r.benchmark, count(episode_id) AS episodes, count(episode_id) - count(score) AS unscored
         FROM runs r LEFT JOIN episodes USING (run_id) GROUP BY ALL`,
      );
      // What a shard says of its share, and of the table of scores, is not true of the whole.
      const ofShares = new Set(outlined.flatMap(({ scoreNotices }) => scoreNotices.map(describeNotice)));
      const ofWhole = (await readNotices(outline, 'scores')).map(({ run_id, ...notice }) => notice);
      const describeJoin = (notices: readonly Notice[] = []): string[] =>
        notices.flatMap(({ code, file, message }) =>
          code === 'joined_scores' ? `In ${basename(file)}, ${message}.` : [],
        );
      const told = first.summary.rows.flatMap((row) => runs.find(({ run }) => run === row.run) ?? []);
      const outdated = [...(await describeShards(outline, told)), ...describeJoin(outlined[0]?.scoreNotices)];
      const summary: IngestSummary = {
        ...first.summary,
        rows: first.summary.rows.map((row) => {
          const { benchmark = null, episodes = 0, unscored = 0 } = runs.find(({ run }) => run === row.run) ?? {};
          return { ...row, benchmark, episodes, unscored, added: episodes };
        }),
        catalogues: await countCatalogueTasks(outline),
        notes: [...first.summary.notes.filter((note) => !outdated.includes(note)), ...describeJoin(ofWhole)],
        warnings: joinWarnings([
          ...shards.flatMap((shard) => shard.summary.warnings.filter((one) => !ofShares.has(describeNotice(one)))),
          ...ofWhole.filter(({ level }) => level === 'warning'),
        ]),
      };
      const skipped = (await readNotices(outline, 'scan')).filter(({ code }) => code === 'skipped').map(describeNotice);
      return { offsets: outlined.map(({ offset }) => offset), summary, skipped };
    });
  } finally {
    store.close();
  }
}

/** Several shards can read one file. */
export function joinWarnings(warnings: readonly Notice[]): Notice[] {
  const once = new Map(warnings.map((warning) => [`${describeNotice(warning)}\n${warning.task_id}`, warning]));
  return [...once.values()].sort(
    (a, b) =>
      compareText(a.file, b.file) || (a.line ?? Infinity) - (b.line ?? Infinity) || compareText(a.message, b.message),
  );
}
