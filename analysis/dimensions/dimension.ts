import { compareNaturally, unique } from '../../model/collections.js';
import { UsageError } from '../../model/errors.js';
import type { Value } from '../../model/filter.js';
import { SparkStore } from '../../store/spark/spark-store.js';
import { inlineTable } from '../../store/sql-text.js';
import type { Store } from '../../store/store.js';
import type { EpisodeSummary } from '../episode-summaries.js';
import type { ShownRun } from '../run-list.js';
import type { System } from '../systems.js';

export interface Dimension {
  name: string;
  /** For headings and axes, such as `Needs an account`. */
  title: string;
  /** What decides the value. Only a task's dimensions are the same on both sides of a comparison. */
  level: 'task' | 'episode' | 'run';
  /**
   * The list of the values of the row `e` of `episodesSql`. Null or an empty list is the unknown value. Written between
   * brackets, it must have one item.
   */
  sql: string;
  /** True when an episode can have several values, so that slices don't add up to the whole. */
  multiple?: boolean;
  /** The meaningful order of the values, where there is one. Other values follow by name. */
  order?: readonly Value[];
  /** What a reader of a table by this dimension must know. */
  caveat?: string;
  /** A filter on `a` also takes `a/b`, unless it is written `"a"`. */
  nested?: boolean;
  /** A filter never ignores letter case. */
  exact?: boolean;
  /** SQL that is false where it can't be said whether `e` has the value, so that neither `=` nor `!=` selects it. */
  decides?(value: string): string;
}

export interface DimensionContext {
  store: Store;
  /** All of the store's runs, and the scope's. */
  runs: readonly ShownRun[];
  systems: readonly System[];
  stepEdges?: readonly number[];
  /** Whose labels count. By default everyone's. */
  labellers?: readonly string[];
}

/** A dimension that depends on the data or the options is made only when it is asked for. */
export type DimensionSource =
  | Dimension
  | (Omit<Dimension, 'sql'> & {
      /** True when `make` needs no labels, verdicts or steps, which a question on Spark does not have. */
      onSpark?: boolean;
      make(context: DimensionContext): Promise<Pick<Dimension, 'sql'> & Partial<Dimension>>;
    });

/** For what is worked out here. Without the store's files, every value would be unknown. */
export function refuseOnSpark(name: string, store: Store): void {
  if (!(store instanceof SparkStore)) return;
  throw new UsageError(
    `--spark cannot use ${name}, which comes from a store's labels, verdicts or steps. Merge the shards for that.`,
  );
}

/** The `sql` of a dimension that was worked out here and not in the database, by the value of the expression `key`. */
export function lookupSql(key: string, values: ReadonlyMap<string | number, readonly Value[]>): string {
  const rows = [...values].map(([key, own]) => ({ key: String(key), own: own.map((value) => JSON.stringify(value)) }));
  const table = inlineTable(rows, { key: 'VARCHAR', own: ['VARCHAR'] });
  return `(SELECT any_value(own)::JSON[] FROM ${table} known WHERE known.key = (${key})::VARCHAR)`;
}

/** The row's values as JSON texts, which can be compared whatever their type. Never empty. Unless their order is kept, none comes twice. */
export function valuesSql({ sql }: Dimension, keepOrder = false): string {
  const asText = (value: string): string => `coalesce(to_json(${value})::VARCHAR, 'null')`;
  // Most dimensions have one value, and the functions for lists would take a third of a breakdown's query.
  if (sql.startsWith('[') && sql.endsWith(']')) return `[${asText(sql.slice(1, -1))}]`;
  const texts = `list_transform(${sql}, lambda v: ${asText('v')})`;
  return `coalesce(nullif(${keepOrder ? texts : `list_distinct(${texts})`}, []), ['null'])`;
}

/** What finds an episode, or a task that was never started, among the rows of a query. */
export type RowKey = Pick<EpisodeSummary, 'episode_id' | 'run_id' | 'benchmark' | 'task_id'>;

export interface KnownDimension extends Dimension {
  /** Never empty: a row without a value has `[null]`. */
  valuesOf(row: RowKey): readonly Value[];
}

/** The dimension with its values for the rows of a query. */
export async function readValues(store: Store, dimension: Dimension, rows: string): Promise<KnownDimension> {
  const groups = await store.query<{ own: string[]; keys: string[] }>(`
    SELECT own, list(CASE WHEN started THEN episode_id::VARCHAR ELSE concat(run_id, '/', benchmark, '/', task_id) END) AS keys
    FROM (SELECT *, ${valuesSql(dimension, true)} AS own FROM (${rows}) e) GROUP BY own`);
  const values = new Map<string, Value[]>();
  for (const { own, keys } of groups) {
    const parsed = unique(own).map((json): Value => JSON.parse(json));
    for (const key of keys) values.set(key, parsed);
  }
  return {
    ...dimension,
    valuesOf: ({ episode_id, run_id, benchmark, task_id }) =>
      values.get(episode_id ? String(episode_id) : `${run_id}/${benchmark ?? ''}/${task_id}`) ?? [null],
  };
}

/** Orders a dimension's values, with the unknown last. */
export function compareValues(dimension: Pick<Dimension, 'order'>, a: Value, b: Value): number {
  const order = dimension.order ?? [];
  const rank = (value: Value): number => {
    if (value === null) return order.length + 1;
    return order.includes(value) ? order.indexOf(value) : order.length;
  };
  if (rank(a) !== rank(b)) return rank(a) - rank(b);
  const difference = Number(a) - Number(b);
  return difference && Number.isFinite(difference) ? difference : compareNaturally(String(a), String(b));
}
