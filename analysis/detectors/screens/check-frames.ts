import { join } from 'node:path';
import type { Notice } from '../../../model/notice.js';
import { splitRef } from '../../../model/ref.js';
import { count } from '../../../model/text.js';
import { readEpisodes } from '../../../store/episode-reader.js';
import { listUnchecked, type ScreenCheck, saveScreenChecks, type Unchecked } from '../../../store/screen-checks.js';
import type { Store } from '../../../store/store.js';
import { saveFindings } from '../refresh.js';
import { dropUserVerdicts } from '../stored.js';
import { blocked } from './blocked.js';
import { screenVerdicts } from './inspect.js';
import { offScreen } from './off-screen.js';

const EPISODES_PER_READ = 50;
/** Each save copies the database. */
const SAVE_EVERY_MS = 10_000;

/**
 * Runs the detectors that need frames or trees on every episode that they have not seen, and gives a warning for each
 * episode with unreadable ones. The work is saved as it goes, and the write lock is held only to save.
 */
export async function checkFrames(
  store: Store,
  onProgress?: (done: number, total: number) => void,
  saveEveryMs = SAVE_EVERY_MS,
): Promise<Notice[]> {
  await saveFindings(store);
  const pending = await listUnchecked(store, { frames: offScreen.name, trees: blocked.name });
  const warnings: Notice[] = [];
  let unsaved: ScreenCheck[] = [];
  let savedAt = Date.now();
  let done = 0;
  for (let from = 0; from < pending.length; from += EPISODES_PER_READ) {
    const batch = pending.slice(from, from + EPISODES_PER_READ);
    const ids = batch.map((item) => item.episode_id);
    for (const episode of await store.read((database) => readEpisodes(database, ids))) {
      const item = batch.find(({ episode_id }) => episode_id === episode.episode_id);
      if (!item) continue;
      const { verdicts, problems } = await screenVerdicts(store, episode, item.root);
      const warning = makeWarning(item, problems);
      if (warning) warnings.push(warning);
      unsaved.push({ ...item, verdicts, warning });
      if (Date.now() - savedAt >= saveEveryMs) {
        await save(store, unsaved);
        unsaved = [];
        savedAt = Date.now();
      }
      onProgress?.(++done, pending.length);
    }
  }
  if (unsaved.length > 0) await save(store, unsaved);
  await saveFindings(store);
  return warnings;
}

function makeWarning({ root, task_id }: Unchecked, problems: ReadonlyMap<string, string>): Notice | null {
  const [first] = problems;
  if (!first) return null;
  const [ref, problem] = first;
  const others = problems.size > 1 ? `, nor ${count(problems.size - 1, 'other')} of its episode` : '';
  const message = `not checked${others}: ${problem.replace(/^Cannot read .*?: /, '')}`;
  return { level: 'warning', code: 'bad_screen', file: join(root, splitRef(ref).path), line: null, message, task_id };
}

function save(store: Store, checked: readonly ScreenCheck[]): Promise<void> {
  return store.write(async (write) => {
    const transaction = await write.transaction();
    await saveScreenChecks(transaction, checked);
    await dropUserVerdicts(transaction);
  });
}
