import { join } from 'node:path';
import { stringIn } from '../../../actions/fields.js';
import { type BuiltInFormat, defineLogReader } from '../../../plugins/built-in.js';
import type { LogRun, LogSearch } from '../../../plugins/interface.js';
import { recordAt } from '../../shared/peek.js';
import { readEpisode } from './episode.js';
import { PAGE_NAME, readHeader, readSites } from './page.js';
import { ERROR_FILE, findLogs, LOG_LIST, readResults } from './results.js';

const CONFIG_FILE = 'config.json';
const HEADER_BYTES = 32_768;

/** Null when the folder is not WebArena's. */
function describeRun(root: string, logs: LogSearch): LogRun | null {
  const { files } = logs.list(root);
  const config = recordAt(files.includes(CONFIG_FILE) && logs.json(join(root, CONFIG_FILE)));
  const readPage = (name: string): Map<string, string> => readHeader(logs.head(join(root, name), HEADER_BYTES));
  const first = files.find((name) => PAGE_NAME.test(name) && readPage(name).has('intent'));
  if (first === undefined && !('action_set_tag' in config)) return null;
  const header = first === undefined ? new Map<string, string>() : readPage(first);
  // VisualWebArena numbers the tasks of each site from 0, so two sites' ids must not pass for the same tasks.
  const site = readSites(header).find((name) => ['classifieds', 'reddit', 'shopping'].includes(name));
  const visual = site ? `visualwebarena-${site}` : 'visualwebarena';
  const { model, action_set_tag, observation_type, ...rest } = config;
  return {
    root,
    model: stringIn(config, 'model'),
    benchmark: header.has('visual_difficulty') ? visual : 'webarena',
    settings: { action_space: action_set_tag, observation_space: observation_type, ...rest },
  };
}

const makeJob = defineLogReader('webarena', readEpisode);

export const webarena: BuiltInFormat = {
  name: 'webarena',
  title: 'WebArena and VisualWebArena results (render_N.html)',
  version: 1,
  find({ path: root, files }, logs) {
    const pages = files.filter((name) => PAGE_NAME.test(name));
    const run = pages.length > 0 && describeRun(root, logs);
    if (!run) return [];
    logs.claim(...[CONFIG_FILE, LOG_LIST, 'traces'].map((name) => join(root, name)));
    const logsAbout = findLogs(root, logs);
    return pages.map((name) => {
      const task_id = PAGE_NAME.exec(name)?.[1] ?? name;
      const [path, errors, own] = [join(root, name), join(root, ERROR_FILE), logsAbout(task_id)];
      const results = (files: string[]) => files.flatMap((file) => readResults(file, logs).get(task_id) ?? []);
      return {
        run,
        path,
        uses: [...own, errors],
        findTask: () => task_id,
        job: () => makeJob(path, task_id, results(own), results([errors]).at(-1)),
      };
    });
  },
};
