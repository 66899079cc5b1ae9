import { join } from 'node:path';
import { pickledAt, pickledList, pickledText } from '../../../../files/pickle.js';
import { readPickledTree } from '../../../../files/pickled-tree.js';
import type { Ending, Usage } from '../../../../model/episode.js';
import { LIMITS } from '../../../../model/limits.js';
import { type Fields, numberOf, stringIn } from '../../../actions/fields.js';
import type { LogFolder, LoggedEpisode, LoggedStep, LogReader } from '../../../plugins/interface.js';
import { recordAt } from '../../shared/peek.js';
import { numberFiles, placeStep, type Screen } from '../screens.js';
import { readAction } from './actions.js';
import { ARGS_FILE, readPickle, SUMMARY_FILE } from './experiment.js';

const GOAL_FILE = 'goal_object.pkl';

/** What one step file says: the screen, how the action before went, and the model call that followed. */
interface Saved extends Screen {
  goal: string | null;
  /** Undefined where the observation was lost. */
  lastError?: string | null;
  step: LoggedStep | null;
}

export function readEpisode(log: LogReader, folder: LogFolder, task_id: string, attempt: number): LoggedEpisode[] {
  const pathTo = (name: string): string | null => (folder.files.includes(name) ? join(folder.path, name) : null);
  const unpickle = (name: string): unknown => (pathTo(name) ? readPickle(join(folder.path, name), log) : null);
  const args = unpickle(ARGS_FILE);
  const numbers = [...numberFiles(folder.files, /^step_(\d+)\.pkl$/).keys()].filter((number) => number < LIMITS.steps);
  if (numbers.length === 0 && !pathTo(SUMMARY_FILE)) {
    log.note('never_started', folder.path, 'the task was never started', { task_id });
    return [];
  }
  const summary = recordAt(pathTo(SUMMARY_FILE) && log.json(join(folder.path, SUMMARY_FILE)));
  const count = numberOf(summary.n_steps);
  // A finished episode has a file for its last screen too.
  const last = numbers.length === 0 ? -1 : Math.max(numbers.at(-1) ?? 0, Math.min(count ?? 0, LIMITS.steps));
  const parser = log.actionParser();
  const saved = Array.from({ length: last + 1 }, (_, number): Saved => {
    const name = `step_${number}.pkl`;
    const info = unpickle(name);
    const frame = pathTo(`screenshot_step_${number}.png`) ?? pathTo(`screenshot_step_${number}.jpg`);
    if (!(info instanceof Map)) {
      const isStep = count === null || number < count;
      return { frame, goal: null, step: isStep ? { error: `Its file ${name} could not be read.` } : null };
    }
    const tree = readPickledTree(info);
    const text = pickledText(info, 'action');
    const action = text === null ? null : readAction(text, tree, parser, count !== null && number === count - 1);
    const thought = pickledText(info, 'agent_info', 'think') ?? (text?.trim() === action?.raw ? null : text);
    const usage = readUsage((field) => pickledAt(info, 'stats', field));
    const wasCalled = action !== null || thought !== null || usage.input_tokens !== null;
    const seen = pickledAt(info, 'obs');
    return {
      frame,
      tree: tree && pathTo(name),
      url: readUrl(seen),
      goal: pickledText(seen, 'goal'),
      lastError: seen instanceof Map ? pickledText(seen, 'last_action_error') : undefined,
      step: wasCalled ? { ...usage, thought, actions: action ? [action] : [] } : null,
    };
  });
  if (numbers.length > 0 && numbers.length < saved.length) {
    log.warn('missing_file', folder.path, `it lacks ${saved.length - numbers.length} of its step files`, { task_id });
  }
  const steps = saved.flatMap(({ step, ...seen }, number) => {
    const next = saved[number + 1];
    const result = next?.lastError === undefined ? {} : { failed: next.lastError !== null, output: next.lastError };
    const actions = step?.actions?.map((action) => ({ ...action, ...result }));
    return step ? placeStep({ ...step, actions }, seen, next) : [];
  });
  const closing = steps.at(-1)?.actions?.[0]?.ops?.findLast(({ kind }) => kind === 'done' || kind === 'fail');
  const goal = pickledList(unpickle(GOAL_FILE)).flatMap((part) => pickledText(part, 'text') ?? []);
  const elapsed = [summary['stats.cum_step_elapsed'], summary['stats.cum_agent_elapsed']].map(numberOf);
  const limit = numberOf(pickledAt(args, 'env_args', 'max_steps'));
  return [
    {
      task_id,
      attempt,
      score: numberOf(summary.cum_reward),
      ending: readEnding(summary, pathTo(SUMMARY_FILE) !== null, closing?.kind, limit),
      error: stringIn(summary, 'err_msg'),
      answer: closing?.text,
      ...(numbers.length > 0 ? { steps } : { step_count: count }),
      usage: {
        ...readUsage((field) => summary[`stats.cum_${field}`]),
        seconds: elapsed[0] == null ? null : elapsed[0] + (elapsed[1] ?? 0),
      },
      facts: { instruction: goal.join('\n') || (saved[0]?.goal ?? null) },
    },
  ];
}

/** `n_token_*` measure the observation's texts, and are no usage. */
function readUsage(read: (field: string) => unknown): Omit<Usage, 'seconds'> {
  return {
    input_tokens: numberOf(read('input_tokens') ?? read('openai_prompt_tokens')),
    cached_tokens: null,
    output_tokens: numberOf(read('output_tokens') ?? read('openai_completion_tokens')),
    cost_usd: numberOf(read('cost') ?? read('openai_total_cost')),
  };
}

/** An agent may have dropped the address. The tree's root has it too, and so has the list of tabs when there is one. */
function readUrl(seen: unknown): string | null {
  const tabs = pickledList(seen, 'open_pages_urls');
  const root = pickledText(seen, 'axtree_txt')?.split('\n', 1)[0] ?? '';
  const only = tabs.length === 1 && typeof tabs[0] === 'string' ? tabs[0] : null;
  return pickledText(seen, 'url') ?? only ?? /, url='([^']*)'/.exec(root)?.[1] ?? null;
}

function readEnding(
  summary: Fields,
  hasSummary: boolean,
  closing: string | undefined,
  limit: number | null,
): Ending | null {
  if (summary.err_msg) return 'crashed';
  if (!hasSummary) return 'unfinished';
  if (closing === 'fail') return 'gave_up';
  if (closing === 'done' && (summary.terminated || !summary.truncated)) return 'done';
  // The harness also calls it truncated when the agent returns no action.
  if (summary.truncated && (numberOf(summary.n_steps) ?? 0) >= (limit ?? 0)) return 'step_limit';
  return summary.truncated || summary.terminated ? 'stopped' : null;
}
