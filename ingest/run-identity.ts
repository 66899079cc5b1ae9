import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import type { LogFiles } from '../files/log-files.js';
import type { RegisteredRun, Registry } from '../store/registry.js';
import type { RunRecord } from '../store/run-records.js';
import { exists } from './discover.js';
import { isBare, probeOf } from './probes.js';
import { Reading } from './reading.js';
import type { RunDraft } from './run-draft.js';
import { chooseFreeName } from './run-names.js';
import type { Source } from './source.js';

/** A run that a scan found. Its sources are keyed by their path from its root. */
export interface FoundRun {
  draft: RunDraft;
  sources: Map<string, FoundSource>;
}

export interface FoundSource extends Source {
  /** The full mark that its reader's scores are still to be divided by. */
  scoreMax?: number;
  encoding?: string;
}

export function identityOf({ format, root, key = '' }: Pick<RunDraft, 'format' | 'root' | 'key'>): string {
  return `${format}\n${root}\n${key}`;
}

/** The registry's entry for a run: the one with its root, else one whose logs have moved here, else a new one. */
export async function registerRun(
  found: FoundRun,
  registry: Registry,
  files: LogFiles,
  records: readonly RunRecord[],
): Promise<RegisteredRun> {
  const { format, root, key = '' } = found.draft;
  const same = registry.runs.find((run) => identityOf(run) === identityOf(found.draft));
  if (same) return same;
  const { formerRoot = [], earlierRoots = [] } = found.draft;
  const [former] = [formerRoot, earlierRoots]
    .flat()
    .flatMap((place) => registry.runs.filter((run) => run.format === format && run.root === place));
  if (former) return Object.assign(former, { root, probes: {} });
  for (const run of registry.runs) {
    if (run.format !== format || run.key !== key || run.root === '' || (await exists(files, run.root))) continue;
    if (await hasSameContent(run, found, files)) return Object.assign(run, { root });
  }
  const others = registry.runs.map((run) => {
    const { model, own_benchmark: benchmark, settings } = records.findLast(({ run_id }) => run_id === run.id) ?? {};
    return { ...run, model, benchmark, settings };
  });
  const run = { id: randomUUID(), name: chooseFreeName(found.draft, others), root, key, format, probes: {} };
  registry.runs.push(run);
  return run;
}

async function hasSameContent(run: RegisteredRun, found: FoundRun, files: LogFiles): Promise<boolean> {
  const probes = Object.entries(run.probes);
  let matching = 0;
  for (const [path, probe] of probes) {
    const source = found.sources.get(path);
    const drafts = await (async () => source?.read(new Reading(files, source.encoding)))().catch(() => undefined);
    if (drafts && probeOf(drafts) === probe) matching++;
  }
  // Two runs of one deterministic agent can share some episodes, so under a new name all must match.
  const mostWillDo = basename(run.root) === basename(found.draft.root) && !probes.some(([, probe]) => isBare(probe));
  return matching > 0 && (mostWillDo ? matching * 2 > probes.length : matching === probes.length);
}
