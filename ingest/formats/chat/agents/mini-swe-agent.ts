import type { Ending } from '../../../../model/episode.js';
import { type Fields, numberOf, stringIn } from '../../../actions/fields.js';
import type { BuiltInSource } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LogReader, LogRun, LogSearch } from '../../../plugins/interface.js';
import { findFencedCommand } from '../../shared/calls-in-text.js';
import { listAt, recordAt } from '../../shared/peek.js';
import { followConversation, toEpisode } from '../conversation.js';
import { type Message, readMessage } from '../messages.js';
import { readCount, readPositive, readTime, readTokens } from '../usage.js';
import { withWrittenCalls } from '../written-calls.js';
import { nameTask } from './sessions.js';
import { defineTrajectories } from './swe-bench.js';

const findTrajectories = defineTrajectories('mini-swe-agent', { describeRun, read });

export function findSources(files: string[], _: LogFolder, logs: LogSearch): BuiltInSource[] {
  return findTrajectories(files, logs);
}

function describeRun(trajectory: unknown): Omit<LogRun, 'root'> {
  const config = recordAt(trajectory, 'info', 'config');
  const { step_limit, cost_limit } = recordAt(config, 'agent');
  const { temperature, reasoning_effort } = recordAt(config, 'model', 'model_kwargs');
  const settings = {
    temperature,
    reasoning_effort,
    max_steps: readPositive(step_limit),
    cost_limit: readPositive(cost_limit),
  };
  return { model: stringIn(recordAt(config, 'model'), 'model_name'), settings };
}

async function read(log: LogReader, trajectory: unknown, file: string, root: string): Promise<LoggedEpisode | null> {
  const logged = Array.isArray(trajectory) ? trajectory : recordAt(trajectory).messages;
  if (!Array.isArray(logged)) {
    log.warn('bad_record', file, 'not read: it has no list of messages');
    return null;
  }
  const info = recordAt(trajectory, 'info');
  const messages = withWrittenCalls(logged.flatMap(readEntry), findFencedCommand);
  const episode = await toEpisode(followConversation(messages), root);
  const status = stringIn(info, 'exit_status');
  const ending = status ? readEnding(status, info) : 'unfinished';
  return {
    ...episode,
    task_id: stringIn(recordAt(trajectory), 'instance_id') || nameTask(file),
    ending,
    error: ending === 'stopped' || ending === 'crashed' ? status : null,
    // After a crash the submission is the exception's text.
    answer: ending === 'done' ? stringIn(info, 'submission') || null : null,
    usage: { cost_usd: readPositive(recordAt(info, 'model_stats').instance_cost) },
  };
}

/** With the Responses API, an entry is a whole response with its items. */
function readEntry(entry: unknown, at: number): Message[] {
  const extra = recordAt(entry, 'extra');
  const usage = {
    ...readTokens(recordAt(extra, 'response').usage ?? recordAt(entry).usage),
    cost_usd: readPositive(extra.cost),
  };
  const items = recordAt(entry).object === 'response' ? listAt(entry, 'output') : [entry];
  const code = numberOf(extra.returncode);
  return items.map((item) => {
    const message = readMessage(item);
    const results = message.results.map((result) => (code === null ? result : { ...result, failed: code !== 0 }));
    return { ...message, results, usage, replyId: String(at), time: readTime(extra) };
  });
}

function readEnding(status: string, info: Fields): Ending {
  if (status === 'Submitted') return 'done';
  const limit = readPositive(recordAt(info, 'config', 'agent').step_limit) ?? Number.POSITIVE_INFINITY;
  if (status === 'LimitsExceeded' && (readCount(recordAt(info, 'model_stats').api_calls) ?? 0) >= limit)
    return 'step_limit';
  return /^(?:LimitsExceeded|TimeExceeded|RepeatedFormatError|ContextWindowExceeded)/.test(status)
    ? 'stopped'
    : 'crashed';
}
