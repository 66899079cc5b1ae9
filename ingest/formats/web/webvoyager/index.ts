import { dirname, join } from 'node:path';
import { type BuiltInFormat, defineLogReader } from '../../../plugins/built-in.js';
import { AGENT_LOG, MESSAGES_FILE, nameTask, readEpisode } from './episode.js';

const makeJob = defineLogReader('webvoyager', readEpisode);

export const webvoyager: BuiltInFormat = {
  name: 'webvoyager',
  title: 'WebVoyager results (interact_messages.json)',
  version: 1,
  find({ path, name, files }, logs) {
    // The messages are written at the end, so an episode that was killed has only its log and frames.
    const wasKilled = (): boolean =>
      name.startsWith('task') &&
      (files.includes(AGENT_LOG)
        ? logs.head(join(path, AGENT_LOG)).includes('########## TASK')
        : files.includes('screenshot1.png') && name.includes('--'));
    if (!files.includes(MESSAGES_FILE) && !wasKilled()) return [];
    const run = { root: dirname(path), benchmark: 'webvoyager' };
    return [{ run, path, findTask: () => nameTask(name), job: () => makeJob(logs.list(path)) }];
  },
};
