import { join } from 'node:path';
import { isRecord } from '../../../../model/collections.js';
import { makeOp } from '../../../../model/op.js';
import { type Fields, numberOf, stringIn, textOf } from '../../../actions/fields.js';
import type { ActionDraft, StepDraft } from '../../../draft.js';
import type { LogActionParser, LogFolder, LoggedEpisode, LogReader, Logs } from '../../../plugins/interface.js';
import { Frames } from '../../shared/frames.js';
import { listAt, recordAt } from '../../shared/peek.js';

export const METADATA_FILE = 'metadata.json';
export const TURN_FOLDER = /^turn_\d+$/;
const TICKS_PER_SECOND = 1e7;

/** In the order of their numbers, which run through the whole episode. A turn's folder is not a step. */
export function listTurnFiles(folder: LogFolder, logs: Logs): { path: string; kind: string }[] {
  const turns = folder.folders
    .filter((name) => TURN_FOLDER.test(name))
    .map((name) => logs.list(join(folder.path, name)));
  return turns
    .flatMap(({ path, files }) =>
      files.flatMap((name) => {
        const [, number, kind] = /^(\d+)_(.+)$/.exec(name) ?? [];
        return kind ? { path: join(path, name), kind, number: Number(number) } : [];
      }),
    )
    .sort((a, b) => a.number - b.number);
}

export function readEpisode(log: LogReader, folder: LogFolder): LoggedEpisode {
  const metadata = recordAt(folder.files.includes(METADATA_FILE) && log.json(join(folder.path, METADATA_FILE)));
  const { steps, answer } = readSteps(folder, log);
  const [start, end] = [numberOf(metadata.created_at), numberOf(metadata.completed_at)];
  const { messages } = recordAt(metadata, 'kwargs');
  const request = Array.isArray(messages) ? messages.findLast((message) => recordAt(message).role === 'user') : null;
  return {
    task_id: stringIn(metadata, 'trajectory_id') || folder.name,
    // `completed` is also written when a budget stops the loop, and no error is ever saved.
    ending: answer !== null ? 'done' : metadata.status === 'completed' ? 'stopped' : 'unfinished',
    answer,
    steps,
    usage: { seconds: start && end && end > start ? (end - start) / TICKS_PER_SECOND : null },
    facts: { instruction: (typeof messages === 'string' ? messages : readTexts(request)).trim() || null },
  };
}

function readSteps(folder: LogFolder, log: LogReader): { steps: StepDraft[]; answer: string | null } {
  const [parser, frames] = [log.actionParser(), new Frames()];
  const steps: StepDraft[] = [];
  let waiting: { id: unknown; action: ActionDraft }[] = [];
  let [answer, rawReply]: (string | null)[] = [];
  let after: string | undefined;
  const settle = (action: ActionDraft): void => {
    frames.follow(action, after, null);
    after = undefined;
  };
  const settleRest = (): void => {
    for (const { action } of waiting)
      settle(Object.assign(action, { note: 'No result was saved, so it may not have run.' }));
  };
  for (const { path, kind } of listTurnFiles(folder, log)) {
    // `screenshot_action.png` has a crosshair drawn in, and is never a frame.
    if (kind === 'screenshot_after.png') after = path;
    else if (kind === 'screenshot_before.png' || kind === 'screenshot.png') frames.capture(path, null);
    else if (kind === 'api_result.json') rawReply = path;
    else if (kind.endsWith('_call_result.json')) {
      const { item, result } = recordAt(log.json(path));
      const at = waiting.findIndex(({ id }) => id === recordAt(item).call_id);
      const action = waiting.splice(Math.max(at, 0), 1)[0]?.action;
      const outputs = [result].flat().map((part) => recordAt(part).output);
      if (action)
        settle(
          Object.assign(action, { output: outputs.filter((output) => typeof output === 'string').join('\n') || null }),
        );
    } else if (kind === 'agent_response.json') {
      settleRest();
      const response = recordAt(log.json(path), 'response');
      const items = listAt(response, 'output').filter(isRecord);
      waiting = items.flatMap((item) => readCall(item, parser).map((action) => ({ id: item.call_id, action })));
      const actions = waiting.map(({ action }) => action);
      if (rawReply) orientScrolls(actions, rawReply, log);
      const said = items.filter(({ type }) => type === 'message' || type === 'reasoning').map(readTexts);
      answer = actions.length === 0 && items.at(-1)?.type === 'message' ? readTexts(items.at(-1)) : null;
      // An action whose reply is lost has still changed the screen.
      const isLost = !('output' in response);
      const usage = recordAt(response, 'usage');
      steps.push({
        thought: said.join('\n\n'),
        error: isLost ? 'Its reply could not be read.' : null,
        frame_seen: frames.seenBy(null),
        input_tokens: numberOf(usage.input_tokens ?? usage.prompt_tokens),
        cached_tokens: numberOf(recordAt(usage.input_tokens_details ?? usage.prompt_tokens_details).cached_tokens),
        output_tokens: numberOf(usage.output_tokens ?? usage.completion_tokens),
        cost_usd: numberOf(usage.response_cost),
        actions,
      });
      if (isLost) waiting = [{ id: null, action: { raw: '', ops: [makeOp('unknown')] } }];
    }
  }
  settleRest();
  return { steps, answer: answer ?? null };
}

function readCall(item: Fields, parser: LogActionParser): ActionDraft[] {
  const isComputer = item.type === 'computer_call';
  if (!isComputer && item.type !== 'function_call') return [];
  const [name, args] = isComputer ? ['computer', item.action] : [textOf(item.name), item.arguments];
  return [{ raw: `${name}(${textOf(args)})`, ...parser.parseToolCall(name, args) }];
}

/** Agent loops disagree on the sign of a scroll, so the direction that the model itself gave decides. */
function orientScrolls(actions: readonly ActionDraft[], rawReply: string, log: LogReader): void {
  const scrolls = actions.flatMap(({ ops }) => ops.filter(({ kind }) => kind === 'scroll'));
  if (scrolls.length === 0) return;
  const reply = textOf(recordAt(log.json(rawReply)).result);
  const directions = [...reply.matchAll(/scroll_direction\W{1,8}(up|down|left|right)/g)].map(
    ([, direction]) => direction,
  );
  for (const [at, op] of directions.length === scrolls.length ? scrolls.entries() : []) {
    const axis = directions[at] === 'up' || directions[at] === 'down' ? 'dy' : 'dx';
    op[axis] &&= Math.abs(op[axis]) * (directions[at] === 'up' || directions[at] === 'left' ? -1 : 1);
  }
}

function readTexts(item: unknown): string {
  const { content, summary } = recordAt(item);
  if (typeof content === 'string') return content;
  return [content, summary]
    .flat()
    .flatMap((part) => stringIn(recordAt(part), 'text') ?? [])
    .join('\n');
}
