import { join } from 'node:path';
import { sumKnown } from '../../../../model/collections.js';
import type { Ending } from '../../../../model/episode.js';
import { parseTree } from '../../../../model/tree/parse.js';
import type { Tree } from '../../../../model/tree/tree.js';
import type { LogFolder, LoggedEpisode, LoggedStep, LogReader } from '../../../plugins/interface.js';
import { listAt, recordAt } from '../../shared/peek.js';
import { numberFiles, placeStep, type Screen } from '../screens.js';
import { readOps } from './actions.js';

export const MESSAGES_FILE = 'interact_messages.json';
export const AGENT_LOG = 'agent.log';

/** The harness's own words, spelling included, in place of an observation. */
const COMPLAINT = /^(?:The action you have chosen cannot be exec|Format ERROR)/;
const TOKENS = /^INFO - Prompt Tokens: (\d+); Completion Tokens: (\d+)/gm;

interface Message {
  role: unknown;
  text: string;
  /** Where the text is in the file. */
  keys: (string | number)[];
}

function readMessage(message: unknown, index: number): Message {
  const { role, content } = recordAt(message);
  if (typeof content === 'string') return { role, text: content, keys: [index, 'content'] };
  const texts = listAt(message, 'content').map((part) => recordAt(part).text);
  const at = texts.findIndex((text) => typeof text === 'string');
  return { role, text: String(texts[at] ?? ''), keys: [index, 'content', at, 'text'] };
}

export function nameTask(folderName: string): string {
  return folderName.replace(/^task(?=.)/, '');
}

export function readEpisode(log: LogReader, folder: LogFolder): LoggedEpisode {
  const task_id = nameTask(folder.name);
  const app = /^(.+)--\d+$/.exec(task_id)?.[1] ?? null;
  const path = join(folder.path, MESSAGES_FILE);
  const agentLog = (folder.files.includes(AGENT_LOG) && log.text(join(folder.path, AGENT_LOG))) || '';
  const calls = [...agentLog.matchAll(TOKENS)].map(([, input, output]) => ({
    input_tokens: Number(input),
    output_tokens: Number(output),
  }));
  const usage = {
    input_tokens: sumKnown(calls.map((call) => call.input_tokens)),
    output_tokens: sumKnown(calls.map((call) => call.output_tokens)),
  };
  if (!folder.files.includes(MESSAGES_FILE)) return { task_id, ending: 'unfinished', usage, facts: { app } };
  const logged = log.json(path);
  if (!Array.isArray(logged)) {
    if (logged !== null) log.warn('bad_record', path, 'not read: it is not a list of messages', { task_id });
    return { task_id, usage, facts: { app } };
  }
  const messages = logged.map(readMessage);
  const first = messages.find(({ role }) => role === 'user')?.text ?? '';
  const [, instruction = null, url] = /^Now given a task: (.*?) Please interact with (\S+)/s.exec(first) ?? [];
  const steps = readSteps(messages, folder, log).map((step, at, all) => ({
    ...step,
    ...(at === 0 && { url }),
    ...(calls.length === all.length && calls[at]),
  }));
  const closing = steps.at(-1)?.actions?.[0]?.ops?.find(({ kind }) => kind === 'done');
  const [, driverError] = /^ERROR - (Driver error when.*)/m.exec(agentLog) ?? [];
  const error = driverError ?? (messages.at(-1)?.role === 'assistant' ? null : 'A model call gave no reply.');
  const ending: Ending = closing ? 'done' : error ? 'crashed' : 'step_limit';
  const facts = { app, instruction: instruction?.trim() ?? null };
  return { task_id, ending, error: closing ? null : error, answer: closing?.text, steps, usage, facts };
}

function readSteps(messages: readonly Message[], folder: LogFolder, log: LogReader): LoggedStep[] {
  const frames = numberFiles(folder.files, /^screenshot(?:.*\D)?(\d+)\.(?:png|jpe?g)$/);
  const isTextOnly = messages.some(
    ({ role, text }) => role === 'user' && /Observation: .{0,20}accessibility tree/.test(text),
  );
  const readScreen = (number: number, observation: Message | undefined): Screen & { parsed: Tree | null } => {
    const name = frames.get(number);
    const frame = name && join(folder.path, name);
    // Only in text-only mode are the saved tree's ids those that the model was given.
    const files = ['json', 'txt'].map((ending) => `accessibility_tree${number}.${ending}`);
    const file = isTextOnly ? files.find((candidate) => folder.files.includes(candidate)) : undefined;
    const parsed = parseTree((file ? log.text(join(folder.path, file)) : observation?.text) ?? '');
    const ref = file ? join(folder.path, file) : observation && log.ref(join(folder.path, MESSAGES_FILE), observation);
    return { frame, parsed, tree: parsed && ref };
  };
  const turns = messages.flatMap(({ role, text }, at) =>
    role === 'assistant' ? [{ text, before: messages[at - 1], after: messages[at + 1] }] : [],
  );
  const screens = [...turns.map(({ before }) => before), turns.at(-1)?.after].map((observation, at) =>
    COMPLAINT.test(observation?.text ?? '') ? undefined : readScreen(at + 1, observation),
  );
  const parser = log.actionParser();
  let seen = screens[0];
  return turns.map(({ text, after }, at) => {
    // After a complaint the model is shown nothing new, and still goes by the older screen.
    seen = screens[at] ?? seen;
    const complaint = after && COMPLAINT.test(after.text) ? after.text : null;
    const start = text.indexOf('Action:');
    const step: LoggedStep = { frame_seen: seen?.frame, tree_seen: seen?.tree, thought: text };
    if (start < 0 || complaint?.startsWith('Format')) step.error = complaint ?? 'The reply names no action.';
    else {
      const raw =
        text
          .slice(start + 'Action:'.length)
          .split(/Thought:|Action:|Observation:/, 1)[0]
          ?.trim() ?? '';
      const ops = readOps(raw, seen?.parsed ?? null, parser, after === undefined);
      step.thought = text
        .slice(0, start)
        .replace(/^\s*Thought:/, '')
        .trim();
      step.actions = [
        { raw, ops: ops ?? [], invalid: ops === null, ...(complaint && { failed: true, output: complaint }) },
      ];
    }
    return placeStep(step, screens[at], screens[at + 1]);
  });
}
