import { join } from 'node:path';
import { count } from '../../../model/text.js';
import { defineReader } from '../../jobs.js';
import type { RunDraft } from '../../run-draft.js';
import type { Scan } from '../../scan.js';
import { readByJob } from '../../source.js';
import { type EpisodeParts, readEpisode } from './episode.js';
import type { EpisodeFolder } from './layout.js';
import type { ResultsFile } from './results-file.js';

const makeJob = defineReader('data-agents', (reading, parts: EpisodeParts) => [readEpisode(parts, reading)]);

/** Adds a source for each episode's folder, and notes those that the harness never used. */
export function addFolders(scan: Scan, run: RunDraft, folders: readonly EpisodeFolder[], file?: ResultsFile): void {
  const results = file && stamped(scan, file);
  for (const folder of folders) {
    const { path, task_id, attempt } = folder;
    const row = file?.rows.get(task_id)?.[attempt - 1];
    if (!folder.file && !row && isEmpty(scan, path)) {
      scan.neverStarted(run, path, task_id);
      continue;
    }
    const stamp = `${attempt} ${folder.file ? scan.stampOf([folder.file]) : 'no log'} ${results}`;
    add(scan, run, path, stamp, { task_id, attempt, folder, results: file && { path: file.path, row } });
  }
}

/** Adds a source for each row that none of the folders has. It stands where its folder would, which may yet arrive. */
export function addRows(scan: Scan, run: RunDraft, folders: readonly EpisodeFolder[], file: ResultsFile): void {
  const taken = new Set(folders.map(({ task_id, attempt }) => `${attempt} ${task_id}`));
  const stamp = `row ${stamped(scan, file)}`;
  const rest = [...file.rows]
    .flatMap(([task_id, rows]) => rows.map((row, index) => ({ task_id, attempt: index + 1, row })))
    .filter(({ task_id, attempt }) => !taken.has(`${attempt} ${task_id}`));
  for (const { task_id, attempt, row } of rest) {
    const name = task_id.replace(/^\.|[%#/\\]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
    const path = join(run.root, attempt === 1 ? name : `${name}#${attempt}`);
    add(scan, run, path, stamp, { task_id, attempt, results: { path: file.path, row } });
  }
  if (rest.length === 0) return;
  const what = rest.some(({ row }) => row.actions) ? 'only a digest of the steps, without thoughts' : 'no steps';
  const message = `no episode folder was found for ${count(rest.length, 'row')}, so the scores come with ${what}`;
  scan.forRun(run, () => scan.note('results_only', file.path, message));
}

function add(scan: Scan, run: RunDraft, path: string, stamp: string, parts: EpisodeParts): void {
  scan.sources.push({
    run,
    path,
    stamp,
    findTask: () => parts.task_id,
    ...readByJob(() => makeJob(parts)),
  });
}

function stamped(scan: Scan, { path }: ResultsFile): string {
  return `${path} ${scan.stampOf([path])}`;
}

function isEmpty(scan: Scan, path: string): boolean {
  const { files, folders } = scan.folder(path);
  return files.length === 0 && folders.every((name) => name === 'dabench');
}
