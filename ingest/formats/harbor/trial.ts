import { basename, dirname, join } from 'node:path';
import type { EpisodeDraft } from '../../draft.js';
import type { Folder } from '../../folder.js';
import type { Reading } from '../../reading.js';
import type { RunDraft } from '../../run-draft.js';
import { outlinesOf, surroundingsOf } from '../atif/family.js';
import { findInstruction } from '../atif/instruction.js';
import { TrajectoryReader } from '../atif/trajectory.js';
import { warnOfNoReply } from '../shared/no-reply.js';
import { sumOf, type Totals, takeLargest } from '../shared/totals.js';
import { type Transcript, transcribe } from '../shared/turns.js';
import { CONFIG, findTaskName, type TaskNames, TRAJECTORY, trajectoryFiles } from './layout.js';
import { readException, readResult } from './result.js';
import { readRewardFile, readScore, type Scoring } from './rewards.js';
import { readVerifierOutput } from './verifier.js';

export interface TrialPlan {
  run: RunDraft;
  folder: Folder;
  agents: readonly Folder[];
  /** The verifier's own file, which counts only where there is no result. */
  rewards: string | null;
  scoring: Scoring;
  attempt: number;
  dataset: string | null;
  /** For a trial whose result does not say. */
  task: TaskNames;
}

const OF_VERIFIER = /^(?:Verifier|Reward|AddTestsDir|DownloadVerifierDir)/;
const STOPS = /^(?:AgentTimeout|Cancelled|KeyboardInterrupt|AgentSafetyRefusal|ContentPolicyViolation)/;
/** Of what the agent may spend, unlike a provider's rate limit or the sandbox's memory. */
const LIMIT_REACHED = /^(?!\w*Rate)\w*(?:Context|Output|Token|Budget|Cost|Turn|Step|Iteration)\w*(?:Exceeded|Reached)/;
const NO_CLOSING = 'The agent returned without an exception, but its log has no closing call or message.';

interface AgentLog {
  transcript: Transcript | null;
  totals: Totals;
  seconds: number | null;
  instruction: string | null;
  repeatsUsage: boolean;
  /** The main agent's steps in the last stage: a limit holds for each stage on its own. */
  lastStageSteps: number;
}

export async function readTrial(plan: TrialPlan, reading: Reading): Promise<EpisodeDraft> {
  const { folder, agents } = plan;
  // For the warning alone, since the scan reads it without any.
  if (folder.files.includes(CONFIG)) reading.json(join(folder.path, CONFIG));
  const result = readResult(folder, reading);
  const log = await readTrajectories(plan, result?.stages ?? [], reading);
  const exception = result ? result.exception : readException(folder, reading);
  const ofVerifier = exception !== null && OF_VERIFIER.test(exception);
  const rewards = result?.rewards ?? readRewardFile(plan.rewards, reading);
  const names = Object.keys(rewards);
  const task_id = result?.task_name ?? findTaskName(reading.files, plan.task);
  const isValid = result?.isRewardValid !== false || names.length === 0;
  if (!isValid) {
    reading.warn('invalid_reward', folder.path, 'left unscored: Harbor marks its reward as not valid', { task_id });
  }
  // An installed agent's result leaves out its subagents, and the steps can leave out a call that was cut off.
  const used = takeLargest(result ? [result.totals, log.totals] : [log.totals]);
  const stages = (result?.stages ?? []).map((stage) => agents.find(({ path }) => basename(dirname(path)) === stage));
  const lastStage = stages.findLast(Boolean) ?? agents.at(-1);
  const draft: EpisodeDraft = {
    task_id,
    attempt: plan.attempt,
    score: isValid ? readScore(rewards, plan.scoring, folder.path, reading) : null,
    ...findEnding(ofVerifier ? null : exception, log, result !== null || names.length > 0, plan.run),
    steps: log.transcript?.steps ?? null,
    answer: log.transcript?.answer,
    evaluator_error: ofVerifier ? exception : null,
    grader_message: readVerifierOutput(lastStage ? dirname(lastStage.path) : folder.path, reading),
    usage: {
      ...(log.repeatsUsage ? log.totals : used),
      cost_usd: result?.totals.cost_usd ?? log.totals.cost_usd,
      seconds: result?.seconds ?? log.seconds,
    },
    facts: { instruction: log.instruction, columns: plan.dataset === null ? null : { dataset: plan.dataset } },
  };
  if (names.length > 1 || draft.score !== rewards[plan.scoring.reward ?? '']) {
    draft.checks = Object.entries(rewards).map(([name, score]) => ({ name, score, note: null }));
  }
  warnOfNoReply(draft, folder.path, reading);
  return draft;
}

async function readTrajectories(
  { agents, run, folder }: TrialPlan,
  stages: readonly unknown[],
  reading: Reading,
): Promise<AgentLog> {
  const placeOf = (agent: Folder): number => stages.indexOf(basename(dirname(agent.path)));
  const around = surroundingsOf(run.root, folder.path, () =>
    agents.flatMap((agent) => outlinesOf(reading.files, agent.path, trajectoryFiles(agent))),
  );
  const reader = new TrajectoryReader(reading, around);
  const totals: Totals[] = [];
  let instruction: string | null = null;
  let stageStart = 0;
  const hasStages = agents.some(({ path, files }) => dirname(path) !== folder.path && files.includes(TRAJECTORY));
  for (const agent of [...agents].sort((a, b) => placeOf(a) - placeOf(b))) {
    const document = agent.files.includes(TRAJECTORY) ? reader.open(join(agent.path, TRAJECTORY)) : null;
    // Some versions also join the stages' trajectories into one for the whole trial.
    if (hasStages && dirname(agent.path) === folder.path && document?.trajectory.extra?.harbor_multi_step) continue;
    if (document) {
      stageStart = reader.turns.length;
      totals.push(reader.add(document));
    }
    instruction ??= document && findInstruction(document.trajectory);
    for (const path of trajectoryFiles(agent).map((name) => join(agent.path, name))) {
      if (reader.hasOpened(path)) continue;
      if (path.endsWith('.jsonl')) reading.warn('unsupported_version', path, 'not read: only ATIF v1.x is supported');
      else reading.note('skipped', path, `skipped: ${TRAJECTORY} does not refer to it`);
    }
  }
  reader.reportLostImages();
  if (!agents.some((agent) => agent.files.includes(TRAJECTORY))) {
    reading.note('missing_trajectory', folder.path, `the trial has no agent/${TRAJECTORY}, so its steps are unknown`);
  }
  const transcript = totals.length === 0 ? null : await transcribe(reader.turns, around.root, reading.files);
  const { seconds, repeatsUsage, turns } = reader;
  const lastStageSteps = turns.slice(stageStart).filter((turn) => turn.agent === null).length;
  return { transcript, totals: sumOf(totals), seconds, instruction, repeatsUsage, lastStageSteps };
}

function findEnding(
  exception: string | null,
  { transcript, lastStageSteps }: AgentLog,
  returned: boolean,
  run: RunDraft,
): Pick<EpisodeDraft, 'ending' | 'error'> {
  if (exception !== null) {
    return { ending: STOPS.test(exception) || LIMIT_REACHED.test(exception) ? 'stopped' : 'crashed', error: exception };
  }
  if (!returned) return { ending: 'unfinished' };
  if (transcript === null || transcript.ending !== null) return { ending: transcript?.ending ?? null };
  if (lastStageSteps >= Number(run.settings.max_steps)) return { ending: 'step_limit' };
  // Agents also return at limits of their own, on cost or steps, which the trial does not record.
  return { ending: 'stopped', error: NO_CLOSING };
}
