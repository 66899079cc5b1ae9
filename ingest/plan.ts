import type { LogFiles } from '../files/log-files.js';
import { isInside } from '../files/media.js';
import { extend } from '../model/collections.js';
import { UsageError } from '../model/errors.js';
import { benchmarkName } from '../model/run.js';
import { count, listOf } from '../model/text.js';
import type { Queryable } from '../store/database.js';
import type { RegisteredRun, Registry } from '../store/registry.js';
import { FROM_ELSEWHERE, type RunRecord, readRunRecords, readSourceStamps } from '../store/run-records.js';
import { nameRun } from '../store/runs.js';
import { readShards, type Shard } from '../store/shard.js';
import type { Discovery } from './discover.js';
import { findPendingScoreMax } from './formats/shared/score-scale.js';
import { pathFrom, refTo } from './paths.js';
import { type FoundRun, identityOf, registerRun } from './run-identity.js';
import { chooseFreeName, tidyRun } from './run-names.js';
import { pickShare, type SharedSource } from './share.js';

/** Raise it when what all readers share, such as the action parser, changes what it gives, so that stores read their logs again. */
const READERS_VERSION = 3;

export interface ChangedSource extends SharedSource {
  /** Its path from the run's root. */
  source: string;
  isNew: boolean;
}

/** What an ingest has to do for one run. */
export interface RunPlan {
  registered: RegisteredRun;
  found: FoundRun;
  record: RunRecord;
  recordChanged: boolean;
  /** The share of the run that the store has afterwards. */
  shard: Shard;
  toRead: ChangedSource[];
  /** Sources that the store has and the scans did not give. */
  unseen: string[];
  /** Those of them that the folder no longer has. */
  vanished: string[];
  /** The same of any source, such as one that only a deleted database had. */
  hasVanished(source: string): boolean;
}

export interface Naming {
  name?: string;
  benchmark?: string;
}

export async function planRuns(
  discovery: Discovery,
  naming: Naming,
  registry: Registry,
  stored: Queryable | null,
  files: LogFiles,
): Promise<RunPlan[]> {
  const found = foundRuns(discovery);
  if (naming.name !== undefined && found.length !== 1) {
    const names = listOf(
      found.map(({ draft }) => draft.name),
      4,
    );
    throw new UsageError(
      `--name needs exactly one run, but there ${found.length ? `are ${count(found.length, 'run')}: ${names}` : 'is none'}.`,
    );
  }
  const records = stored ? await readRunRecords(stored) : [];
  const shards = stored && (await readShards(stored));

  const runs: Pick<RunPlan, 'registered' | 'found' | 'record'>[] = [];
  for (const run of found) {
    // A results file that outlives its run's folder says less than the store already has.
    if (registry.runs.some(({ resultsFile, removed }) => resultsFile === run.draft.root && !removed)) continue;
    const registered = await registerRun(run, registry, files, [...records, ...runs.map(({ record }) => record)]);
    registered.resultsFile = run.draft.formerRoot;
    if (registered.removed && discovery.isRefresh) continue;
    applyNaming(registered, naming, registry);
    runs.push({ registered, found: run, record: makeRecord(run, registered, registry) });
  }
  const ids = runs.map(({ registered }) => registered.id);
  const sources = stored && (await readSourceStamps(stored, ids));
  return runs.map(({ registered, found: run, record }) => {
    const stamps = new Map(sources?.get(registered.id));
    const share = pickShare(run.sources, registry.shard);
    const hasVanished = (source: string): boolean =>
      !share.has(source) &&
      !stamps.get(source)?.endsWith(FROM_ELSEWHERE) &&
      wasLookedFor(discovery, pathFrom(record.root, source));
    const earlierShard = shards?.get(registered.id);
    const isSeenWhole = discovery.isRefresh || wasLookedFor(discovery, record.root);
    const shard = registry.shard ?? (isSeenWhole ? undefined : earlierShard);
    const unseen = [...stamps.keys()].filter((source) => !share.has(source));
    return {
      registered,
      found: run,
      record,
      shard,
      recordChanged:
        shard !== earlierShard || !records.some((earlier) => JSON.stringify(earlier) === JSON.stringify(record)),
      toRead: [...share]
        .filter(([source, { stamp }]) => stamps.get(source) !== stamp)
        .map(([source, found]) => extend(found, { source, isNew: !stamps.has(source) })),
      unseen,
      vanished: unseen.filter(hasVanished),
      hasVanished,
    };
  });
}

function foundRuns({ results }: Discovery): FoundRun[] {
  const runs = new Map<string, FoundRun>();
  for (const scan of results) {
    const prefix = `${READERS_VERSION} ${JSON.stringify(scan.options)}`;
    for (const source of scan.sources) {
      const identity = identityOf(source.run);
      const run = runs.get(identity) ?? { draft: tidyRun(source.run), sources: new Map() };
      runs.set(identity, run);
      run.sources.set(
        refTo(source.run.root, source.path),
        extend(source, {
          stamp: `${prefix} ${source.stamp}`,
          scoreMax: findPendingScoreMax(source.run.format, scan.options.scoreMax),
          encoding: scan.encoding,
        }),
      );
    }
  }
  return [...runs.values()];
}

export function wasLookedFor({ results }: Discovery, path: string): boolean {
  return results.some((scan) => scan.covers(path) && !scan.unlisted.some((folder) => isInside(folder, path)));
}

function applyNaming(run: RegisteredRun, { name, benchmark }: Naming, registry: Registry): void {
  if (run.removed) {
    run.name = chooseFreeName(run, registry.runs);
    delete run.removed;
  }
  if (benchmark !== undefined) run.benchmark = benchmarkName(benchmark);
  if (name !== undefined) nameRun(run, name, registry);
}

/** The fields are in the table's order, so that records compare as JSON. */
function makeRecord({ draft }: FoundRun, registered: RegisteredRun, registry: Registry): RunRecord {
  return {
    run_id: registered.id,
    position: registry.runs.indexOf(registered),
    run: registered.name,
    own_benchmark: registered.benchmark ?? draft.benchmark,
    format: draft.format,
    model: draft.model,
    root: draft.root,
    settings: draft.settings,
  };
}
