import { toWellFormedJson } from '../../model/text.js';
import { EPISODE_TABLES } from '../episode-chunks.js';
import { IS_PLUGINS } from '../findings.js';
import { literal } from '../sql-text.js';
import type { Transaction } from '../transaction.js';

/** What to copy from another store's database. `former` is an id in that store. */
export interface RowChanges {
  dropped: number[];
  taken: { former: number; id: number; run: string; number: number; print: string }[];
  /** Episodes that both have. */
  shared: { former: number; id: number }[];
  /** Where it is `rescanned`, what the other store's scan noted of a run replaces this store's. */
  runs: { former: string; run: string; formerRoot: string; root: string; isRescanned: boolean }[];
  /** Each gets this stamp, or goes if it has none. Its notices are added, or replace those that it had. */
  sources: { run: string; name: string; newStamp: string | null; isReplaced: boolean }[];
  /** The paths whose notices of no run come along. */
  inputs: string[];
  catalogues: string[];
}

const SHAPES = {
  taken: { former: 'INTEGER', id: 'INTEGER', run: 'VARCHAR', number: 'INTEGER', print: 'VARCHAR' },
  shared: { former: 'INTEGER', id: 'INTEGER' },
  runs: { former: 'VARCHAR', run: 'VARCHAR', formerRoot: 'VARCHAR', root: 'VARCHAR', isRescanned: 'BOOLEAN' },
  sources: { run: 'VARCHAR', name: 'VARCHAR', newStamp: 'VARCHAR', isReplaced: 'BOOLEAN' },
};

/** `mediaDetectors` are those whose findings one store may have of an episode and the other lack. */
export async function copyRows(
  transaction: Transaction,
  other: { file: string; alias: string },
  changes: RowChanges,
  mediaDetectors: readonly string[],
): Promise<void> {
  const run = (sql: string, values: readonly unknown[]): Promise<void> =>
    transaction.run(sql, { values: JSON.stringify(values) });
  const among = (type: string): string => `(SELECT unnest(from_json($values, '["${type}"]')))`;
  await transaction.run(`ATTACH ${literal(other.file)} AS ${other.alias} (READ_ONLY)`);
  for (const name of ['taken', 'shared', 'runs', 'sources'] as const) {
    await transaction.run(
      `CREATE OR REPLACE TEMP TABLE merged_${name} AS
       SELECT unnest(from_json($rows, '[${JSON.stringify(SHAPES[name])}]'), recursive := true)`,
      { rows: toWellFormedJson(changes[name]) },
    );
  }
  const from = `${other.alias}.private`;
  for (const { id } of [...changes.taken, ...changes.shared]) transaction.markRechecked(id);
  for (const table of EPISODE_TABLES) {
    await run(`DELETE FROM private.${table} WHERE episode_id IN ${among('INTEGER')}`, changes.dropped);
    const more = table === 'episode' ? ', m.run AS run_id, m.number AS attempt, m.print AS fingerprint' : '';
    await transaction.run(`INSERT INTO private.${table} BY NAME SELECT t.* REPLACE (m.id AS episode_id${more})
      FROM ${from}.${table} t JOIN merged_taken m ON t.episode_id = m.former`);
  }
  for (const table of ['finding', 'checked']) {
    await run(
      `INSERT INTO private.${table} BY NAME FROM (SELECT t.* REPLACE (m.id AS episode_id)
         FROM ${from}.${table} t JOIN merged_shared m ON t.episode_id = m.former
         WHERE ${IS_PLUGINS} OR detector IN ${among('VARCHAR')})
       ANTI JOIN private.checked USING (episode_id, detector)`,
      mediaDetectors,
    );
  }
  await transaction.run(`
    DELETE FROM private.source USING merged_sources WHERE run_id = run AND source = name;
    INSERT INTO private.source SELECT run, name, "newStamp" FROM merged_sources WHERE "newStamp" IS NOT NULL;
    DELETE FROM private.notice USING merged_sources WHERE run_id = run AND source = name AND "isReplaced";
    DELETE FROM private.notice USING merged_runs WHERE run_id = run AND origin = 'scan' AND "isRescanned";
    INSERT INTO private.notice BY NAME (
      SELECT n.* REPLACE (r.run AS run_id,
        CASE WHEN starts_with(file, "formerRoot") THEN root || substr(file, length("formerRoot") + 1) ELSE file END AS file)
      FROM ${from}.notice n JOIN merged_runs r ON n.run_id = r.former
      LEFT JOIN merged_sources s ON s.run = r.run AND s.name = n.source
      WHERE s.name IS NOT NULL OR (origin = 'scan' AND "isRescanned")
      EXCEPT ALL FROM private.notice);
    DELETE FROM private.notice WHERE code = 'never_started'
      AND json_array(run_id, task_id) IN (SELECT json_array(run_id, task_id) FROM private.episode
        WHERE episode_id IN (SELECT id FROM merged_taken))
      AND run_id IN (SELECT run FROM merged_runs WHERE NOT "isRescanned")`);
  await run(
    `INSERT INTO private.notice BY NAME (FROM ${from}.notice WHERE run_id IS NULL AND CASE origin
       WHEN 'scan' THEN EXISTS (FROM ${among('VARCHAR')} inputs(path) WHERE starts_with(file, path))
       WHEN 'scores' THEN level = 'warning' AND EXISTS (FROM merged_taken) END
     EXCEPT ALL FROM private.notice)`,
    changes.inputs,
  );
  for (const [table, path] of Object.entries({ catalogue: 'path', catalogue_entry: 'catalogue' })) {
    await run(
      `INSERT INTO private.${table} BY NAME FROM ${from}.${table} t WHERE t.${path} IN ${among('VARCHAR')}`,
      changes.catalogues,
    );
  }
}

/** Rises with whatever `copyRows` adds beside episodes. */
export async function countRows(transaction: Transaction): Promise<number> {
  const counts = ['run', 'source', 'notice', 'checked', 'catalogue'].map(
    (name) => `(SELECT count(*) FROM private.${name})`,
  );
  const [row] = await transaction.query<{ total: number }>(`SELECT ${counts.join(' + ')} AS total`);
  return row?.total ?? 0;
}
