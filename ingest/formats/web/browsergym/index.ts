import { basename, dirname, join } from 'node:path';
import { unique } from '../../../../model/collections.js';
import { type BuiltInFormat, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder } from '../../../plugins/interface.js';
import { oncePerPath } from '../once.js';
import { readEpisode } from './episode.js';
import { ARGS_FILE, type Experiment, readExperiment, SUMMARY_FILE } from './experiment.js';

function isEpisode({ files }: LogFolder): boolean {
  return files.includes(ARGS_FILE) || (files.includes(SUMMARY_FILE) && files.includes('step_0.pkl'));
}

/** AgentLab renames a folder so when it runs the task again. */
function isReplaced(name: string): boolean {
  return name.startsWith('_');
}

/** The episodes of a study by their folders' names, which start with the time. */
const readStudy = oncePerPath((root, logs) => {
  const folders = logs.list(root).folders.map((name) => logs.list(join(root, name)));
  const found = folders.filter((folder) => isEpisode(folder) && !isReplaced(folder.name));
  const experiments = found.map((folder) => ({ folder, ...readExperiment(folder, logs) }));
  const agents = experiments.flatMap(({ agent }) => agent ?? []);
  const isMixed = unique(agents.map(({ key }) => key)).length > 1;
  const counts = new Map<string, number>();
  const episodes = new Map<string, Experiment & { attempt: number }>();
  for (const { folder, ...experiment } of experiments) {
    // An episode whose arguments can't be read still belongs to the study's only agent.
    const agent = experiment.agent ?? (isMixed ? null : (agents[0] ?? null));
    const task = `${agent?.key} ${experiment.task}`;
    const attempt = (counts.get(task) ?? 0) + 1;
    if (folder.files.some((name) => name === SUMMARY_FILE || name.startsWith('step_'))) counts.set(task, attempt);
    episodes.set(folder.name, { ...experiment, agent, attempt });
  }
  return { episodes, isMixed };
});

const makeJob = defineLogReader('browsergym', readEpisode);

export const browsergym: BuiltInFormat = {
  name: 'browsergym',
  title: 'BrowserGym and AgentLab studies (exp_args.pkl, step_N.pkl.gz)',
  version: 1,
  find({ path, name, files }, logs) {
    if (!files.includes(ARGS_FILE) && !files.includes(SUMMARY_FILE)) return [];
    const folder = logs.list(path);
    if (!isEpisode(folder)) return [];
    const root = dirname(path);
    const { episodes, isMixed } = readStudy(root, logs);
    const experiment = episodes.get(name);
    if (!experiment) {
      logs.claim(path);
      logs.note('skipped', path, 'skipped: its leading _ says that a rerun has replaced it');
      return [];
    }
    const { agent, task, attempt } = experiment;
    const run = {
      root,
      key: agent?.key,
      name: isMixed ? `${basename(root)}/${agent?.name ?? 'unknown'}` : undefined,
      model: agent?.model,
      benchmark: agent?.benchmark,
      settings: agent?.settings,
    };
    return [{ run, path, findTask: () => task, job: () => makeJob(folder, task, attempt) }];
  },
};
