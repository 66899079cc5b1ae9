import { dirname, join, win32 } from 'node:path';
import { imageDimensionsFromData } from 'image-dimensions';
import { isRecord } from '../../../../model/collections.js';
import type { Ending } from '../../../../model/episode.js';
import { count } from '../../../../model/text.js';
import { type Fields, numberOf, stringIn } from '../../../actions/fields.js';
import type { LogActionParser, LoggedEpisode, LoggedStep, LogReader } from '../../../plugins/interface.js';
import { listAt, recordAt } from '../../shared/peek.js';
import { placeStep, type Screen } from '../screens.js';
import { readAction } from './actions.js';

const OUT_OF_STEPS = /Failed to complete task in maximum steps/;
/** Older versions put this where the result of the first action that did not run would be. */
const INTERRUPTED = /^(?:Something new appeared|Element index changed) after action/;
const THOUGHT_FIELDS = ['thinking', 'evaluation_previous_goal', 'memory', 'next_goal'];

/** The earliest files have one object where later ones have a list. */
const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : isRecord(value) ? [value] : []);
const readResults = (item: unknown): Fields[] => asList(recordAt(item).result).map((result) => recordAt(result));

/** `frames` is a folder that can only hold this episode's frames. */
export function readEpisode(log: LogReader, path: string, task_id: string, frames: string | null): LoggedEpisode {
  const logged = log.json(path);
  if (logged === null) return { task_id };
  const items = listAt(logged, 'history').map((item) => recordAt(item));
  const screens = items.map(({ state }, at): Screen => {
    const { screenshot, screenshot_path, url } = recordAt(state);
    const frame =
      typeof screenshot === 'string' && screenshot !== ''
        ? log.ref(path, { keys: ['history', at, 'state', 'screenshot'] })
        : findFrame(screenshot_path, dirname(path), frames, log);
    return { frame, url: typeof url === 'string' && url !== '' ? url : null };
  });
  const parser = log.actionParser();
  const steps = items.flatMap((item, at) =>
    isModelCall(item) ? placeStep(readStep(item, parser), screens[at], screens[at + 1]) : [],
  );
  const last = readResults(items.at(-1)).at(-1) ?? {};
  const closing = last.is_done === true ? steps.at(-1)?.actions?.at(-1)?.ops?.at(-1) : undefined;
  const error = stringIn(last, 'error');
  let ending: Ending = error ? (OUT_OF_STEPS.test(error) ? 'step_limit' : 'crashed') : 'unfinished';
  if (closing) ending = closing.kind === 'fail' ? 'gave_up' : 'done';
  // `success` is the agent's own claim. Only a judge's verdict is a score.
  const judgement = recordAt(last, 'judgement');
  const request = items
    .map((item) => stringIn(item, 'state_message'))
    .find(Boolean)
    ?.split(/<\/?user_request>/)[1];
  return {
    task_id,
    score: typeof judgement.verdict === 'boolean' ? Number(judgement.verdict) : null,
    grader_message: stringIn(judgement, 'reasoning'),
    ending,
    error: closing ? null : error,
    answer: closing?.text,
    steps,
    facts: { instruction: request?.trim() ?? null },
  };
}

/** The harness adds an item of its own to open the task's URL, and one when the steps run out. */
function isModelCall(item: Fields): boolean {
  const isClosing = !item.model_output && OUT_OF_STEPS.test(stringIn(readResults(item)[0] ?? {}, 'error') ?? '');
  return !isClosing && recordAt(item, 'metadata').step_number !== 0;
}

function readStep(item: Fields, parser: LogActionParser): LoggedStep {
  const { step_start_time, step_end_time } = recordAt(item, 'metadata');
  const [start, end] = [numberOf(step_start_time), numberOf(step_end_time)];
  const seconds = start && end && end >= start ? end - start : null;
  const results = readResults(item);
  if (!isRecord(item.model_output)) {
    return { seconds, error: stringIn(results[0] ?? {}, 'error') ?? 'The model call gave no reply.' };
  }
  const reply = { ...recordAt(item.model_output, 'current_state'), ...item.model_output };
  const thought = THOUGHT_FIELDS.flatMap((field) => stringIn(reply, field) || []).join('\n\n');
  const planned = asList(reply.action);
  const stop = results.findIndex((result) => INTERRUPTED.test(stringIn(result, 'extracted_content') ?? ''));
  const state = recordAt(item, 'state');
  const frame = imageDimensionsFromData(
    new Uint8Array(Buffer.from(stringIn(state, 'screenshot')?.slice(0, 4096) ?? '', 'base64')),
  );
  const actions = planned.slice(0, stop < 0 ? results.length : stop).map((action, at) => {
    const element = recordAt(asList(state.interacted_element)[at]);
    return readAction({ action, result: results[at] ?? {}, element }, frame ?? null, parser);
  });
  const left = planned.slice(actions.length);
  const note =
    left.length > 0 ? `${count(left.length, 'planned action')} had no result: ${JSON.stringify(left)}` : null;
  const last = actions.at(-1);
  if (last) last.note = note;
  return { seconds, thought, actions, error: last ? null : note };
}

/** The path is of the author's temporary folder, so only a copy beside the history is read. */
function findFrame(named: unknown, folder: string, frames: string | null, log: LogReader): string | null {
  if (typeof named !== 'string') return null;
  const tail = named.split(/[\\/]/).slice(-3);
  const copies = [tail.includes('..') ? null : join(folder, ...tail), frames && join(frames, win32.basename(named))];
  return copies.find((path) => path !== null && log.size(path) !== null) ?? null;
}
