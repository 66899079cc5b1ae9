import { dirname, join } from 'node:path';
import { type BuiltInFormat, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, Logs } from '../../../plugins/interface.js';
import { FRAME_FOLDER, RESULT_FILE, readEpisode } from './episode.js';
import { findJudges, readVerdicts } from './verdicts.js';

const TASK_ID = /^[0-9a-f]{32}(?:_\d{6})?$/;

/** Other formats have a `result.json` too. */
function hasResult({ path, name, files }: LogFolder, logs: Logs): boolean {
  if (!files.includes(RESULT_FILE)) return false;
  const head = logs.head(join(path, RESULT_FILE), 65_536);
  const has = (keys: string): boolean => new RegExp(`"(?:${keys})"\\s*:`).test(head);
  if (has('task_id') && has('task') && has('action_history|final_result_response|agent_final_answer|judge'))
    return true;
  // Empty, cut off or a Git LFS pointer.
  return TASK_ID.test(name) && !head.trimEnd().endsWith('}');
}

function hasFrames({ path, folders }: LogFolder, logs: Logs): boolean {
  return (
    folders.includes(FRAME_FOLDER) &&
    logs.list(join(path, FRAME_FOLDER)).files.some((name) => /^\d+_full_screenshot\./.test(name))
  );
}

const makeJob = defineLogReader('online-mind2web', readEpisode);

export const onlineMind2web: BuiltInFormat = {
  name: 'online-mind2web',
  title: 'Online-Mind2Web submissions (result.json, trajectory/)',
  version: 2,
  find(folder, logs) {
    if (!hasResult(folder, logs) && !hasFrames(folder, logs)) return [];
    let root = dirname(folder.path);
    // An episode may have been moved into another one's folder, so only its own files are claimed.
    while (root !== dirname(root) && hasResult(logs.list(root), logs)) root = dirname(root);
    logs.claim(...folder.files.map((name) => join(folder.path, name)));
    const judges = findJudges(root, logs);
    return [
      {
        run: { root, benchmark: 'online-mind2web' },
        path: join(folder.path, RESULT_FILE),
        uses: [join(folder.path, FRAME_FOLDER), ...judges.map(({ path }) => path)],
        job: () =>
          makeJob(
            logs.list(folder.path),
            judges.map((judge) => readVerdicts(judge, logs)),
          ),
      },
    ];
  },
};
