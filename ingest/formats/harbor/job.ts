import { basename, dirname, join } from 'node:path';
import { withoutArchiveEnding } from '../../../files/archive-names.js';
import { compareNaturally, groupBy, unique } from '../../../model/collections.js';
import { count, listOf } from '../../../model/text.js';
import { hashText } from '../../../store/identity/content.js';
import { type Fields, stringIn, textOf } from '../../actions/fields.js';
import type { Folder } from '../../folder.js';
import { defineReader } from '../../jobs.js';
import type { RunDraft } from '../../run-draft.js';
import type { Scan } from '../../scan.js';
import { settingsFrom } from '../../secrets.js';
import { readByJob } from '../../source.js';
import { fieldsBefore, peek, recordAt } from '../shared/peek.js';
import { listCountedTrials } from './job-result.js';
import {
  agentFolders,
  CONFIG,
  EXCEPTION,
  findTaskName,
  isTrial,
  RESULT,
  rewardFile,
  taskInName,
  trajectoryFiles,
} from './layout.js';
import { chooseScoring } from './rewards.js';
import type { TrialPlan } from './trial.js';
import { listVerifierOutputs } from './verifier.js';

/** A trial as its configuration describes it. */
interface Trial {
  folder: Folder;
  config: Fields;
  job: string | null;
  agent: string | null;
  model: string | null;
  /** The same for all attempts at a task, and known before there is a result. */
  task: string;
  dataset: string | null;
}

const makeJob = defineReader('harbor', async (reading, plan: TrialPlan) => [
  await (await import('./trial.js')).readTrial(plan, reading),
]);

/** Adds the `chosen` trials of a job's folder. Names and attempts come from all of them, so that they never vary. */
export function addJob(scan: Scan, root: string, chosen: readonly string[], isWhole: boolean): void {
  const wanted = new Set(chosen);
  const others = scan.folder(root).folders.map((name) => join(root, name));
  const paths = unique([...chosen, ...others]).filter((path) => wanted.has(path) || isTrial(scan, scan.folder(path)));
  const trials = paths.sort(compareNaturally).map((path) => describeTrial(scan, scan.folder(path)));
  const job = fieldsBefore(scan.files.head(join(root, RESULT)), 'stats')?.fields ?? {};
  const ownJob = stringIn(job, 'id') ?? trials.find((trial) => trial.job !== null)?.job ?? null;
  const isStranger = (trial: Trial): boolean => (trial.job ?? ownJob) !== ownJob;
  const counted = trials.some(isStranger) ? listCountedTrials(scan, root) : new Set<string>();
  for (const trial of trials.filter(isStranger)) {
    if (counted.has(stringIn(trial.config, 'trial_name') ?? trial.folder.name)) trial.job = ownJob;
  }
  const keys = unique(trials.filter((trial) => trial.agent !== null).map(makeRunKey));
  // A trial that has lost its configuration can only be of the folder's one run.
  const runs = groupBy(trials, (trial) =>
    trial.agent === null && keys.length === 1 ? keys.join() : makeRunKey(trial),
  );
  for (const [key, own] of runs) {
    if (!own.some(({ folder }) => wanted.has(folder.path))) continue;
    const run = describeRun(root, key, own, trials, ownJob);
    scan.forRun(run, () => warnOfMixedOptions(scan, run, own));
    const scoring = chooseScoring(
      scan,
      run,
      own.map((trial) => trial.folder),
    );
    for (const attempts of groupBy(own, (trial) => trial.task).values()) {
      for (const [index, trial] of attempts.entries()) {
        if (wanted.has(trial.folder.path)) addTrial(scan, run, trial, { attempt: index + 1, scoring }, attempts);
      }
    }
  }
  // A result that names no trial does not tell those that the job kept from those of another job.
  const present = trials.filter((trial) => counted.size === 0 || !isStranger(trial));
  const missing = Number(job.n_total_trials) - present.length;
  if (isWhole && missing > 0) {
    scan.note('missing_trials', join(root, RESULT), `the job has no folder for ${count(missing, 'planned trial')}`);
  }
}

function describeTrial(scan: Scan, folder: Folder): Trial {
  let config = folder.files.includes(CONFIG) ? peek(scan.files, join(folder.path, CONFIG)) : {};
  let info: Fields = {};
  if (!config.agent) {
    const result = peekResult(scan, folder);
    config = { ...config, ...recordAt(result, 'config'), task_name: result.task_name };
    info = recordAt(result, 'agent_info');
  }
  const [agent, task] = [recordAt(config, 'agent'), recordAt(config, 'task')];
  return {
    folder,
    config,
    job: stringIn(config, 'job_id'),
    agent: stringIn(agent, 'import_path', 'name') ?? stringIn(info, 'name'),
    model: stringIn(agent, 'model_name') ?? stringIn(recordAt(info, 'model_info'), 'name'),
    task: stringIn(task, 'name', 'path') ?? stringIn(config, 'task_name') ?? taskInName(folder.path),
    dataset: stringIn(task, 'source'),
  };
}

