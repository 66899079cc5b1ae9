import { basename, dirname } from 'node:path';
import { groupBy } from '../../../../model/collections.js';
import { listOf } from '../../../../model/text.js';
import { type BuiltInSource, defineLogReader } from '../../../plugins/built-in.js';
import type { LoggedEpisode, LogReader, LogRun, LogSearch } from '../../../plugins/interface.js';
import { listAt } from '../../shared/peek.js';
import { findFiles } from '../recognise.js';
import { nameTask } from './sessions.js';

export type Grade = Pick<LoggedEpisode, 'score' | 'grader_message' | 'evaluator_error'>;

/** SWE-bench counts an empty patch, and one that its evaluator failed on, as unresolved. */
const GRADES: [list: string, Grade][] = [
  ['resolved_ids', { score: 1 }],
  ['empty_patch_ids', { score: 0, grader_message: 'The patch is empty.' }],
  ['error_ids', { score: 0, evaluator_error: 'The patch did not apply, or the tests could not be run.' }],
  ['unresolved_ids', { score: 0 }],
];

/** By task. */
export type Grades = ReadonlyMap<unknown, Grade>;

interface Report {
  /** None, or the one file. */
  files: string[];
  readGrades(log: LogReader): Grades;
}

/** The report of SWE-bench's evaluator that lies in a run's folder. It is read once for all the run's episodes. */
export function findReport(logs: LogSearch, root: string, usualNames = ['report.json']): Report {
  const all = findFiles(logs.list(root), logs, 'swe-bench-report');
  const usual = usualNames.flatMap((name) => all.filter((file) => basename(file) === name));
  const files = all.length > 1 ? usual.slice(0, 1) : all;
  if (files.length === 0 && all.length > 1) {
    const names = listOf(all.map((file) => basename(file)));
    logs.warn('several_scores', root, `left unscored: it has the reports ${names}. Name the right one report.json`);
  }
  let grades: Grades | undefined;
  return {
    files,
    readGrades(log) {
      if (!grades) {
        const report = files[0] ? log.json(files[0]) : null;
        grades = new Map(
          GRADES.flatMap(([list, grade]) => listAt(report, list).map((id) => [id, grade] as const)).reverse(),
        );
      }
      return grades;
    },
  };
}

export interface TrajectoryReader {
  describeRun(trajectory: unknown, root: string): Omit<LogRun, 'root'>;
  read(log: LogReader, trajectory: unknown, file: string, root: string): Promise<LoggedEpisode | null>;
}

const runs = new WeakMap<LogSearch, Map<string, { run: LogRun; report: Report }>>();

/** Gives what finds the sources among a harness's files. */
export function defineTrajectories(
  name: string,
  reader: TrajectoryReader,
): (files: string[], logs: LogSearch) => BuiltInSource[] {
  const makeJob = defineLogReader(name, async (log, file: string, run: LogRun, grades: Grades) => {
    if (log.size(file) === 0) log.warn('empty_file', file, 'not read: it is empty');
    const trajectory = log.size(file) === 0 ? null : log.json(file);
    const episode = trajectory === null ? null : await reader.read(log, trajectory, file, run.root);
    const { model } = reader.describeRun(trajectory, run.root);
    if (model && run.model && model !== run.model) {
      const message = `its model is ${model}, but its folder is a run of ${run.model}. Give each model a folder`;
      log.warn('mixed_models', file, message);
    }
    return episode ? { ...episode, ...grades.get(episode.task_id) } : [];
  });
  return (files, logs) =>
    findRuns(files, logs, reader).flatMap(({ own, run, report }) =>
      own.map((file): BuiltInSource => {
        if (hasOwnFolder(file)) logs.claim(dirname(file));
        return { run, path: file, uses: report.files, job: (log) => makeJob(file, run, report.readGrades(log)) };
      }),
    );
}

function hasOwnFolder(file: string): boolean {
  return basename(dirname(file)) === nameTask(file);
}

/** A run is a folder of trajectories, each of which may be in a folder of its own name. */
function findRuns(
  files: string[],
  logs: LogSearch,
  reader: TrajectoryReader,
): { own: string[]; run: LogRun; report: Report }[] {
  const known = runs.get(logs) ?? new Map<string, { run: LogRun; report: Report }>();
  runs.set(logs, known);
  return [...groupBy(files, (file) => dirname(hasOwnFolder(file) ? dirname(file) : file))].map(([root, own]) => {
    const { run, report } = known.get(root) ?? { run: { root }, report: findReport(logs, root) };
    known.set(root, { run, report });
    // One whole file describes the run, as reading all of them would slow every ingest.
    for (const file of own) {
      const trajectory = run.settings ? null : logs.json(file);
      if (trajectory) Object.assign(run, reader.describeRun(trajectory, root));
    }
    return { own, run, report };
  });
}
