import { unique } from '../model/collections.js';
import type { Value } from '../model/filter.js';
import { clauseFor } from '../model/filter.js';
import { count } from '../model/text.js';
import type { Store } from '../store/store.js';
import type { KnownDimension, RowKey } from './dimensions/dimension.js';
import { compareValues, type Dimension, valuesSql } from './dimensions/dimension.js';
import type { Scoped } from './scoped.js';

/** The rows that share one value of each dimension. */
export interface Slice<Row> {
  /** By the dimensions' names. */
  values: Record<string, Value>;
  entries: Row[];
}

/** A dimension as a result describes it, with the values that occur, in order. */
export interface Axis {
  name: string;
  title: string;
  /** True when the order means something, so that a chart must keep it. */
  ordered: boolean;
  values: Value[];
}

const NEEDS_CATALOGUE = ['category', 'interface', 'account', 'difficulty', 'style', 'feasible', 'multi_app', 'skill'];

/** The slices that have entries, in the dimensions' order. No dimensions give one slice of everything. */
export function sliceBy<Row extends RowKey>(
  entries: readonly Row[],
  dimensions: readonly KnownDimension[],
): Slice<Row>[] {
  const [dimension, ...rest] = dimensions;
  if (!dimension) return [{ values: {}, entries: [...entries] }];
  const groups = new Map<Value, Row[]>();
  for (const entry of entries) {
    for (const value of dimension.valuesOf(entry)) {
      const group = groups.get(value);
      if (!group) groups.set(value, [entry]);
      else if (group.at(-1) !== entry) group.push(entry);
    }
  }
  return [...groups]
    .sort(([a], [b]) => compareValues(dimension, a, b))
    .flatMap(([value, group]) =>
      sliceBy(group, rest).map((slice) => ({ ...slice, values: { [dimension.name]: value, ...slice.values } })),
    );
}

export function axisOf(dimension: Dimension, values: readonly Value[]): Axis {
  return {
    name: dimension.name,
    title: dimension.title,
    ordered: dimension.order !== undefined,
    values: unique(values).sort((a, b) => compareValues(dimension, a, b)),
  };
}

/** The `where` clauses that select a slice. */
export function sliceClauses(values: Readonly<Record<string, Value>>, by: readonly Dimension[]): string[] {
  return by.map(({ name, nested }) => {
    const value = values[name] ?? null;
    return clauseFor(name, nested && value !== null ? `"${value}"` : value);
  });
}

/** The dimensions' caveats, and how to fix values that are unknown for want of a catalogue. `axes` saves looking for those. */
export async function notesOn(
  { store, sql }: Pick<Scoped, 'store' | 'sql'>,
  dimensions: readonly Dimension[],
  axes: readonly Axis[] = [],
): Promise<string[]> {
  const fixes = await Promise.all(
    dimensions.map((one, at) => (axes[at]?.values.includes(null) === false ? [] : suggestFix(store, sql, one))),
  );
  return unique(dimensions.flatMap(({ caveat }, at) => [caveat ?? [], fixes[at] ?? []].flat()));
}

async function suggestFix(store: Store, rows: string, dimension: Dimension): Promise<string[]> {
  const { name } = dimension;
  if (!['app', 'skill_group', ...NEEDS_CATALOGUE].includes(name)) return [];
  const [unknown] = await store.query<{ episodes: number; osworld: boolean | null; catalogued: boolean }>(`
    SELECT count(*) AS episodes, bool_or(benchmark = 'osworld') AS osworld, bool_and(evaluator IS NOT NULL) AS catalogued
    FROM (${rows}) e WHERE started AND ${valuesSql(dimension)} = ['null']`);
  if (!unknown?.episodes) return [];
  const start = `${name} is unknown for ${count(unknown.episodes, 'episode')}.`;
  const flag = '`trajscope ingest --tasks PATH`';
  if (name === 'difficulty' && unknown.osworld) {
    return [`${start} For OSWorld it comes from OSWorld-Human's reference steps: add them with ${flag}.`];
  }
  if (unknown.catalogued) {
    return [`${start} Their catalogue does not record it; a table of your own can, with ${flag}.`];
  }
  return [`${start} It comes from a task catalogue: add one with ${flag}.`];
}
