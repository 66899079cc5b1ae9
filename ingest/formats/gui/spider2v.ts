import { dirname, join } from 'node:path';
import type { Folder } from '../../folder.js';
import type { Format } from '../../format.js';
import { defineReader } from '../../jobs.js';
import type { RunDraft } from '../../run-draft.js';
import type { Scan } from '../../scan.js';
import { readByJob } from '../../source.js';
import { isOnlySpider2vApp } from './apps.js';
import { holdsEpisodes, Leftovers, nameOf, placeOf } from './layout.js';
import { RESULT_FILE } from './result-file.js';
import { type EpisodeFolder, readSpider2vEpisode, SCREEN_FOLDERS, TRAJECTORY } from './spider2v-episode.js';

const LOG_NAME = /^result-\d{8}@\d+\.log$/;
const SIBLINGS_LOOKED_AT = 20;
const RUN_NAME =
  /^(pyautogui|computer_13)_(screenshot_a11y_tree|a11y_tree|screenshot|som)_(.+?)(_rag(?:\.\w+?)?)?(_ef)?$/;

const makeJob = defineReader('spider2v', readSpider2vEpisode);

export const spider2v: Format = {
  title: 'Spider2-V results (trajectory.jsonl, result.txt)',
  finder(scan) {
    const runs = new Map<string, RunDraft>();
    const leftovers = new Leftovers(scan);
    const add = (path: string): void => {
      const folder = episodeFolder(scan, path);
      const tool = dirname(path);
      const place = placeOf(
        scan,
        path,
        (other) => isRunFolder(other) || (other === dirname(tool) && logsName(scan, tool)),
      );
      const run = runs.get(place.root) ?? describeRun(scan, place.root);
      runs.set(place.root, run);
      leftovers.found(run, place);
      scan.claim(path);
      const stamp = scan.stampOf([TRAJECTORY, RESULT_FILE, folder.log ?? []].flat().map((name) => join(path, name)));
      const names = scan.stampOfNames([...folder.files, ...folder.screens.frame, ...folder.screens.tree]);
      scan.sources.push({
        run,
        path,
        stamp: `${stamp} ${place.attempt} ${names}`,
        findTask: () => place.task_id,
        ...readByJob(() => makeJob(folder, place)),
      });
    };
    return {
      visit: (folder) => (isEpisode(scan, folder) ? add(folder.path) : leftovers.consider(folder)),
      finish() {
        for (const { folder, run } of leftovers.ofRuns())
          if (folder.files.length === 0) scan.neverStarted(run, folder.path);
      },
    };
  },
};

function isRunFolder(path: string): boolean {
  return RUN_NAME.test(nameOf(path));
}

function isEpisode(scan: Scan, { path, files, folders }: Folder): boolean {
  if (files.some((name) => LOG_NAME.test(name))) return true;
  if (!files.includes(TRAJECTORY)) {
    const isScoreAlone = files.includes(RESULT_FILE) && !files.some((name) => name.endsWith('.jsonl'));
    return isScoreAlone && isToolFolder(scan, dirname(path)) && !holdsEpisodes(scan, path, 3);
  }
  const head = scan.files.head(join(path, TRAJECTORY), 65_536);
  // Lines that name their frame are OSWorld's, and that frame is the one after the action.
  if (head.includes('"screenshot_file"')) return false;
  const hasScreens = Object.values(SCREEN_FOLDERS).some((name) => folders.includes(name));
  return (
    /"(step_num|Error)"\s*:/.test(head) ||
    ((hasScreens || isRunFolder(join(path, '..', '..'))) && !head.includes('"step"'))
  );
}

function isToolFolder(scan: Scan, path: string): boolean {
  const hasLog = (task: string): boolean => scan.folder(join(path, task)).files.some((name) => LOG_NAME.test(name));
  const holdsTrajectory = (task: string): boolean => scan.folder(join(path, task)).files.includes('traj.jsonl');
  const tasks = scan.folder(path).folders.slice(0, SIBLINGS_LOOKED_AT);
  return (
    isRunFolder(dirname(path)) ||
    tasks.some(hasLog) ||
    (isOnlySpider2vApp(nameOf(path)) && !tasks.some(holdsTrajectory))
  );
}

/** Whether the logs below a folder say that it is their tool's, which holds also in a run that was renamed. */
function logsName(scan: Scan, tool: string): boolean {
  const logs = scan
    .folder(tool)
    .folders.slice(0, SIBLINGS_LOOKED_AT)
    .flatMap((task) => {
      const { path, files } = scan.folder(join(tool, task));
      return files.filter((name) => LOG_NAME.test(name)).map((name) => join(path, name));
    });
  return logs.some((log) => /\[Domain\]: (.*)/.exec(scan.files.head(log))?.[1] === nameOf(tool));
}

function episodeFolder(scan: Scan, path: string): EpisodeFolder {
  const folder = scan.folder(path);
  const filesIn = (name: string): string[] =>
    folder.folders.includes(name) ? scan.folder(join(path, name)).files : [];
  return {
    ...folder,
    log: folder.files.findLast((name) => LOG_NAME.test(name)),
    screens: { frame: filesIn(SCREEN_FOLDERS.frame), tree: filesIn(SCREEN_FOLDERS.tree) },
  };
}

function describeRun(scan: Scan, root: string): RunDraft {
  const name = nameOf(root);
  const above = nameOf(dirname(root));
  // A slash in the model's name splits the run's name over two folders, and its suffixes come last.
  const parts = RUN_NAME.exec(name) ?? RUN_NAME.exec(/_(rag(\.\w+)?|ef)$/.test(above) ? above : `${above}/${name}`);
  const [, action_space, observation_space, model = null, rag, feedback] = parts ?? [];
  const run: RunDraft = { format: 'spider2v', root, name, benchmark: 'spider2v', model, settings: {} };
  if (action_space && observation_space) {
    run.settings = { action_space, observation_space, rag: Boolean(rag), feedback: Boolean(feedback) };
    if (rag?.includes('.')) run.settings.rag_format = rag.slice('_rag.'.length);
  }
  const rounding = 'its logs round tokens to 10,000 and cost to a cent, and a figure that rounds to 0 is unknown';
  scan.forRun(run, () => scan.note('rounded_usage', root, rounding));
  return run;
}
