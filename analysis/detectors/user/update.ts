import { TrajscopeError } from '../../../model/errors.js';
import { excerpt } from '../../../model/text.js';
import { stampOf } from '../../../store/held-file.js';
import type { Store, Write } from '../../../store/store.js';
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

/** The queries see the database as it was published, which the write lock keeps from changing under them. */
export async function updateUserFindings(store: Store, write: Write): Promise<void> {
  const signature = userSignature(store);
  const { detectors, problems } = readUserDetectors(store.layout);
  const transaction = await write.transaction();
  await dropUserVerdicts(transaction);
  for (const detector of detectors) {
    const verdicts = await runUserDetector(store, detector).catch((error: unknown) => {
      if (!(error instanceof TrajscopeError)) throw error;
      problems.push(
        `The detector "${detector.name}" could not run, and is "not checked": ${excerpt(error.message, 300)}`,
      );
      return [];
    });
    await appendVerdicts(transaction, verdicts);
  }
  const notice = { origin: USER_ORIGIN, level: 'warning', code: 'bad_detector', file: store.layout.settings };
  await transaction.append(
    'notice',
    problems.map((message) => ({ ...notice, message })),
  );
  await transaction.append('detector', [{ detector: USER_KEY, signature }]);
}
