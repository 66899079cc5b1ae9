import { join } from 'node:path';
import type { Ref } from '../../../model/ref.js';
import { count, listOf } from '../../../model/text.js';
import { ActionParser } from '../../actions/index.js';
import type { EpisodeDraft } from '../../draft.js';
import type { Folder } from '../../folder.js';
import { refTo } from '../../paths.js';
import type { Reading } from '../../reading.js';
import { readOutcome } from './ending.js';
import { type Pass, passesOf, secondsOf, stepsOf } from './lines.js';
import type { Place } from './place.js';
import { RESULT_FILE, readScore, VIDEO_FILE } from './result-file.js';
import { linkSeen } from './screens.js';
import { readEpisodeLog } from './spider2v-log.js';

export const TRAJECTORY = 'trajectory.jsonl';
export const SCREEN_FOLDERS = { frame: 'screenshots', tree: 'a11y_trees' } as const;
const SCREEN_NAME = /^step_(\d+)_(.*)\.(?:png|jpe?g|webp|txt|xml)$/;

export interface EpisodeFolder extends Folder {
  log: string | undefined;
  screens: Record<keyof typeof SCREEN_FOLDERS, string[]>;
}

export function readSpider2vEpisode(reading: Reading, folder: EpisodeFolder, place: Place): EpisodeDraft[] {
  const has = (name: string): boolean => folder.files.includes(name);
  const path = join(folder.path, TRAJECTORY);
  const score = readScore(folder, reading);
  const logText = folder.log === undefined ? null : reading.text(join(folder.path, folder.log));
  const log = logText === null ? null : readEpisodeLog(logText);
  const facts = { app: place.app, instruction: log?.instruction ?? null };
  // The harness makes the trajectory with its first line, so an episode without an action has only the log.
  const lines = has(TRAJECTORY) ? reading.jsonLines(path, !has(RESULT_FILE)) : log?.announced === 0 ? [] : null;
  if (!lines) {
    if (log && !has(TRAJECTORY) && has(RESULT_FILE))
      reading.warn('missing_file', path, 'it is missing, though the log has actions');
    const ending = has(RESULT_FILE) || has(TRAJECTORY) ? null : 'unfinished';
    return [
      {
        task_id: place.task_id,
        attempt: place.attempt,
        score,
        ending,
        steps: null,
        facts,
        evaluator_error: log?.evaluator_error,
      },
    ];
  }

  const passes = passesOf(lines, path, reading);
  return passes.map((pass, index) => {
    const isLast = index === passes.length - 1;
    const own = isLast ? log : null;
    const { steps, actions } = stepsOf(pass, own?.calls.length ?? 0, new ActionParser());
    for (const [at, step] of steps.entries()) {
      step.thought = own?.calls[at]?.reply;
      step.error ??= own?.calls[at]?.error;
    }
    const unrecorded = own !== null && own.announced > pass.lines.length;
    const lastStep = steps.at(-1);
    if (unrecorded && lastStep && pass.error !== null)
      lastStep.error ??= 'The episode crashed while an action of this step ran.';
    for (const screen of ['frame', 'tree'] as const) {
      const seen = screensSeen(folder, screen, pass, place, reading);
      linkSeen(screen, steps, actions, (step) => seen.get(step) ?? null);
    }
    return {
      task_id: place.task_id,
      attempt: place.attempt + index,
      ...readOutcome(pass, actions, isLast ? score : null),
      steps,
      evaluator_error: own?.evaluator_error,
      usage: { ...own?.usage, seconds: own?.usage.seconds ?? secondsOf(pass) },
      video: isLast && has(VIDEO_FILE) ? refTo(place.root, join(folder.path, VIDEO_FILE)) : null,
      facts,
    };
  });
}

/** By step. Lines don't name their files, and an action that hung leaves files with no line. */
function screensSeen(
  folder: EpisodeFolder,
  screen: keyof typeof SCREEN_FOLDERS,
  pass: Pass,
  place: Place,
  reading: Reading,
): Map<number, Ref> {
  const path = join(folder.path, SCREEN_FOLDERS[screen]);
  const stamps = new Set(pass.lines.map(({ step, fields }) => `${step} ${fields.action_timestamp}`));
  const stepsWithLines = new Set(pass.lines.map(({ step }) => step));
  const seen = new Map<number, Ref>();
  for (const name of folder.screens[screen]) {
    const [, number, stamp] = SCREEN_NAME.exec(name) ?? [];
    const step = Number(number);
    const isOwn = stamps.has(`${step} ${stamp}`) || !stepsWithLines.has(step);
    if (stamp !== undefined && isOwn && !seen.has(step)) seen.set(step, refTo(place.root, join(path, name)));
  }
  const missing = [...stepsWithLines].filter((step) => !seen.has(step)).map(String);
  if (missing.length > 0 && folder.screens[screen].length > 0) {
    reading.warn(
      `missing_${screen}s`,
      path,
      `it lacks the ${screen} of ${count(missing.length, 'step')}: ${listOf(missing, 5)}`,
    );
  }
  return seen;
}
