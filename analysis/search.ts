import { messageOf, UsageError } from '../model/errors.js';
import { excerpt } from '../model/text.js';
import { OWN_ROWS } from '../store/own-rows.js';
import type { Store } from '../store/store.js';

/** Within one step, and among the texts that have no step, a match in an earlier one of these counts first. */
const FIELDS = [
  { field: 'thought', view: OWN_ROWS.steps, step: 'step' },
  { field: 'text', view: OWN_ROWS.ops, step: 'step' },
  { field: 'output', view: OWN_ROWS.actions, step: 'step' },
  { field: 'user_reply', view: OWN_ROWS.steps, step: 'step' },
  { field: 'instruction', view: 'episodes', step: 'NULL' },
  { field: 'task_id', view: OWN_ROWS.episodes, step: 'NULL' },
  { field: 'grader_message', view: OWN_ROWS.episodes, step: 'NULL' },
  { field: 'evaluator_error', view: OWN_ROWS.episodes, step: 'NULL' },
  { field: 'check', view: '(SELECT episode_id, note AS "check" FROM checks)', step: 'NULL' },
] as const;

/** An episode's first match. */
export interface SearchHit {
  /** Null when no step matches. */
  step: number | null;
  match_field: (typeof FIELDS)[number]['field'];
  /** The match with a little of the text around it. */
  match: string;
  /** How many texts of the episode match. */
  match_count: number;
}

const CONTEXT = 40;

const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * RE2 skips through text four times as fast when a pattern starts with letters that have just two forms, which s and k
 * do not (ſ and the Kelvin sign). So a search looks first for its longest part without those.
 */
function chooseClue(text: string): string | undefined {
  if (!/^.?[sk]/i.test(text)) return undefined;
  return text.split(/[sk]/i).reduce((longest, part) => (part.length > longest.length ? part : longest)) || undefined;
}

function searchSql(ranges: string, hasClue: boolean): string {
  const matches = FIELDS.map(({ field, view, step }, rank) => {
    const has = (pattern: string): string => `regexp_matches("${field}", ${pattern}, 'i')`;
    return `SELECT episode_id, ${step} AS step, ${rank} AS rank, '${field}' AS field, "${field}" AS content FROM ${view}
      WHERE ${ranges} AND ${hasClue ? `CASE WHEN ${has('$clue')} THEN ${has('$pattern')} END` : has('$pattern')}`;
  });
  return `
    WITH firsts AS (
      SELECT episode_id, count(*) AS match_count,
        arg_min({step: step, field: field, content: content}, coalesce(step, 1e9) * ${FIELDS.length} + rank) AS first
      FROM (${matches.join(' UNION ALL ')}) GROUP BY episode_id),
    placed AS (SELECT *, regexp_extract(first.content, $pattern, 0, 'i') AS found FROM firsts)
    SELECT episode_id, first.step, first.field AS match_field, match_count,
      substr(first.content, greatest(1, instr(first.content, found) - ${CONTEXT}), ${CONTEXT * 4}) AS "match"
    FROM placed`;
}

/**
 * By episode id, among those that meet the SQL condition `ranges`. A case-insensitive regular expression is five times
 * as fast as ILIKE, so plain text becomes one.
 */
export async function searchEpisodes(
  store: Store,
  text: string,
  regex: boolean,
  ranges: string,
): Promise<Map<number, SearchHit>> {
  const clue = regex ? undefined : chooseClue(text);
  const patterns = { pattern: regex ? text : escapePattern(text), ...(clue && { clue: escapePattern(clue) }) };
  const rows = await store
    .query<SearchHit & { episode_id: number }>(searchSql(ranges, clue !== undefined), patterns)
    .catch((error: unknown) => {
      if (!regex || !/^Invalid Input Error/.test(messageOf(error))) throw error;
      const cause = messageOf(error).replace('Invalid Input Error: ', '');
      throw new UsageError(`"${text}" is not a valid regular expression (${cause.split('\n')[0]}).`);
    });
  return new Map(
    rows.map(({ episode_id, ...hit }) => [episode_id, { ...hit, match: excerpt(hit.match, CONTEXT * 3) }]),
  );
}
