import { join, win32 } from 'node:path';
import { isLfsPointer, LFS_POINTER } from '../../../../files/lfs.js';
import { isRecord } from '../../../../model/collections.js';
import type { Ending } from '../../../../model/episode.js';
import { type Fields, numberOf, stringIn, textOf } from '../../../actions/fields.js';
import type { LogFolder, LoggedEpisode, LoggedStep, LogReader } from '../../../plugins/interface.js';
import { listAt, recordAt } from '../../shared/peek.js';
import { numberFiles, placeStep, type Screen } from '../screens.js';
import { readOps } from './actions.js';
import type { Verdicts } from './verdicts.js';

export const RESULT_FILE = 'result.json';
export const FRAME_FOLDER = 'trajectory';

export function readEpisode(log: LogReader, folder: LogFolder, judges: readonly Verdicts[]): LoggedEpisode {
  const path = join(folder.path, RESULT_FILE);
  const isFinished = folder.files.includes(RESULT_FILE);
  const result = recordAt(isFinished && log.json(path));
  const task_id = textOf(result.task_id) || folder.name;
  const steps = Array.isArray(result.action_history)
    ? readSteps(result, log.list(join(folder.path, FRAME_FOLDER)), log)
    : null;
  if (steps?.length)
    log.note('steps_are_actions', path, 'it marks no model calls, so each action is a step', { task_id });
  const closing = steps?.at(-1)?.actions?.[0]?.ops?.find(({ kind }) => kind === 'done' || kind === 'fail');
  const answer = stringIn(result, 'final_result_response', 'agent_final_answer') || closing?.text || null;
  const verdict = judges[0]?.byTask.get(task_id);
  if (steps && verdict?.actions && verdict.actions !== steps.length) {
    const counts = `it has ${steps.length} actions, and its judge saw ${verdict.actions}`;
    log.warn('stale_score', path, `${counts}, so the verdict may be of an earlier attempt`, { task_id });
  }
  // One vendor keeps its own judge's verdict here, as 0 or 100.
  const own = judges.length === 0 ? recordAt(result, 'judge') : {};
  const ownScore = numberOf(own.score);
  const status = stringIn(result, 'result_status');
  return {
    task_id,
    score: verdict?.score ?? (ownScore !== null && ownScore > 1 ? ownScore / 100 : ownScore),
    grader_message: verdict?.reasoning ?? stringIn(own, 'reasoning'),
    checks: judges.flatMap(({ judge, byTask }) => {
      const found = byTask.get(task_id);
      return found ? { name: judge, score: found.score } : [];
    }),
    ending: isFinished ? readEnding(status, closing?.kind, answer) : 'unfinished',
    error: status?.startsWith('error') ? status : null,
    answer,
    steps,
    facts: {
      instruction: stringIn(result, 'task'),
      difficulty: stringIn(result, 'level'),
      reference_steps: Number.isInteger(result.reference_length) ? numberOf(result.reference_length) : null,
    },
  };
}

/** A `result_status` of `success` says only that the agent finished. */
function readEnding(status: string | null, closing: string | undefined, answer: string | null): Ending | null {
  if (status?.startsWith('error'))
    return /max_(turns|steps)/.test(status) ? 'step_limit' : /max_/.test(status) ? 'stopped' : 'crashed';
  if (closing === 'fail') return 'gave_up';
  return answer !== null || status === 'success' ? 'done' : null;
}

function readSteps(result: Fields, frames: LogFolder, log: LogReader): LoggedStep[] {
  const entries = listAt(result, 'action_history');
  const thoughts = listAt(result, 'thoughts');
  const numbered = numberFiles(frames.files, /^\D*(\d+).*\.(?:png|jpe?g|webp)$/i);
  const pathTo = (name: string | undefined): string | null =>
    name && frames.files.includes(name) ? join(frames.path, name) : null;
  const sample = pathTo(frames.files[0]);
  if (sample && isLfsPointer(log.head(sample, 64))) log.note('lfs_pointer', sample, LFS_POINTER);
  const isAfter = !numbered.has(0) && !entries.some(isRecord);
  // Numbered from 1, frame n follows action n, and each action of one model call gets a copy of the call's last screen.
  const isCopy = (at: number): boolean => {
    const [own, next] = [at, at + 1].map((number) => pathTo(numbered.get(number)));
    if (!isAfter || !own || !next || !thoughts[at] || thoughts[at - 1] !== thoughts[at]) return false;
    return log.size(own) === log.size(next);
  };
  // Either way, frame n lies before the entry at index n.
  const screens = [...entries, null].map((entry, at): Screen => {
    const named = isRecord(entry) ? win32.basename(textOf(entry.screenshot)) : numbered.get(at);
    return { frame: isCopy(at) ? null : pathTo(named), url: stringIn(recordAt(entry), 'url') };
  });
  const parser = log.actionParser();
  let seen: Screen | undefined;
  return entries.map((entry, at) => {
    const fields = recordAt(entry);
    const raw = textOf(fields.action ?? entry);
    const failed = typeof fields.action_status === 'string' ? fields.action_status === 'FAILED' : null;
    if (!isCopy(at)) seen = screens[at];
    const thought = textOf(fields.thought ?? thoughts[at]).trim();
    const step = { thought, frame_seen: seen?.frame, actions: [{ raw, failed, ops: readOps(raw, parser) }] };
    return placeStep(step, screens[at], screens[at + 1]);
  });
}
