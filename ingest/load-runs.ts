import type { LogFiles } from '../files/log-files.js';
import { sum } from '../model/collections.js';
import type { Label } from '../model/label.js';
import { deleteSources, EpisodeWriter } from '../store/episode-writer.js';
import type { Arrival } from '../store/identity/ledger.js';
import { parseStamp } from '../store/identity/origin.js';
import { writeRunRecord } from '../store/run-records.js';
import { writeShard } from '../store/shard.js';
import type { Write } from '../store/store.js';
import type { Batch, BatchTools, ReadSource } from './batch.js';
import { cutIntoBatches, type Sized } from './batch-sizes.js';
import type { ChangedSource, RunPlan } from './plan.js';
import { bestProbes, isBare, wantsProbe } from './probes.js';
import { type Changes, type OpenRun, settleRun } from './settle-run.js';
import { readInOrder, type Threading } from './threads.js';

export interface Loading extends Omit<BatchTools, 'columns'>, Threading {
  onRead(done: number, total: number): void;
}

interface RunBatch extends Batch, Sized {
  sources: readonly ChangedSource[];
  arrivals: Arrival[];
}

export interface Loaded {
  /** The first id of an episode that was read. */
  firstFreshId: number;
  /** By run id. */
  changes: Map<string, Changes>;
}

/** Replaces the runs' records, and those of their sources that changed. */
export async function loadRuns(
  plans: readonly RunPlan[],
  write: Write,
  labels: readonly Label[],
  loading: Loading,
): Promise<Loaded> {
  const transaction = await write.transaction();
  const writer = await EpisodeWriter.open(transaction);
  const runs: OpenRun[] = [];
  for (const plan of plans) {
    runs.push({ plan, ledger: await write.ledgers.open(plan.registered, transaction), arrivals: [] });
    await writeRunRecord(transaction, plan.record);
    await writeShard(transaction, plan.record, plan.shard);
    const outdated = plan.toRead.filter(({ isNew }) => !isNew).map(({ source }) => source);
    await deleteSources(transaction, plan.record.run_id, [...outdated, ...plan.vanished]);
  }
  const batches = runs.flatMap((run) => makeBatches(run, loading.files));
  const [stamps, notices] = [await transaction.table('source'), await transaction.table('notice')];
  const total = sum(plans.map((plan) => plan.toRead.length));
  const tools = { ...loading, columns: writer.columns };
  let done = 0;
  if (total > 0) loading.onRead(done, total);
  await transaction.startAppending();
  for await (const [batch, { sources, chunks }] of readInOrder(batches, tools, loading)) {
    const { run_id } = batch.record;
    let nextId = writer.write(chunks);
    for (const [index, { source, path, stamp }] of batch.sources.entries()) {
      const read = sources[index];
      if (!read) throw new Error(`${path} was not read`);
      for (const arrival of listArrivals(read, source, stamp, nextId)) batch.arrivals.push(arrival);
      nextId += read.episodes.length;
      if (read.probe !== null && wantsProbe(batch.probes, source, !isBare(read.probe)))
        batch.probes[source] = read.probe;
      // A file that could not be opened may be readable next time, though it has not changed.
      const retry = read.notices.some(({ code }) => code === 'unreadable_file');
      stamps.append({ run_id, source, stamp: retry ? '' : stamp });
      for (const notice of read.notices) notices.append(notice, { run_id, source, origin: 'source' });
      loading.onRead(++done, total);
    }
    await transaction.makeRoomForTexts();
  }
  await transaction.endAppending();
  for (const { registered } of plans) registered.probes = bestProbes(registered.probes);
  const changes = new Map<string, Changes>();
  for (const run of runs) {
    changes.set(run.plan.record.run_id, await settleRun(run, labels, transaction));
    write.ledgers.markChanged(run.ledger);
  }
  return { firstFreshId: writer.firstId, changes };
}

function makeBatches({ plan: { record, registered, toRead }, arrivals }: OpenRun, files: LogFiles): RunBatch[] {
  return cutIntoBatches(toRead, files).map((cut) => ({ record, probes: registered.probes, arrivals, ...cut }));
}

function listArrivals({ episodes }: ReadSource, source: string, stamp: string, firstId: number): Arrival[] {
  const { reader, files } = parseStamp(stamp);
  const places = new Map<string, number>();
  return episodes.map(({ task_id, attempt, content, isStated }, index) => {
    const place = (places.get(task_id) ?? 0) + 1;
    places.set(task_id, place);
    return {
      task_id,
      proposed: attempt,
      isStated,
      source,
      place,
      reader,
      files,
      aliases: [],
      episode_id: firstId + index,
      ...content,
    };
  });
}
