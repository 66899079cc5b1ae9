import { excerpt } from '../../../model/text.js';
import { OWN_ROWS } from '../../../store/own-rows.js';
import type { Store } from '../../../store/store.js';
import { atLastStep, type EpisodeResult, type Evidence, readResults, type Suspicion } from './suspicion.js';

const UNRECOGNISED = '(unrecogni[sz]ed|unsupported|unknown) action';

export async function harnessFaults(store: Store): Promise<Suspicion[]> {
  const [unrecognised, entries] = await Promise.all([
    unrecognisedActions(store),
    readResults(store, "evaluator_error IS NOT NULL OR ending = 'crashed'"),
  ]);
  return [unrecognised, evaluatorExceptions(entries), crashes(entries)];
}

function evaluatorExceptions(entries: readonly EpisodeResult[]): Suspicion {
  const own = entries.filter((entry) => entry.evaluator_error !== null);
  const episodes = atLastStep(own, (entry) => `The evaluator raised: ${excerpt(entry.evaluator_error ?? '', 120)}`);
  return { kind: 'evaluator_exception', name: 'evaluator_exception', title: 'Evaluator exception', episodes };
}

function crashes(entries: readonly EpisodeResult[]): Suspicion {
  const own = entries.filter((entry) => entry.ending === 'crashed');
  const episodes = atLastStep(own, ({ error }) =>
    error ? `The episode crashed with: ${excerpt(error, 120)}` : 'The episode crashed.',
  );
  return { kind: 'crash', name: 'crash', title: 'Crash', episodes };
}

/** The harness says so in place of the action, or in the output of one that failed. */
async function unrecognisedActions(store: Store): Promise<Suspicion> {
  const rows = await store.query<Evidence & { episode_id: number }>(`
    WITH said AS (
      SELECT episode_id, step, text FROM ${OWN_ROWS.ops} WHERE kind = 'unknown'
      UNION ALL SELECT episode_id, step, output FROM ${OWN_ROWS.actions} WHERE failed AND length(output) < 300)
    SELECT episode_id, min(step) AS step, max(step) AS last_step,
      'The harness logged: ' || arg_min(regexp_extract(text, '${UNRECOGNISED}.{0,80}', 0, 'i'), step) AS evidence
    FROM said WHERE regexp_matches(text, '${UNRECOGNISED}', 'i') GROUP BY episode_id`);
  const episodes = new Map(rows.map(({ episode_id, ...evidence }) => [episode_id, evidence]));
  return { kind: 'unrecognised_action', name: 'unrecognised_action', title: 'Action not recognised', episodes };
}
