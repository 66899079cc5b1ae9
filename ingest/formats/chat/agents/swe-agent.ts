import { basename } from 'node:path';
import type { Ending } from '../../../../model/episode.js';
import { makeOp, type Op } from '../../../../model/op.js';
import { decoded, type Fields, stringIn } from '../../../actions/fields.js';
import type { BuiltInSource } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LoggedStep, LogReader, LogRun, LogSearch } from '../../../plugins/interface.js';
import { listAt, recordAt } from '../../shared/peek.js';
import { hidesException } from '../../shared/traceback.js';
import { readMessage } from '../messages.js';
import { readCount, readPositive } from '../usage.js';
import { nameTask } from './sessions.js';
import { defineTrajectories } from './swe-bench.js';

/** The harness's own commands, which look like a shell's. */
const EDITS = /^(?:(?:create|edit|insert|append)(?:\s|$)|str_replace_editor (?!view\b))/;
const VIEWS = /^(?:open|goto|scroll_up|scroll_down|find_file|search_dir|search_file|filemap|str_replace_editor)$/;
const REFUSED =
  /^\s*(?:Your proposed edit has introduced new syntax error|No replacement was performed|Your edit was not applied)/;

const findTrajectories = defineTrajectories('swe-agent', { describeRun, read });

export function findSources(files: string[], _: LogFolder, logs: LogSearch): BuiltInSource[] {
  return findTrajectories(files, logs).map((source) => ({ ...source, findTask: () => nameTask(source.path) }));
}

function describeRun(trajectory: unknown, root: string): Omit<LogRun, 'root'> {
  const { name, temperature, top_p, per_instance_cost_limit, per_instance_call_limit } = recordAt(
    decoded(recordAt(trajectory).replay_config),
    'agent',
    'model',
  );
  // Version 0 has the model only in the name that it gives the folder.
  const named = /^(.+?)__.*__t-[\d.]+__p-/.exec(basename(root))?.[1];
  const max_steps = readPositive(per_instance_call_limit);
  return {
    model: typeof name === 'string' ? name : named,
    settings: { temperature, top_p, max_steps, cost_limit: readPositive(per_instance_cost_limit) },
  };
}

async function read(log: LogReader, trajectory: unknown, file: string): Promise<LoggedEpisode | null> {
  if (!Array.isArray(recordAt(trajectory).trajectory)) {
    log.warn('bad_record', file, 'not read: it has no list named trajectory, as a demonstration may not');
    return null;
  }
  const info = recordAt(trajectory, 'info');
  const stats = recordAt(info, 'model_stats');
  const status = stringIn(info, 'exit_status');
  const ending = readEnding(status);
  const entries = listAt(trajectory, 'trajectory').map((entry) => recordAt(entry));
  // The harness logs its own stop as a last entry, which no model wrote.
  const isForced = /^(?:exit_(?!forfeit|command$)\w+)?$/.test(stringIn(entries.at(-1) ?? {}, 'action')?.trim() ?? '');
  const steps = (isForced && ending !== 'unfinished' ? entries.slice(0, -1) : entries).map(readStep);
  const history = listAt(trajectory, 'history').map((message) => recordAt(message));
  return {
    task_id: nameTask(file),
    ending,
    error: ending === 'stopped' || ending === 'crashed' ? status : null,
    answer: stringIn(info, 'submission'),
    steps,
    usage: {
      input_tokens: readCount(stats.tokens_sent) || null,
      output_tokens: readCount(stats.tokens_received) || null,
      cost_usd: readPositive(stats.instance_cost),
    },
    facts: { instruction: readMessage(history.find(({ role, is_demo }) => role === 'user' && !is_demo)).text },
  };
}

/** `submitted (exit_cost)` is a stop, after which the harness submitted what there was. */
function readEnding(status: string | null): Ending {
  if (!status) return 'unfinished';
  if (status === 'submitted') return 'done';
  if (/exit_forfeit|exit_command\b|skipped/.test(status)) return 'gave_up';
  return /exit_(?:cost|context|format|command_timeout|total_execution_time)/.test(status) ? 'stopped' : 'crashed';
}

function readStep(entry: Fields): LoggedStep {
  const raw = stringIn(entry, 'action')?.trim() ?? '';
  const output = stringIn(entry, 'observation');
  const step = { thought: stringIn(entry, 'thought', 'response') };
  if (raw === '') return { ...step, error: output };
  const failed = REFUSED.test(output ?? '') || hidesException(raw, output ?? '') || null;
  return { ...step, actions: [{ raw, output, failed, ops: [readCommand(raw)] }] };
}

function readCommand(text: string): Op {
  const [program = ''] = text.split(/\s/, 1);
  if (program === 'submit') return makeOp('done');
  if (/^(?:exit_forfeit|exit|skip)$/.test(text)) return makeOp('fail');
  if (EDITS.test(text)) return makeOp('edit', { text });
  return VIEWS.test(program) ? makeOp('tool', { via: program, text }) : makeOp('shell', { text });
}
