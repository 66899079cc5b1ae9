import { chmodSync, constants, copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { z } from 'zod';
import { codeOf, messageOf, TrajscopeError } from '../../model/errors.js';
import type { EpisodeTie, Label } from '../../model/label.js';
import type { Notice } from '../../model/notice.js';
import { withReadOnly } from '../held-file.js';
import { readLabelHistory } from '../label-history.js';
import { damagedLabelLines, readLabels } from '../labels.js';
import { type Layout, layoutOf } from '../layout.js';
import { readRecords } from '../records.js';
import { checkSettingsVersion } from '../settings.js';
import { damaged } from '../snapshots.js';
import { openStore, type Store } from '../store.js';
import { readSaved } from '../topics.js';

/** The files that are only ever appended to. */
const JOURNALS = ['verdicts', 'skillVerdicts', 'batches', 'replies', 'embeddings'] as const;
export type Journal = (typeof JOURNALS)[number];

const tie = z.object({ run_id: z.string(), task_id: z.string(), attempt: z.int32(), fingerprint: z.string() });

/** What people and models have put into a store that is to be merged. Nothing in its folder is ever written. */
export interface OtherStore {
  layout: Layout;
  labels: Label[];
  history: Set<string>;
  journals: Map<Journal, Record<string, unknown>[]>;
  /** Of all its records. */
  ties: EpisodeTie[];
  /** What could not be joined as it is. Each step of the merge adds to them. */
  conflicts: Notice[];
  report(code: string, message: string, task_id?: string): void;
}

export function readJournal(path: string): { records: Record<string, unknown>[]; damaged: number[] } {
  return readRecords(path, z.record(z.string(), z.unknown()), 1);
}

/** `given` is a store, or the folder that has one in its usual place. */
export function readOtherStore(given: string): OtherStore {
  const layout = [given, join(given, '.trajscope')].map(layoutOf).find(({ registry }) => existsSync(registry));
  if (!layout || given === '') throw new TrajscopeError(`There is no store in "${given}": it has no runs.json.`);
  if (!existsSync(layout.database)) {
    throw new TrajscopeError(`${layout.database} is missing. Run \`trajscope ingest\` on that store to rebuild it.`);
  }
  checkSettingsVersion(layout);
  const conflicts = damagedLabelLines(layout).map((notice) => ({ ...notice, message: UNREAD }));
  const report: OtherStore['report'] = (code, message, task_id) => {
    conflicts.push({ level: 'warning', code, file: layout.folder, line: null, message, task_id: task_id ?? null });
  };
  const journals: OtherStore['journals'] = new Map();
  for (const name of JOURNALS) {
    const { records, damaged } = readJournal(layout[name]);
    journals.set(name, records);
    for (const line of damaged) {
      conflicts.push({ level: 'warning', code: 'bad_line', file: layout[name], line, message: UNREAD, task_id: null });
    }
  }
  const labels = readLabels(layout);
  const themes = readSaved(layout, 'themes').sets.flatMap(({ sources }) => sources);
  const ties = [labels, themes, ...journals.values()].flat().flatMap((record) => tie.safeParse(record).data ?? []);
  return { layout, labels, history: readLabelHistory(layout), journals, ties, conflicts, report };
}

const UNREAD = 'this line cannot be read, so it was not merged';

/** A copy of a store's runs and episodes in `folder`, which can be migrated and which no ingest replaces meanwhile. */
export async function openCopy(layout: Layout, folder: string): Promise<Store> {
  mkdirSync(layoutOf(folder).episodes, { recursive: true });
  const copy = (path: string): void => {
    const target = join(folder, relative(layout.folder, path));
    copyFileSync(path, target, constants.COPYFILE_FICLONE);
    chmodSync(target, 0o600);
  };
  // The database goes first, as the text files may be ahead of it but never behind.
  // While it is open, no ingest of that store writes into the file that is being copied.
  await withReadOnly(layout.database, { threads: '1' }, async () => copy(layout.database)).catch((error: unknown) => {
    throw error instanceof TrajscopeError || codeOf(error) ? error : damaged(layout, error);
  });
  copy(layout.registry);
  const ledgers = existsSync(layout.episodes) ? readdirSync(layout.episodes) : [];
  for (const name of ledgers) if (name.endsWith('.json')) copy(join(layout.episodes, name));
  return openStore(folder).catch((error: unknown) => {
    if (error instanceof TrajscopeError) error.message = messageOf(error).replaceAll(folder, layout.folder);
    throw error;
  });
}
