import { join, sep } from 'node:path';
import { isRecord } from '../../../model/collections.js';
import { numberOf } from '../../actions/fields.js';
import type { Folder } from '../../folder.js';
import type { Format } from '../../format.js';
import { defineReader } from '../../jobs.js';
import { entryPath, upwardsFrom } from '../../paths.js';
import type { RunDraft } from '../../run-draft.js';
import type { Scan } from '../../scan.js';
import { settingsFrom } from '../../secrets.js';
import { readByJob } from '../../source.js';
import { isKnownApp, looksLikeTaskId } from './apps.js';
import { ARGS_FILE, hasArgs, holdsEpisodes, isHelperFolder, Leftovers, nameOf, placeOf } from './layout.js';
import { INSTRUCTION_FILE, RUNTIME_LOG, type RunSetup, readOsworldEpisode } from './osworld-episode.js';
import { RESULT_FILE, VIDEO_FILE } from './result-file.js';

const TRAJECTORY = 'traj.jsonl';
const OBSERVATION_SPACES = ['screenshot', 'a11y_tree', 'screenshot_a11y_tree', 'som'];
const MOST_MODEL_FOLDERS = 4;
const MOST_NESTED_LEVELS = 4;

const makeJob = defineReader('osworld', readOsworldEpisode);

export const osworld: Format = {
  title: 'OSWorld results (traj.jsonl, result.txt)',
  finder(scan) {
    const runs = new Map<string, RunDraft>();
    const leftovers = new Leftovers(scan);
    const isRunFolder = (path: string): boolean => hasArgs(scan, path) || modelPathOf(path) !== null;
    const add = (path: string, trajectory: string | null): void => {
      const folder = scan.folder(path);
      const place = placeOf(scan, path, isRunFolder);
      const run = runs.get(place.root) ?? describeRun(scan, place.root);
      runs.set(place.root, run);
      leftovers.found(run, place);
      scan.claim(path);
      const read = [trajectory, RESULT_FILE, RUNTIME_LOG, INSTRUCTION_FILE];
      const stamp = scan.stampOf(
        folder.files.filter((name) => read.includes(name)).map((name) => entryPath(path, name)),
      );
      const setup = readSetup(run);
      scan.sources.push({
        run,
        path,
        stamp: `${stamp} ${place.attempt} ${scan.stampOfNames(folder.files)} ${JSON.stringify(setup)}`,
        findTask: () => place.task_id,
        ...readByJob(() => makeJob(folder, trajectory, place, setup)),
      });
      addNested(path, path, run);
    };
    // An episode's folder is claimed whole, so no trajectory below it would be seen again.
    const addNested = (episode: string, path: string, run: RunDraft): void => {
      if (path.split(sep).length - episode.split(sep).length >= MOST_NESTED_LEVELS) return;
      for (const below of scan.folder(path).folders.map((name) => join(path, name))) {
        if (!scan.folder(below).files.includes(TRAJECTORY)) addNested(episode, below, run);
        else if (placeOf(scan, below, isRunFolder).taskFolder === episode) add(below, TRAJECTORY);
        else {
          const fix = `move it directly into its task's folder to count it as an attempt`;
          const message = `not read: it lies inside another episode's folder; ${fix}`;
          scan.forRun(run, () => scan.warn('nested_episode', join(below, TRAJECTORY), message));
        }
      }
    };
    const standsLikeEpisode = (path: string): boolean => {
      const { task_id, app, root } = placeOf(scan, path, isRunFolder);
      return looksLikeTaskId(task_id) || isKnownApp(app ?? '') || (app !== null && modelPathOf(root) !== null);
    };
    return {
      visit(folder) {
        if (folder.files.includes(ARGS_FILE)) scan.skipBecause(join(folder.path, ARGS_FILE), 'its run has no episodes');
        const hasResult = folder.files.includes(RESULT_FILE);
        // A result that is named alone stands for its whole folder.
        const trajectory = trajectoryIn(scan, hasResult ? scan.folder(folder.path) : folder);
        const mayBeEpisode =
          trajectory !== null || ((hasResult || folder.folders.some(isHelperFolder)) && standsLikeEpisode(folder.path));
        // A total or a merged log above the episodes must not hide them.
        const isAboveTasks = folder.folders.some((name) => isKnownApp(name) || looksLikeTaskId(name));
        const hasOwnLog = trajectory === TRAJECTORY && (!isAboveTasks || looksLikeTaskId(folder.name));
        if (hasOwnLog || (mayBeEpisode && !holdsEpisodes(scan, folder.path, 3))) add(folder.path, trajectory);
        else leftovers.consider(folder);
      },
      finish() {
        for (const { folder, run } of leftovers.ofRuns()) {
          const unused = folder.files.every((name) => [RUNTIME_LOG, INSTRUCTION_FILE, VIDEO_FILE].includes(name));
          if (folder.files.includes(RESULT_FILE)) add(folder.path, null);
          else if (unused) scan.neverStarted(run, folder.path);
        }
      },
    };
  },
};

