import { basename } from 'node:path';
import { compareValues, type Dimension, valuesSql } from '../../analysis/dimensions/dimension.js';
import { listDimensions } from '../../analysis/dimensions/index.js';
import type { ShownRun } from '../../analysis/run-list.js';
import { describeOrigin, loadRuns } from '../../analysis/run-list.js';
import type { Scope } from '../../analysis/scope.js';
import { resolveScope } from '../../analysis/scoped.js';
import { chooseSystems, listSystems, standAlone } from '../../analysis/systems.js';
import { sum } from '../../model/collections.js';
import type { Value } from '../../model/filter.js';
import { describeValue } from '../../model/filter.js';
import { OWN_ROWS } from '../../store/own-rows.js';
import { describeShards } from '../../store/shard.js';
import type { Store } from '../../store/store.js';

/** What the pages offer to choose from. */
export interface Catalog {
  /** A sentence for every page. */
  notice: string | null;
  /** `scored` counts episodes, so that a page can open on the runs that have most to show. */
  runs: (Pick<ShownRun, 'run' | 'run_id' | 'color' | 'hidden' | 'benchmark'> & {
    scored: number;
    /** The last part of its path, which an older address may have for a name. */
    root?: string;
    seeds?: string[];
    /** On a seed of a saved system, which follows it and is hidden, since it stands alone only when it is named. */
    system?: string;
  })[];
  dimensions: Pick<Dimension, 'name' | 'title' | 'level'>[];
}

/** Of all the store's runs, or of those named. Seeds are one run, which names them. */
export async function catalogOf(store: Store, { runs: names, groups, seedsApart }: Scope): Promise<Catalog> {
  if (store.isEmpty) return { notice: null, runs: [], dimensions: [] };
  const all = await loadRuns(store);
  const runs = names
    ? chooseSystems(all, { runs: names, groups, seedsApart }, [])
    : listSystems(all, { groups, seedsApart }).flatMap((one) => [
        one,
        ...(one.saved ? one.seeds.map((seed) => ({ ...standAlone(seed), hidden: true, within: one.name })) : []),
      ]);
  const scored = await store.query<{ run_id: string; n: number }>(
    `SELECT run_id, count(score) AS n FROM ${OWN_ROWS.episodes} GROUP BY run_id`,
  );
  const scoredIn = new Map(scored.map(({ run_id, n }) => [run_id, n]));
  return {
    notice: [describeOrigin(runs) ?? [], await describeShards(store, all)].flat().join(' ') || null,
    runs: runs.map(({ run, run_id, color, hidden, benchmark, seeds, ...rest }) => ({
      run,
      run_id,
      color,
      hidden: hidden && !names,
      benchmark,
      root: seeds.length === 1 ? `/${basename(seeds[0]?.root ?? '')}` : undefined,
      scored: sum(seeds.map((seed) => scoredIn.get(seed.run_id) ?? 0)),
      seeds: seeds.some((seed) => seed.run !== run) ? seeds.map((seed) => seed.run) : undefined,
      system: 'within' in rest ? String(rest.within) : undefined,
    })),
    dimensions: (await listDimensions(store)).map(({ name, title, level }) => ({ name, title, level })),
  };
}

export interface Values {
  rows: { value: string; episodes: number }[];
  more: number;
}

const MOST_VALUES = 500;

/** The values that a dimension has within the filter. */
export async function valuesOf(store: Store, scope: Scope, name: string): Promise<Values> {
  const scoped = await resolveScope(store, scope);
  const dimension = await scoped.findDimension(name);
  const counts = await store.query<{ value: Value; episodes: number }>(`
    SELECT own::JSON AS "value", count(*) AS episodes FROM (SELECT unnest(${valuesSql(dimension)}) AS own FROM (${scoped.sql}) e)
    GROUP BY own`);
  const rows = counts
    .sort((a, b) => compareValues(dimension, a.value, b.value))
    .map(({ value, episodes }) => ({ value: describeValue(value), episodes }));
  return { rows: rows.slice(0, MOST_VALUES), more: Math.max(0, rows.length - MOST_VALUES) };
}
