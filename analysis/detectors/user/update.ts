import { TrajscopeError } from '../../../model/errors.js';
import { excerpt } from '../../../model/text.js';
import { stampOf } from '../../../store/held-file.js';
import type { Store } from '../../../store/store.js';
import type { Transaction } from '../../../store/transaction.js';
import { appendVerdicts, dropUserVerdicts, USER_KEY, USER_ORIGIN } from '../stored.js';
import { runUserDetector } from './run.js';
import { readUserDetectors } from './setting.js';

/** Undefined when the user has no detectors. A query that may read labels or verdicts is out of date when they change. */
export function userSignature({ layout }: Store): string | undefined {
  const { detectors, problems } = readUserDetectors(layout);
  if (detectors.length + problems.length === 0) return undefined;
  const queries = detectors.map(({ sql, checked }) => `${sql} ${checked}`.toLowerCase()).join(' ');
  const files = (['labels', 'verdicts'] as const).map((view) => queries.includes(view) && stampOf(layout[view]));
  return JSON.stringify([detectors, problems, ...files]);
}

/** Returns how to save what they found in `store`, which must not change meanwhile. Undefined when there are none. */
export async function runUserDetectors(
  store: Store,
): Promise<((transaction: Transaction) => Promise<void>) | undefined> {
  const signature = userSignature(store);
  if (signature === undefined) return undefined;
  const { detectors, problems } = readUserDetectors(store.layout);
  const found: Awaited<ReturnType<typeof runUserDetector>>[] = [];
  for (const detector of detectors) {
    const verdicts = await runUserDetector(store, detector).catch((error: unknown) => {
      if (!(error instanceof TrajscopeError)) throw error;
      problems.push(
        `The detector "${detector.name}" could not run, and is "not checked": ${excerpt(error.message, 300)}`,
      );
      return [];
    });
    found.push(verdicts);
  }
  const notice = { origin: USER_ORIGIN, level: 'warning', code: 'bad_detector', file: store.layout.settings };
  return async (transaction) => {
    await dropUserVerdicts(transaction);
    for (const verdicts of found) await appendVerdicts(transaction, verdicts);
    await transaction.append(
      'notice',
      problems.map((message) => ({ ...notice, message })),
    );
    await transaction.append('detector', [{ detector: USER_KEY, signature }]);
  };
}
