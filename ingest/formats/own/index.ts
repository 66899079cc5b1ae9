import { basename, dirname, resolve } from 'node:path';
import { isInside } from '../../../files/media.js';
import { isRecord, unique } from '../../../model/collections.js';
import type { Ending } from '../../../model/episode.js';
import { LIMITS } from '../../../model/limits.js';
import type { TaskFacts } from '../../../model/task.js';
import { count, excerpt, listOf } from '../../../model/text.js';
import { stringIn, textOf } from '../../actions/fields.js';
import { type BuiltInSource, defineLogReader } from '../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LoggedStep, LogReader, LogSearch } from '../../plugins/interface.js';
import { maskSecretText } from '../../secrets.js';
import { listAt, recordAt } from '../shared/peek.js';
import { salvage } from '../shared/salvage.js';
import { episodeSchema, stepSchema } from './schema.js';

const FACTS = ['app', 'category', 'difficulty'];

const makeJob = defineLogReader('episode', readEpisode);

export function findSources(files: string[], folder: LogFolder, logs: LogSearch): BuiltInSource[] {
  return files.flatMap((file) => {
    const episode = logs.json(file);
    const format = recordAt(episode).format;
    if (format !== episodeSchema.shape.format.value) {
      logs.warn('bad_json', file, `not read: ${explainRefusal(episode, logs.size(file) ?? 0)}`);
      logs.keep(file);
      return [];
    }
    const hasOwnFolder = basename(file) === 'episode.json';
    const root = hasOwnFolder ? dirname(folder.path) : folder.path;
    const [model, benchmark] = ['model', 'benchmark'].map((key) => stringIn(recordAt(episode), key));
    const named = [recordAt(episode), ...listAt(episode, 'steps').map((step) => recordAt(step))].flatMap((fields) =>
      ['frame', 'tree', 'final_frame', 'final_tree'].flatMap((key) => stringIn(fields, key) ?? []),
    );
    return {
      run: { root, key: JSON.stringify([model, benchmark]), model, benchmark },
      path: hasOwnFolder ? folder.path : file,
      uses: named.flatMap((path) => locate(logs, root, file, path) ?? []),
      job: () => makeJob(file, root, hasOwnFolder ? folder.name : basename(file, '.json')),
    };
  });
}

function explainRefusal(episode: unknown, size: number): string {
  if (isRecord(episode)) return `its format is ${excerpt(textOf(episode.format), 40)}, which needs a newer trajscope`;
  if (size > LIMITS.fileBytes) return 'it is over the limit for a file';
  return size === 0 ? 'it is empty' : 'it is cut short, or not valid JSON';
}

/** Null for a file that is not there, or not in the run's folder. */
function locate(logs: Pick<LogSearch, 'size'>, root: string, file: string, named: string): string | null {
  const path = resolve(dirname(file), named.replaceAll('\\', '/'));
  return isInside(root, path) && logs.size(path) !== null ? path : null;
}

function readEpisode(log: LogReader, file: string, root: string, name: string): LoggedEpisode[] {
  const logged = log.json(file);
  const episode = salvage(episodeSchema, logged, log, file);
  if (!episode) return [];
  warnOfUnknownFields(log, file, logged);
  const lost = new Set<string>();
  const find = (named: string | null | undefined): string | null => {
    const path = named ? locate(log, root, file, named) : null;
    if (named && !path) lost.add(named);
    return path;
  };
  const screens = [...episode.steps, { frame: episode.final_frame, tree: episode.final_tree }].map(
    ({ frame, tree }) => ({ frame: find(frame), tree: find(tree) }),
  );
  const parser = log.actionParser();
  const steps = episode.steps.map(({ action, output, failed, frame, tree, ...step }, at): LoggedStep => {
    const [before, after] = [screens[at], screens[at + 1]];
    const seen = { ...step, frame_seen: before?.frame, tree_seen: before?.tree };
    if (!action) return seen;
    const media = {
      frame_before: before?.frame,
      tree_before: before?.tree,
      frame_after: after?.frame,
      tree_after: after?.tree,
    };
    return { ...seen, actions: [{ raw: textOf(action), ...parser.parse(action), output, failed, ...media }] };
  });
  if (lost.size > 0) {
    log.warn(
      'missing_frames',
      file,
      `${count(lost.size, 'frame or tree', 'frames or trees')} not found in the run's folder, such as ${excerpt([...lost][0] ?? '', 100)}`,
    );
  }
  const { task_id = name, attempt, score, grader_message, error, answer, instruction, dimensions } = episode;
  const { input_tokens, cached_tokens, output_tokens, cost_usd, seconds } = episode;
  return [
    {
      ...{ steps, grader_message, error, answer },
      task_id: String(task_id),
      attempt: attempt ?? undefined,
      score: typeof score === 'boolean' ? Number(score) : score,
      ending: episode.ending ?? (error ? 'crashed' : findEnding(steps)),
      usage: { input_tokens, cached_tokens, output_tokens, cost_usd, seconds },
      facts: { instruction: instruction ?? null, ...readDimensions(dimensions ?? {}) },
    },
  ];
}

function findEnding(steps: readonly LoggedStep[]): Ending {
  const last = steps.at(-1)?.actions?.at(-1)?.ops?.at(-1)?.kind;
  return last === 'done' ? 'done' : last === 'fail' ? 'gave_up' : 'unfinished';
}

function readDimensions(dimensions: Record<string, unknown>): Partial<TaskFacts> {
  const all = Object.entries(dimensions).map(([name, value]) => [name, maskSecretText(String(value))] as const);
  const own = all.filter(([name]) => !FACTS.includes(name));
  return {
    ...Object.fromEntries(all.filter(([name]) => FACTS.includes(name))),
    columns: own.length > 0 ? Object.fromEntries(own) : null,
  };
}

/** A misspelt field would be lost in silence. */
function warnOfUnknownFields(log: LogReader, file: string, logged: unknown): void {
  const unknownIn = (value: unknown, known: object): string[] =>
    Object.keys(recordAt(value)).filter((key) => !(key in known));
  const inSteps = listAt(logged, 'steps').flatMap((step) =>
    unknownIn(step, stepSchema.shape).map((key) => `steps[].${key}`),
  );
  const names = unique([...unknownIn(logged, episodeSchema.shape), ...inSteps]);
  if (names.length > 0) log.warn('bad_field', file, `left out, as the format has no such field: ${listOf(names, 5)}`);
}
