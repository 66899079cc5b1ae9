import { basename, dirname, join } from 'node:path';
import type { LogFiles } from '../../../files/log-files.js';
import { stringIn } from '../../actions/fields.js';
import type { Folder } from '../../folder.js';
import type { Scan } from '../../scan.js';
import { peek } from '../shared/peek.js';

export const CONFIG = 'config.json';
export const RESULT = 'result.json';
export const EXCEPTION = 'exception.txt';
export const TRAJECTORY = 'trajectory.json';
export const JOB_FILES = [CONFIG, RESULT, 'job.log', 'lock.json'];

const TRIAL_SUFFIX = /__[A-Za-z\d]{7}$/;

function startsLike(scan: Scan, folder: Folder, name: string, pattern: RegExp): boolean {
  return folder.files.includes(name) && pattern.test(scan.files.head(join(folder.path, name)));
}

export function isJob(scan: Scan, folder: Folder): boolean {
  return (
    startsLike(scan, folder, RESULT, /"n_total_trials"\s*:/) ||
    startsLike(scan, folder, CONFIG, /"(?:jobs_dir|n_concurrent_trials)"\s*:/)
  );
}

export function isTrial(scan: Scan, folder: Folder): boolean {
  if (folder.folders.includes('agent') && TRIAL_SUFFIX.test(folder.name)) {
    if (scan.folder(join(folder.path, 'agent')).files.includes(TRAJECTORY)) return true;
  }
  const named = [CONFIG, RESULT].some((name) => startsLike(scan, folder, name, /"trial_name"\s*:/));
  // A job's result can list its trials.
  if (named) return !isJob(scan, folder);
  return TRIAL_SUFFIX.test(folder.name) && isJob(scan, scan.folder(dirname(folder.path)));
}

/** A trial's folder has the start of its task's name. */
export function taskInName(trial: string): string {
  return basename(trial).replace(TRIAL_SUFFIX, '');
}

/** Where the agent's logs are: one folder, or one for each stage of a multi-step task. */
export function agentFolders(scan: Scan, trial: Folder): Folder[] {
  const stages = trial.folders.includes('steps') ? scan.folder(join(trial.path, 'steps')).folders : [];
  const homes = [trial, ...stages.map((stage) => scan.folder(join(trial.path, 'steps', stage)))];
  return homes.filter((home) => home.folders.includes('agent')).map((home) => scan.folder(join(home.path, 'agent')));
}

export function trajectoryFiles(agent: Folder): string[] {
  return agent.files.filter((name) => /^trajectory\b.*\.jsonl?$/.test(name));
}

/** The JSON file wins, as it does in Harbor. */
export function rewardFile(scan: Scan, trial: Folder): string | null {
  const { path, files } = trial.folders.includes('verifier') ? scan.folder(join(trial.path, 'verifier')) : trial;
  const name = path === trial.path ? undefined : ['reward.json', 'reward.txt'].find((file) => files.includes(file));
  return name === undefined ? null : join(path, name);
}

/** What a trial's task is called in its configuration, and the results of all attempts at it. */
export interface TaskNames {
  configured: string;
  results: readonly string[];
}

/** A task can name itself otherwise than its folder, which only results show. */
export function findTaskName(files: LogFiles, { configured, results }: TaskNames): string {
  return results.map((path) => stringIn(peek(files, path), 'task_name')).find(Boolean) ?? configured;
}
