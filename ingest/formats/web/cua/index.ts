import { basename, dirname, join } from 'node:path';
import { stringIn } from '../../../actions/fields.js';
import { type BuiltInFormat, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, Logs } from '../../../plugins/interface.js';
import { recordAt } from '../../shared/peek.js';
import { listTurnFiles, METADATA_FILE, readEpisode, TURN_FOLDER } from './episode.js';

/** The metadata of a finished episode holds every frame, so its start is tried first. */
function findModel(folder: LogFolder, logs: Logs): string | null {
  const path = join(folder.path, METADATA_FILE);
  const readModel = (text: string): string | undefined => /(?<!\\)"model"\s*:\s*"([^"\\]+)"/.exec(text)?.[1];
  const model = readModel(logs.head(path, 65_536)) ?? stringIn(recordAt(logs.json(path), 'kwargs'), 'model');
  const reply = model ? undefined : listTurnFiles(folder, logs).find(({ kind }) => kind === 'agent_response.json');
  return model ?? (reply && readModel(logs.head(reply.path))) ?? null;
}

const makeJob = defineLogReader('cua', readEpisode);

export const cua: BuiltInFormat = {
  name: 'cua',
  title: 'cua trajectories (metadata.json, turn_000/)',
  version: 1,
  find({ path, files, folders }, logs) {
    const turn = folders.find((name) => TURN_FOLDER.test(name));
    const isEpisode = turn
      ? logs.list(join(path, turn)).files.some((name) => /^\d{4,}_(?:api_start|agent_response|screenshot)/.test(name))
      : files.includes(METADATA_FILE) &&
        /^\s*\{\s*"trajectory_id"[^{]*"status"[^{]*"kwargs"/.test(logs.head(join(path, METADATA_FILE)));
    if (!isEpisode) return [];
    const [root, folder] = [dirname(path), logs.list(path)];
    // One folder collects the trajectories of every model. Its `kwargs` may hold a key, and are not kept.
    const model = findModel(folder, logs);
    const run = { root, model, key: model ?? '', name: [basename(root), model].filter(Boolean).join('/') };
    return [{ run, path, job: () => makeJob(folder) }];
  },
};
