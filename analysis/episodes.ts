import { sortedNaturally, unique } from '../model/collections.js';
import { UsageError } from '../model/errors.js';
import { constant } from '../store/sql-text.js';
import type { Store } from '../store/store.js';
import { type EpisodeSummary, readSummaries } from './episode-summaries.js';
import { rangesOf } from './ranges.js';
import type { Scope } from './scope.js';
import type { Basis } from './scoped.js';
import { basisOf, resolveScope } from './scoped.js';
import { type SearchHit, searchEpisodes } from './search.js';
import { select } from './selection.js';
import { NUMERIC_COLUMNS } from './where.js';

const SORT_COLUMNS = ['run', 'task_id', 'app', 'outcome', 'ending', 'instruction', ...NUMERIC_COLUMNS] as const;

/** So many are read by themselves. More are picked from the whole scope's, which the next search can use again. */
const FEW_HITS = 20_000;

export interface EpisodeListOptions extends Scope {
  /** Keeps episodes with this text, in any letter case, in their instruction, thoughts, typed text or outputs. */
  search?: string;
  /** Reads `search` as a regular expression (RE2). */
  regex?: boolean;
  /** A column, with `-` before it for descending order. Unknown values come last. */
  sort?: string;
  offset?: number;
  limit?: number;
}

/** With a search, a row also says where its first match is. */
export type EpisodeRow = EpisodeSummary & Partial<SearchHit>;

export interface EpisodeList extends Basis {
  rows: EpisodeRow[];
  /** The number of rows before `offset` and `limit`. */
  total: number;
}

/** The selected episodes. Under the `tasks` denominator, tasks never started are rows too, with `started` false. */
export async function listEpisodes(store: Store, options: EpisodeListOptions = {}): Promise<EpisodeList> {
  const { search, regex = false, sort, offset = 0, limit = Number.POSITIVE_INFINITY } = options;
  const scoped = await resolveScope(store, options);
  const ranges = await rangesOf(scoped);
  const hits = search ? await searchEpisodes(store, search, regex, ranges) : null;
  const isHit = `episode_id IN (SELECT unnest(${constant([...(hits?.keys() ?? [])], ['INTEGER'])}))`;
  let rows: EpisodeRow[] =
    hits && hits.size <= FEW_HITS
      ? await readSummaries(store, `FROM (${scoped.sql}) WHERE ${isHit}`, `${ranges} AND ${isHit}`)
      : (await select(store, options)).entries;
  if (hits) {
    rows = rows.flatMap((entry) => {
      const hit = hits.get(entry.episode_id);
      return hit ? { ...entry, ...hit } : [];
    });
  }
  if (sort) rows = rows.toSorted(orderBy(sort, rows));
  return { rows: rows.slice(offset, offset + limit), total: rows.length, ...basisOf(scoped) };
}

function orderBy(sort: string, rows: readonly EpisodeSummary[]): (a: EpisodeSummary, b: EpisodeSummary) => number {
  const name = sort.replace(/^-/, '').replace(/^steps$/, 'step_count');
  const column = SORT_COLUMNS.find((candidate) => candidate === name);
  if (!column) throw new UsageError(`Episodes can't be sorted by "${name}". Use one of: ${SORT_COLUMNS.join(', ')}.`);
  const direction = sort.startsWith('-') ? -1 : 1;
  const texts = rows.map((row) => row[column]).filter((value) => typeof value === 'string');
  const ranks = new Map(sortedNaturally(unique(texts)).map((text, rank) => [text, rank]));
  const rankOf = (value: string | number): number => (typeof value === 'number' ? value : (ranks.get(value) ?? 0));
  return ({ [column]: a }, { [column]: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return direction * (rankOf(a) - rankOf(b));
  };
}
