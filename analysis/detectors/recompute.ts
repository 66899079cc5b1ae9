import { readEpisodes } from '../../store/episode-reader.js';
import {
  appendVerdicts,
  dropFindings,
  hashTaskFacts,
  PLUGIN_PREFIX,
  readSignatures,
  replaceSignatures,
} from '../../store/findings.js';
import type { Transaction } from '../../store/transaction.js';
import { ACTION_DETECTORS, DETECTORS, ENDING_DETECTORS, signatureOf } from './built-in.js';
import { type ActionDetector, type Detector, type EndingFacts, verdictsOf } from './detector.js';
import { dropUserVerdicts, namesOf } from './stored.js';

const EPISODES_PER_READ = 200;

/** The key of a signature of all that catalogues tell the detectors of endings. No detector can have this name. */
const TASKS_KEY = '(tasks)';

export function outdated(signatures: ReadonlyMap<string, string>): Detector[] {
  return DETECTORS.filter((detector) => signatures.get(detector.name) !== signatureOf(detector));
}

/**
 * Brings the built-in detectors' findings up to date from the store alone. Episodes from `firstFreshId` on have just
 * been checked. Screen detectors that changed become "not checked", and the user's are left for the next refresh.
 */
export async function recompute(transaction: Transaction, firstFreshId: number | null = null): Promise<void> {
  const signatures = await readSignatures(transaction);
  const stale = outdated(signatures);
  const older = firstFreshId === null ? 'true' : `episode_id < ${firstFreshId}`;
  if (stale.length > 0) await dropFindings(transaction, `detector IN (${namesOf(stale)}) AND ${older}`);
  const staleActions = ACTION_DETECTORS.filter((detector) => stale.includes(detector));
  if (staleActions.length > 0) await checkActions(transaction, staleActions, older);
  const tasks = await hashTaskFacts(transaction);
  const olderHold = stale.length === 0 && signatures.get(TASKS_KEY) === tasks;
  await checkEndings(transaction, olderHold ? `NOT ${older}` : 'true');
  // Where no other detector has signed, only the episodes that a merge brings can have its findings.
  const isOurs = (name: string): boolean =>
    name === TASKS_KEY || name.startsWith(PLUGIN_PREFIX) || DETECTORS.some((detector) => detector.name === name);
  await dropUserVerdicts(transaction, [...signatures.keys()].every(isOurs) ? (firstFreshId ?? 0) : 0);
  await replaceSignatures(transaction, [
    ...DETECTORS.map((detector) => ({ detector: detector.name, signature: signatureOf(detector) })),
    { detector: TASKS_KEY, signature: tasks },
  ]);
}

async function checkActions(transaction: Transaction, detectors: ActionDetector[], condition: string): Promise<void> {
  const rows = await transaction.query<{ episode_id: number }>(
    `SELECT episode_id FROM episodes WHERE ${condition} AND step_count > 0 ORDER BY episode_id`,
  );
  for (let from = 0; from < rows.length; from += EPISODES_PER_READ) {
    const ids = rows.slice(from, from + EPISODES_PER_READ).map((row) => row.episode_id);
    const episodes = await readEpisodes(transaction, ids);
    await appendVerdicts(
      transaction,
      episodes.map((episode) => ({ episode_id: episode.episode_id, verdicts: verdictsOf(detectors, episode) })),
    );
  }
}

async function checkEndings(transaction: Transaction, condition: string): Promise<void> {
  await dropFindings(transaction, `detector IN (${namesOf(ENDING_DETECTORS)}) AND ${condition}`);
  const episodes = await transaction.query<EndingFacts & { episode_id: number }>(
    `SELECT episode_id, ending, score, outcome, feasible, step_count, action_count, reference_steps
     FROM episodes WHERE ending IS NOT NULL AND ${condition}`,
  );
  await appendVerdicts(
    transaction,
    episodes.map((episode) => ({ episode_id: episode.episode_id, verdicts: verdictsOf(ENDING_DETECTORS, episode) })),
  );
}
