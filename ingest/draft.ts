import { sumKnown } from '../model/collections.js';
import {
  type Action,
  type Check,
  channelOfStep,
  type Ending,
  type Episode,
  outcomeOf,
  type Step,
  type Usage,
} from '../model/episode.js';
import { makeOp } from '../model/op.js';
import type { Ref } from '../model/ref.js';
import { NO_FACTS, type TaskFacts } from '../model/task.js';
import { hashText } from '../store/identity/content.js';
import { maskSecretText } from './secrets.js';

/** Drafts are what readers make. Whatever a log does not record is left out, and numbering is done for them. */
export interface ActionDraft extends Pick<Action, 'raw' | 'ops'>, Partial<Omit<Action, 'action' | 'raw' | 'ops'>> {
  /** Found in a message's text. Stored labels' fingerprints were made without such actions. */
  isRecovered?: boolean;
}

export type StepDraft = Partial<Omit<Step, 'step' | 'actions'>> & { actions: ActionDraft[] };

export interface EpisodeDraft {
  task_id: string;
  /** By default 1. An episode that the store knows keeps the number that it was given, unless this one is stated. */
  attempt?: number;
  /** True when the log itself gives that number, as opposed to the order of its rows or folders. */
  attemptStated?: boolean;
  score: number | null;
  ending: Ending | null;
  /** Null when the log has none to show, which is not the same as an agent that took none. */
  steps: StepDraft[] | null;
  /** For a log that counts its steps without listing them. */
  step_count?: number | null;
  /** The episode's own totals. One that is left out is the sum over the steps. */
  usage?: Partial<Usage>;
  /** What the log or its path says of the task. A catalogue overrides all but the instruction. */
  facts?: Partial<TaskFacts>;
  error?: string | null;
  evaluator_error?: string | null;
  /** What the grader or verifier said of the episode, beside its score. */
  grader_message?: string | null;
  answer?: string | null;
  /** The answer that the grader wanted, where the log has it. */
  expected_answer?: string | null;
  video?: Ref | null;
  checks?: Check[];
}

export type EpisodePlace = Pick<Episode, 'episode_id' | 'run' | 'run_id' | 'benchmark' | 'source' | 'attempt'>;

export function finishEpisode(draft: EpisodeDraft, place: EpisodePlace): Episode {
  const steps = numbered(draft.steps ?? []);
  let [actions, code, gui] = [0, 0, 0];
  for (const step of steps) {
    actions += step.actions.length;
    const channel = channelOfStep(step);
    if (channel === 'code') code++;
    else if (channel === 'gui') gui++;
  }
  const total = (field: keyof Usage): number | null =>
    draft.usage?.[field] ?? sumKnown(steps.map((step) => step[field]));
  const own = {
    task_id: draft.task_id,
    score: draft.score,
    outcome: outcomeOf(draft.score),
    ending: draft.ending,
    step_count: draft.step_count ?? draft.steps?.length ?? null,
    action_count: draft.steps && actions,
    code_steps: draft.steps && code,
    gui_steps: draft.steps && gui,
    code_fraction: code + gui === 0 ? null : code / (code + gui),
    input_tokens: total('input_tokens'),
    cached_tokens: total('cached_tokens'),
    output_tokens: total('output_tokens'),
    cost_usd: total('cost_usd'),
    seconds: total('seconds'),
    error: masked(draft.error),
    evaluator_error: masked(draft.evaluator_error),
    grader_message: masked(draft.grader_message?.trim()),
    answer: draft.answer ?? null,
    expected_answer: masked(draft.expected_answer),
    video: draft.video ?? null,
    checks: draft.checks ?? [],
    fingerprint: hashActions(draft.steps ?? []),
    steps,
  };
  return Object.assign(own, NO_FACTS, draft.facts, place);
}

/** Labels of release 0.1.0 keep this, so how it is computed must never change. */
function hashActions(steps: readonly StepDraft[]): string {
  const raws: string[] = [];
  for (const { actions } of steps) for (const { raw, isRecovered } of actions) if (!isRecovered) raws.push(raw);
  return hashText(raws.join('\0'));
}

/** The errors of model APIs often quote the key. */
function masked(text: string | null | undefined): string | null {
  return text ? maskSecretText(text) : null;
}

function numbered(steps: readonly StepDraft[]): Step[] {
  let actionNumber = 0;
  return steps.map((step, index) => ({
    step: index + 1,
    thought: step.thought?.trim() ? step.thought : null,
    error: masked(step.error),
    agent: step.agent ?? null,
    user_reply: step.user_reply ?? null,
    url: masked(step.url),
    frame_seen: step.frame_seen ?? null,
    tree_seen: step.tree_seen ?? null,
    input_tokens: step.input_tokens ?? null,
    cached_tokens: step.cached_tokens ?? null,
    output_tokens: step.output_tokens ?? null,
    cost_usd: step.cost_usd ?? null,
    seconds: step.seconds ?? null,
    actions: step.actions.map((action) => ({
      action: ++actionNumber,
      raw: action.raw,
      output: action.output ?? null,
      failed: action.failed ?? null,
      invalid: action.invalid ?? false,
      note: action.note ?? null,
      frame_before: action.frame_before ?? null,
      frame_after: action.frame_after ?? null,
      tree_before: action.tree_before ?? null,
      tree_after: action.tree_after ?? null,
      ops: action.ops.length > 0 ? action.ops : [makeOp('unknown', { text: action.raw })],
    })),
  }));
}
