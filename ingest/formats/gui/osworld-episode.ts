import { join } from 'node:path';
import { readImageSize } from '../../../files/media.js';
import type { Size } from '../../../model/geometry.js';
import { count } from '../../../model/text.js';
import { ActionParser } from '../../actions/index.js';
import type { EpisodeDraft } from '../../draft.js';
import type { Folder } from '../../folder.js';
import { refTo } from '../../paths.js';
import type { Reading } from '../../reading.js';
import { osworldCategory } from './apps.js';
import { readOutcome } from './ending.js';
import { fitToFrames } from './frame-scale.js';
import { type Pass, passesOf, secondsOf, stepsOf } from './lines.js';
import { addCodeAgentWork, readCall } from './model-call.js';
import { EpisodeFiles, firstFrameIn, linkScreens } from './osworld-frames.js';
import type { Place } from './place.js';
import { RESULT_FILE, readScore, VIDEO_FILE } from './result-file.js';
import { callsIn, type LoggedCall } from './runtime-log.js';
import { linkSeen } from './screens.js';

export const RUNTIME_LOG = 'runtime.log';
export const INSTRUCTION_FILE = 'instruction.txt';

/** What the run's `args.json` says, as far as it bears on reading an episode. */
export interface RunSetup {
  maxSteps: number | null;
  screen: Size | null;
}

/** `trajectory` is null for a folder that has only a result. */
export function readOsworldEpisode(
  reading: Reading,
  folder: Folder,
  trajectory: string | null,
  place: Place,
  { maxSteps, screen }: RunSetup,
): EpisodeDraft[] {
  const has = (name: string): boolean => folder.files.includes(name);
  const score = readScore(folder, reading);
  const stated = has(INSTRUCTION_FILE) ? reading.text(join(folder.path, INSTRUCTION_FILE))?.trim() : null;
  const facts = { app: place.app, category: osworldCategory(place.app), instruction: stated || null };
  const path = join(folder.path, trajectory ?? '');
  const lines = trajectory === null ? null : reading.jsonLines(path, !has(RESULT_FILE));
  if (!lines) return [{ task_id: place.task_id, attempt: place.attempt, score, ending: null, steps: null, facts }];

  const passes = passesOf(lines, path, reading);
  const files = new EpisodeFiles(folder, refTo(place.root, folder.path));
  const drafts = passes.map((pass, index): EpisodeDraft => {
    const isLast = index === passes.length - 1;
    const calls = isLast ? loggedCalls(folder, files, passes, reading) : [];
    const isOnGrid = pass.lines.some(({ fields }) => fields.model_output && fields.model_output === fields.action);
    const sample = screen || isOnGrid ? files.findFrame(pass) : undefined;
    const frame = sample === undefined ? null : readImageSize(reading.files, join(folder.path, sample));
    const { steps, actions } = stepsOf(
      pass,
      calls.findLastIndex((call) => call.reply !== null) + 1,
      new ActionParser(frame ?? screen),
    );
    for (const [at, step] of steps.entries()) step.thought ??= calls[at]?.reply;
    for (const { line, step, action } of actions) if (action === step.actions[0]) readCall(line.fields, step);
    addCodeAgentWork(actions);
    linkScreens(pass, steps, actions, files, isLast ? firstFrameIn(folder, pass) : null);
    if (calls.some((call) => call.tree)) linkSeen('tree', steps, actions, (step) => calls[step - 1]?.tree ?? null);
    if (screen && frame && !isOnGrid) fitToFrames(steps, screen, frame, path, reading);
    const instruction = (pass.reset ?? pass.lines[0]?.fields)?.instruction;
    return {
      task_id: place.task_id,
      attempt: place.attempt + index,
      ...readOutcome(pass, actions, isLast ? score : null, steps.length < (maxSteps ?? 0)),
      steps,
      usage: { seconds: secondsOf(pass) },
      video: isLast && has(VIDEO_FILE) ? files.named(VIDEO_FILE) : null,
      facts: typeof instruction === 'string' ? { ...facts, instruction } : facts,
    };
  });
  files.reportMissing(path, reading);
  return drafts;
}

/** Calls are matched to steps only by counting, so a log whose count can't be right is not used. */
function loggedCalls(folder: Folder, files: EpisodeFiles, passes: readonly Pass[], reading: Reading): LoggedCall[] {
  const ref = files.named(RUNTIME_LOG);
  const path = join(folder.path, RUNTIME_LOG);
  const bytes = ref === null ? null : reading.bytes(path);
  const calls = ref !== null && bytes ? callsIn(bytes, ref) : [];
  const last = passes.at(-1)?.lines.at(-1);
  if (calls.length === 0) return [];
  const ended = last?.fields.done === true;
  if (passes.length === 1 && !(ended && calls.length > last.step)) return calls;
  const cause =
    passes.length > 1 ? 'several attempts' : `${count(calls.length, 'call')} for ${count(last?.step ?? 0, 'step')}`;
  reading.warn('log_mismatch', path, `it has ${cause}, so its trees and replies could not be matched to steps`);
  return [];
}
