import { basename, dirname, join } from 'node:path';
import { groupBy } from '../../../../model/collections.js';
import { stringIn } from '../../../actions/fields.js';
import { type BuiltInSource, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LogReader, LogSearch } from '../../../plugins/interface.js';
import { recordAt } from '../../shared/peek.js';
import { followConversation, type TimedTurn, toEpisode } from '../conversation.js';
import { findImagesAt, lineKeys } from '../images.js';
import { readLines } from '../lines.js';
import { type Message, readMessage } from '../messages.js';
import { HEAD_BYTES } from '../recognise.js';
import { readTime } from '../usage.js';
import { describeSessions, dismissSession, findLine, nameTask } from './sessions.js';

const NOT_THE_USER = /^\s*<(?:local-command-|system-reminder>|task-notification>|bash-(?:input|stdout)>)/;
const COMMAND = /^\s*<command-(?:name|message)>/;
const INTERRUPTION = /\[Request interrupted by user[^\]]{0,40}\]\s*$/;
const SYNTHETIC = '<synthetic>';

interface Part {
  /** Null for the main agent. */
  agent: string | null;
  message: Message;
}

const makeJob = defineLogReader('claude-code', readSession);

export function findSources(files: string[], folder: LogFolder, logs: LogSearch): BuiltInSource[] {
  const findSession = (file: string): string | undefined =>
    /"sessionId":\s*"([\w-]{1,100})"/.exec(logs.head(file, HEAD_BYTES))?.[1];
  const isSubagent = (file: string): boolean => basename(file).startsWith('agent-');
  // Older versions put a subagent's file beside its session's.
  const beside = logs.list(folder.path).files.filter((name) => /^agent-.*\.jsonl$/.test(name));
  const subagents = groupBy(
    beside.map((name) => join(folder.path, name)),
    findSession,
  );
  const sessions = files.some((file) => !isSubagent(file)) ? files.filter((file) => !isSubagent(file)) : files;
  return sessions.flatMap((file) => {
    const reply = findLine(
      logs,
      file,
      (line) => line.type === 'assistant' && recordAt(line, 'message').model !== SYNTHETIC,
    );
    // A resumed session begins with the lines of another, so its own name tells best.
    const isRenamed = !/^[\da-f-]{36}$/.test(nameTask(file)) && !isSubagent(file);
    const session = (isRenamed && findSession(file)) || nameTask(file);
    const own = join(folder.path, session);
    const below = logs.list(join(own, 'subagents')).files.filter((name) => name.endsWith('.jsonl'));
    const others = [...(subagents.get(session) ?? []), ...below.map((name) => join(own, 'subagents', name))];
    if (!reply) {
      logs.claim(own, ...others);
      return dismissSession(logs, file);
    }
    return {
      run: describeSessions(
        'claude-code',
        folder.path,
        folder.name.replace(/^-+/, ''),
        stringIn(recordAt(reply, 'message'), 'model'),
      ),
      path: file,
      uses: [...(below.length > 0 ? [own] : []), ...others],
      findTask: () => nameTask(file),
      job: () => makeJob(file, others),
    };
  });
}

async function readSession(log: LogReader, file: string, subagentFiles: string[]): Promise<LoggedEpisode[]> {
  const root = dirname(file);
  const seen = new Set<unknown>();
  const parts = [file, ...subagentFiles].flatMap((path) => readParts(log, root, path, path === file, seen));
  const isAlone = subagentFiles.length === 0 && parts.every(({ agent }) => agent !== null);
  const byAgent = groupBy(parts, ({ agent }) => (isAlone ? null : agent));
  const own = (byAgent.get(null) ?? []).map(({ message }) => message);
  const follow = (messages: Message[]) => followConversation(messages.filter(({ model }) => model !== SYNTHETIC));
  const main = follow(own);
  if (main.turns.length === 0) return [];
  // A subagent's time is within that of the call that started it.
  const delegated = [...byAgent].flatMap(([agent, some]) =>
    agent === null
      ? []
      : follow(some.map(({ message }) => message)).turns.map((turn) => ({ ...turn, agent, seconds: null })),
  );
  const episode = await toEpisode({ ...main, turns: mergeByTime(main.turns, delegated) }, root);
  return [{ ...episode, ...findEnding(own, main.turns.at(-1)), task_id: nameTask(file) }];
}

function readParts(log: LogReader, root: string, file: string, isMain: boolean, seen: Set<unknown>): Part[] {
  return [...readLines(log, file)].flatMap(({ line, value }) => {
    if ((value.type !== 'user' && value.type !== 'assistant') || value.isMeta || value.isCompactSummary) return [];
    // A compaction and a resumed session write earlier lines again.
    if (seen.has(value.uuid)) return [];
    if (value.uuid) seen.add(value.uuid);
    const logged = recordAt(value, 'message');
    const keys = [...lineKeys(line), 'message'];
    const message = readMessage({ role: value.type, ...logged }, findImagesAt(log, { root, file, keys }));
    const text = message.role === 'user' ? readPrompt(message.text) : message.text;
    const name = stringIn(value, 'agentId') ?? (isMain ? 'subagent' : nameTask(file));
    const agent = isMain && !value.isSidechain ? null : name.replace(/^acompact-.*/, 'compaction');
    return { agent, message: { ...message, text, replyId: stringIn(logged, 'id'), time: readTime(value) } };
  });
}

/** A slash command is a prompt where it has arguments; a bare one, such as /clear, is not. */
function readPrompt(text: string | null): string | null {
  if (text === null || !COMMAND.test(text)) return NOT_THE_USER.test(text ?? '') ? null : text;
  const [name, args] = ['name', 'args'].map((tag) => text.split(`<command-${tag}>`)[1]?.split('</command-')[0]?.trim());
  return args && !/^\/?(?:model|compact|clear|effort)$/.test(name ?? '') ? `${name} ${args}` : null;
}

/** Keeps the main agent's turns in the order of the file, whatever their times. */
function mergeByTime(main: readonly TimedTurn[], delegated: readonly TimedTurn[]): TimedTurn[] {
  let latest = 0;
  const placed = main.map((turn) => {
    latest = Math.max(latest, turn.time ?? 0);
    return { turn, time: latest };
  });
  const all = [...placed, ...delegated.map((turn) => ({ turn, time: turn.time ?? latest }))];
  return all.sort((a, b) => a.time - b.time).map(({ turn }) => turn);
}

function findEnding(messages: readonly Message[], last: TimedTurn | undefined): Partial<LoggedEpisode> {
  const reply = messages.findLast(({ role }) => role === 'assistant');
  if (reply?.model === SYNTHETIC && /error|limit|too long|balance|login|timed out/i.test(reply.text ?? '')) {
    return { ending: 'crashed', error: reply.text, answer: null };
  }
  return INTERRUPTION.test(last?.user_reply ?? '') ? { ending: 'stopped', error: 'The user interrupted it.' } : {};
}
