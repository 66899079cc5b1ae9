import { dropFindings, dropSignature, IS_PLUGINS, USER_KEY } from '../../store/findings.js';
import { replaceNotices } from '../../store/notices.js';
import type { Transaction } from '../../store/transaction.js';
import { DETECTORS } from './built-in.js';

export { appendVerdicts, USER_KEY } from '../../store/findings.js';

/** The origin of the notices that the user's detectors leave for the audit. */
export const USER_ORIGIN = 'detectors';

/** Only for the names of built-in detectors, which need no escaping. */
export function namesOf(detectors: readonly { name: string }[]): string {
  return detectors.map(({ name }) => `'${name}'`).join(', ');
}

/** Also drops those of detectors that a release has retired. */
export async function dropUserVerdicts(transaction: Transaction, firstId = 0): Promise<void> {
  const isUsers = `detector NOT IN (${namesOf(DETECTORS)}) AND NOT ${IS_PLUGINS}`;
  await dropFindings(transaction, `episode_id >= ${firstId} AND ${isUsers}`);
  await dropSignature(transaction, USER_KEY);
  await replaceNotices(transaction, USER_ORIGIN, []);
}
