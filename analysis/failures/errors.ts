import type { Finding } from '../../model/finding.js';
import { OWN_ROWS } from '../../store/own-rows.js';
import type { Store } from '../../store/store.js';
import { signatureOf } from '../detectors/actions/error-text.js';
import { executionError, FAILED_WITH } from '../detectors/actions/execution-error.js';

export type Evidence = Omit<Finding, 'detector'>;

/** By signature and episode id, the first finding. Signatures that differ only in letter case are one, spelled as in the whole store. */
export async function readErrors(store: Store, ranges = 'true'): Promise<Map<string, Map<number, Evidence>>> {
  const rows = await store.query<{ evidence: string; places: [id: number, step: number, last: number][] }>(
    `SELECT evidence, coalesce(list([episode_id, step, last_step]) FILTER (${ranges}), []) AS places
     FROM ${OWN_ROWS.findings}     WHERE detector = '${executionError.name}' AND starts_with(evidence, $start) GROUP BY evidence ORDER BY evidence`,
    { start: FAILED_WITH },
  );
  const spellings = new Map<string, string>();
  const errors = new Map<string, Map<number, Evidence>>();
  for (const { evidence, places } of rows) {
    const own = signatureOf(evidence.slice(FAILED_WITH.length));
    const signature = spellings.get(own.toLowerCase()) ?? own;
    spellings.set(own.toLowerCase(), signature);
    const episodes = errors.get(signature) ?? new Map<number, Evidence>();
    errors.set(signature, episodes);
    for (const [id, step, last_step] of places) {
      if (step < (episodes.get(id)?.step ?? Number.POSITIVE_INFINITY)) episodes.set(id, { step, last_step, evidence });
    }
  }
  return errors;
}
