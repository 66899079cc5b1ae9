import type { Verdict } from '../model/finding.js';
import type { Parameters, Queryable } from './database.js';
import { writeVerdicts } from './episode-chunks.js';
import type { Transaction } from './transaction.js';

/** Keeps the names of plug-ins' formats and detectors apart from the built-in ones, also those of later releases. */
export const PLUGIN_PREFIX = 'plugin:';
/** SQL over `detector`. */
export const IS_PLUGINS = `starts_with(detector, '${PLUGIN_PREFIX}')`;

/** The key under which the signature of all the user's detectors is kept. No detector can have this name. */
export const USER_KEY = '(user)';

/** By detector, the version of it that the stored findings are from. */
export async function readSignatures(database: Queryable): Promise<Map<string, string>> {
  const rows = await database.query<{ detector: string; signature: string }>('SELECT * FROM private.detector');
  return new Map(rows.map(({ detector, signature }) => [detector, signature]));
}

/** Those of plug-ins stay. */
export async function replaceSignatures(
  transaction: Transaction,
  signatures: readonly { detector: string; signature: string }[],
): Promise<void> {
  await transaction.run(`DELETE FROM private.detector WHERE NOT ${IS_PLUGINS}`);
  await transaction.append('detector', signatures);
}

export function dropSignature(transaction: Transaction, detector: string): Promise<void> {
  return transaction.run('DELETE FROM private.detector WHERE detector = $detector', { detector });
}

/** Changes with anything that catalogues tell the detectors of endings. */
export async function hashTaskFacts(database: Queryable): Promise<string> {
  const [row] = await database.query<{ hash: string | null }>(`
    SELECT md5(string_agg(facts, '' ORDER BY facts)) AS hash FROM (
      SELECT json_array(run_id, benchmark)::VARCHAR AS facts FROM private.run
      UNION ALL SELECT json_array(benchmark, task_id, feasible, reference_steps)::VARCHAR FROM private.task)`);
  return row?.hash ?? '';
}

/** Makes episodes "not checked" again. `condition` is SQL over `episode_id` and `detector`. */
export async function dropFindings(
  transaction: Transaction,
  condition: string,
  parameters?: Parameters,
): Promise<void> {
  const [first] = await transaction.query<{ id: number | null }>(
    `SELECT min(episode_id) AS id FROM private.checked WHERE ${condition}`,
    parameters,
  );
  if (first?.id == null) return;
  transaction.markRechecked(first.id);
  for (const table of ['checked', 'finding']) {
    await transaction.run(`DELETE FROM private.${table} WHERE ${condition}`, parameters);
  }
}

export async function appendVerdicts(
  transaction: Transaction,
  episodes: Iterable<{ episode_id: number; verdicts: readonly Verdict[] }>,
): Promise<void> {
  const tables = { checked: await transaction.table('checked'), finding: await transaction.table('finding') };
  for (const { episode_id, verdicts } of episodes) {
    transaction.markRechecked(episode_id);
    writeVerdicts(tables, episode_id, verdicts);
  }
}