function peekResult(scan: Scan, folder: Folder): Fields {
  return folder.files.includes(RESULT) ? peek(scan.files, join(folder.path, RESULT)) : {};
}

function makeRunKey({ job, agent, model }: Trial): string {
  return JSON.stringify([job, agent, model]);
}

function describeRun(root: string, key: string, own: Trial[], all: Trial[], ownJob: string | null): RunDraft {
  const { job = null, agent = null, model = null, config = {} } = own.find((trial) => trial.agent !== null) ?? {};
  const rivals = all.filter((trial) => trial.job === job && trial.agent !== null);
  const models = unique(rivals.map((trial) => trial.model));
  const shortModel = (name: string | null): string | undefined => name?.split('/').at(-1);
  const name = [
    withoutArchiveEnding(basename(root)) || 'harbor',
    job !== ownJob && `job-${job?.slice(0, 8) ?? 'unknown'}`,
    rivals.some((trial) => trial.agent !== agent) && agent,
    models.length > 1 && (unique(models.map(shortModel)).length === models.length ? shortModel(model) : model),
  ];
  const datasets = unique(own.filter((trial) => trial.agent !== null).map((trial) => trial.dataset));
  const options = recordAt(config, 'agent', 'kwargs');
  const settings = settingsFrom({
    ...Object.fromEntries(Object.entries(options).filter(([, value]) => typeof value !== 'object')),
    agent,
    max_steps: options.max_turns ?? options.max_episodes ?? options.max_steps ?? options.max_iterations,
    environment: recordAt(config, 'environment').type,
    timeout_multiplier: config.timeout_multiplier,
  });
  const benchmark = datasets.length === 1 ? (datasets[0] ?? null) : null;
  return { format: 'harbor', root, key, name: name.filter(Boolean).join('/'), benchmark, model, settings };
}

/** A job can list one agent and model twice, as with two reasoning efforts. */
function warnOfMixedOptions(scan: Scan, run: RunDraft, trials: readonly Trial[]): void {
  const options = trials.filter(({ agent }) => agent !== null).map(({ config }) => recordAt(config, 'agent', 'kwargs'));
  const differs = (name: string): boolean => unique(options.map((own) => textOf(own[name]))).length > 1;
  const names = unique(options.flatMap(Object.keys)).filter(differs);
  if (names.length === 0) return;
  const message = `trials that differ in the agent's ${listOf(names, 4)} count as one run; a folder for each makes several`;
  scan.warn('mixed_settings', run.root, message);
}

function addTrial(
  scan: Scan,
  run: RunDraft,
  { folder, task, dataset, config }: Trial,
  choices: Pick<TrialPlan, 'attempt' | 'scoring'>,
  attempts: readonly Trial[],
): void {
  const agents = agentFolders(scan, folder);
  const rewards = rewardFile(scan, folder);
  const own = [RESULT, EXCEPTION].filter((name) => folder.files.includes(name)).map((name) => join(folder.path, name));
  const fromConfig = stringIn(recordAt(config, 'task'), 'name') ?? task.split(/[\\/]/).findLast(Boolean) ?? task;
  if (own.length === 0 && rewards === null && agents.every(({ files, folders }) => !files[0] && !folders[0])) {
    scan.neverStarted(run, folder.path, fromConfig);
    return;
  }
  const results = attempts.flatMap(({ folder: { path, files } }) => (files.includes(RESULT) ? join(path, RESULT) : []));
  const plan: TrialPlan = {
    ...choices,
    run,
    folder,
    agents,
    rewards,
    dataset,
    task: { configured: fromConfig, results },
  };
  const trajectories = agents.flatMap((agent) => trajectoryFiles(agent).map((name) => join(agent.path, name)));
  const images = agents.map(({ path, files, folders }) => [
    files.length + folders.length,
    folders.includes('images') && scan.folder(join(path, 'images')).files.length,
  ]);
  const finished = results.length > 0;
  const homes = unique([folder.path, ...agents.map(({ path }) => dirname(path))]);
  const outputs = scan.stampOf(homes.flatMap(listVerifierOutputs));
  const read = [join(folder.path, CONFIG), ...own, ...trajectories, ...(rewards === null ? [] : [rewards])];
  scan.sources.push({
    run,
    path: folder.path,
    stamp: `${scan.stampOf(read)} ${hashText(JSON.stringify([choices, images, outputs, finished, run.settings.max_steps]))}`,
    findTask: () => stringIn(peekResult(scan, folder), 'task_name') ?? findTaskName(scan.files, plan.task),
    ...readByJob(() => makeJob(plan)),
  });
}
