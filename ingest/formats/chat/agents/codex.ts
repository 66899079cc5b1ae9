import { isRecord } from '../../../../model/collections.js';
import { decoded, type Fields, numberOf, stringIn } from '../../../actions/fields.js';
import { type BuiltInSource, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LogReader, LogSearch } from '../../../plugins/interface.js';
import { recordAt } from '../../shared/peek.js';
import type { LoggedResult } from '../content.js';
import { followConversation, toEpisode } from '../conversation.js';
import { findImagesAt, lineKeys } from '../images.js';
import { readLines } from '../lines.js';
import { type Message, readMessage } from '../messages.js';
import { readTime, readTokens, type Tokens } from '../usage.js';
import { describeSessions, dismissSession, findLine, nameTask } from './sessions.js';

const PREAMBLE =
  /^\s*(?:# AGENTS\.md instructions|<(?:environment_context|user_instructions|turn_aborted|user_shell_command|skill)>)/;
const FIELDS = ['input_tokens', 'cached_tokens', 'output_tokens'] as const;

const makeJob = defineLogReader('codex', readRollout);

export function findSources(files: string[], folder: LogFolder, logs: LogSearch): BuiltInSource[] {
  const root = folder.path.replace(/[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/, '');
  return files.flatMap((file) => {
    if (!findLine(logs, file, (line) => readMessage(line.payload ?? line).role === 'assistant'))
      return dismissSession(logs, file);
    const context = findLine(logs, file, ({ type }) => type === 'turn_context');
    const run = describeSessions('codex', root, null, stringIn(recordAt(context, 'payload'), 'model'));
    return { run, path: file, findTask: () => nameTask(file), job: () => makeJob(root, file) };
  });
}

async function readRollout(log: LogReader, root: string, file: string): Promise<LoggedEpisode[]> {
  const rollout = new Rollout();
  for (const { line, value } of readLines(log, file)) {
    // The earliest files have their items bare.
    const isBare = !isRecord(value.payload);
    if (value.type === 'event_msg') rollout.takeEvent(recordAt(value, 'payload'));
    if (value.type !== 'response_item' && !isBare) continue;
    const keys = [...lineKeys(line), ...(isBare ? [] : ['payload'])];
    const message = readMessage(isBare ? value : value.payload, findImagesAt(log, { root, file, keys }));
    rollout.takeItem({ ...message, time: readTime(value), results: message.results.map(unwrapOutput) });
  }
  const { messages, prompts, total, closing } = rollout;
  const isPreamble = ({ role, text }: Message): boolean => role === 'user' && PREAMBLE.test(text ?? '');
  const conversation = followConversation(messages.filter((message) => !isPreamble(message)));
  if (conversation.turns.length === 0) return [];
  const episode = await toEpisode({ ...conversation, instruction: prompts[0] ?? conversation.instruction }, root);
  const ending = closing === undefined ? episode.ending : closing;
  return [
    { ...episode, task_id: nameTask(file), usage: total, ending, answer: ending === 'done' ? episode.answer : null },
  ];
}

/** Sorts a rollout's items into model calls, and shares out its running total of tokens among them. */
class Rollout {
  readonly messages: Message[] = [];
  readonly prompts: string[] = [];
  readonly total: Tokens = { input_tokens: null, cached_tokens: null, output_tokens: null };
  /** Undefined for a version that logs no turns. */
  closing: 'done' | 'stopped' | 'unfinished' | undefined;
  private counted: Tokens = readTokens({});
  private readonly usages: Tokens[] = [];
  private calls = 0;
  private isInCall = false;
  /** Old versions log a call's tokens before its items, and new ones after. */
  private countsFirst: boolean | undefined;

  takeItem(message: Message): void {
    if (message.role === 'other') return;
    if (message.role === 'assistant' && !this.isInCall) this.calls++;
    this.isInCall = message.role === 'assistant';
    this.messages.push(
      this.isInCall ? { ...message, replyId: String(this.calls), usage: this.findUsage(this.calls) } : message,
    );
  }

  takeEvent(event: Fields): void {
    if (event.type === 'user_message') this.prompts.push(stringIn(event, 'message') ?? '');
    else if (event.type === 'task_started') this.closing = 'unfinished';
    else if (event.type === 'task_complete') this.closing = 'done';
    else if (event.type === 'turn_aborted') this.closing = 'stopped';
    else if (event.type === 'token_count') this.count(readTokens(recordAt(event, 'info').total_token_usage));
  }

  private count(now: Tokens): void {
    if (!now.input_tokens || FIELDS.every((field) => now[field] === this.counted[field])) return;
    // A resumed session may count from 0 again.
    const before = now.input_tokens < (this.counted.input_tokens ?? 0) ? readTokens({}) : this.counted;
    this.counted = now;
    this.countsFirst ??= this.calls === 0;
    const usage = this.findUsage(this.countsFirst && !this.isInCall ? this.calls + 1 : this.calls);
    this.isInCall = false;
    for (const field of FIELDS) {
      const value = now[field];
      if (value === null) continue;
      const rise = Math.max(0, value - (before[field] ?? 0));
      usage[field] = (usage[field] ?? 0) + rise;
      this.total[field] = (this.total[field] ?? 0) + rise;
    }
  }

  private findUsage(call: number): Tokens {
    this.usages[call] ??= readTokens({});
    return this.usages[call];
  }
}

/** `shell` and `apply_patch` answer in JSON, with the exit code and a duration that would make each output look new. */
function unwrapOutput(result: LoggedResult): LoggedResult {
  const { output, metadata } = recordAt(decoded(result.text));
  const code = numberOf(recordAt(metadata).exit_code);
  if (typeof output === 'string' && code !== null) return { ...result, text: output, failed: code !== 0 };
  const isRefused =
    /^(?:apply_patch verification failed|failed to parse function arguments|failed in sandbox|exec(?:_command)? (?:error|failed))/;
  return isRefused.test(result.text ?? '') ? { ...result, failed: true } : result;
}
