/** How a row of `episodes` failed, and `none` for a pass. Without a score, an agent's own ending can't be called wrong. */
export const FAILURE_KIND_SQL = `CASE WHEN outcome = 'pass' THEN 'none'
  WHEN ending IS NULL THEN 'unrecorded' WHEN ending NOT IN ('done', 'gave_up') THEN ending
  WHEN outcome = 'unscored' THEN 'unscored'
  WHEN ending = 'done' THEN if(feasible IS false, 'missed_infeasible', if(outcome = 'partial', 'partial_credit', 'false_done'))
  ELSE if(feasible IS false, 'gave_up', 'wrong_give_up') END`;

/** These only restate how an episode ended. */
export const RESTATING_DETECTORS = ['false_done', 'wrong_give_up'];
/** These fire whether or not the agent recovered, which `unrecovered_error` tells wherever it could run. */
export const ERROR_DETECTORS = ['execution_error', 'repeated_error', 'timeout', 'invalid_action'];

const among = (names: readonly string[]): string => `detector IN (${names.map((name) => `'${name}'`).join(', ')})`;

const selectExplained = (firstId: number): string => `
  SELECT episode_id, bool_or(fired) AS explained
  FROM (SELECT episode_id, detector, false AS fired FROM private.checked
    UNION ALL SELECT episode_id, detector, true FROM private.finding)
  WHERE episode_id >= ${firstId} AND NOT ${among(RESTATING_DETECTORS)} AND NOT (${among(ERROR_DETECTORS)}
    AND episode_id IN (
      SELECT episode_id FROM private.checked WHERE episode_id >= ${firstId} AND detector = 'unrecovered_error'))
  GROUP BY episode_id`;

/** It is a table because, as part of the view, it would make each query of `episodes` read all findings. */
export const CREATE_EXPLAINED = `CREATE OR REPLACE TABLE private.explained AS ${selectExplained(0)};`;

/** Brings that table up to date from this episode on. */
export function renewExplained(firstId: number): string {
  return `DELETE FROM private.explained WHERE episode_id >= ${firstId};
    INSERT INTO private.explained ${selectExplained(firstId)} ORDER BY episode_id`;
}
