import { basename, dirname, join } from 'node:path';
import { type BuiltInFormat, defineLogReader } from '../../../plugins/built-in.js';
import type { Logs } from '../../../plugins/interface.js';
import { readEpisode } from './episode.js';

/** Other programs have a `history` too. */
function isHistory(path: string, logs: Logs): boolean {
  return (
    path.endsWith('.json') &&
    /^\s*\{\s*"history"\s*:\s*\[\s*\{\s*"(?:model_output|result|state|metadata)"\s*:/.test(logs.head(path, 256)) &&
    /"model_output"\s*:/.test(logs.head(path, 65_536))
  );
}

const makeJob = defineLogReader('browser-use', readEpisode);

export const browserUse: BuiltInFormat = {
  name: 'browser-use',
  title: 'browser-use histories',
  version: 1,
  find({ path: folder, name: folderName, files }, logs) {
    const names = files.filter((name) => isHistory(join(folder, name), logs));
    for (const path of names.length > 0 ? files.map((name) => join(folder, name)) : []) {
      if (!path.endsWith('.json') || logs.size(path) !== 0) continue;
      logs.keep(path);
      logs.warn('empty_file', path, 'not read: the file is empty');
    }
    return names.map((name) => {
      const path = join(folder, name);
      // Where each task has a folder with a file of the usual name, that folder names the task.
      const isTaskFolder =
        /^(?:agent_?)?history(?:_?list)?\.json$/i.test(name) &&
        logs
          .list(dirname(folder))
          .folders.some((other) => other !== folderName && isHistory(join(folder, '..', other, name), logs));
      const [root, task_id] = isTaskFolder ? [dirname(folder), folderName] : [folder, basename(name, '.json')];
      const frames = names.length === 1 ? join(folder, 'screenshots') : null;
      return {
        run: { root },
        path,
        uses: frames ? [frames] : [],
        findTask: () => task_id,
        job: () => makeJob(path, task_id, frames),
      };
    });
  },
};