function trajectoryIn(scan: Scan, folder: Folder): string | null {
  if (folder.files.includes(TRAJECTORY)) return TRAJECTORY;
  const fitting = folder.files.filter((name) => {
    if (!name.endsWith('.jsonl')) return false;
    const head = scan.files.head(join(folder.path, name));
    return /"step_num"\s*:/.test(head) && /"action(_timestamp)?"\s*:/.test(head);
  });
  // The folder gives the task's id, so a folder of several such files is of some other layout.
  return fitting.length === 1 ? (fitting[0] ?? null) : null;
}

/** In `<action space>/<observation space>/<model…>`, where a slash in the model's name adds a level. */
function modelPathOf(root: string): { action_space: string; observation_space: string; folders: string[] } | null {
  const parts = root.split(sep).map(nameOf);
  const at = parts.findLastIndex(
    (part, index) => OBSERVATION_SPACES.includes(part) && /pyautogui|computer|_cua$/.test(parts[index - 1] ?? ''),
  );
  const folders = parts.slice(at + 1);
  if (at < 1 || folders.length === 0 || folders.length > MOST_MODEL_FOLDERS) return null;
  return { action_space: parts[at - 1] ?? '', observation_space: parts[at] ?? '', folders };
}

function describeRun(scan: Scan, root: string): RunDraft {
  const { folders = [nameOf(root)], ...spaces } = modelPathOf(root) ?? {};
  const run: RunDraft = { format: 'osworld', root, name: '', benchmark: 'osworld', model: null, settings: {} };
  scan.forRun(run, () => {
    const { model, observation_type, ...args } = readArgs(scan, upwardsFrom(root).slice(0, folders.length));
    run.settings = settingsFrom({ observation_space: observation_type, ...args, ...spaces });
    const fromPath = 'action_space' in spaces ? folders.filter((name) => !/^\d+$/.test(name)).join('/') : null;
    run.model = typeof model === 'string' ? model : fromPath;
  });
  const own = nameOf(root);
  // Levels below the model's folder, such as a trial's number, would be no name alone.
  run.name = folders.length > 1 && !run.model?.endsWith(own) ? folders.join('/') : own;
  scan.claim(join(root, 'all_result.json'));
  return run;
}

function readSetup({ settings }: RunDraft): RunSetup {
  const [width, height] = [numberOf(settings.screen_width), numberOf(settings.screen_height)];
  return { maxSteps: numberOf(settings.max_steps), screen: width && height ? { width, height } : null };
}

function readArgs(scan: Scan, folders: readonly string[]): Record<string, unknown> {
  const home = folders.find((path) => hasArgs(scan, path));
  if (home === undefined) return {};
  scan.claim(join(home, ARGS_FILE));
  const args = scan.json(join(home, ARGS_FILE));
  return isRecord(args) ? args : {};
}
