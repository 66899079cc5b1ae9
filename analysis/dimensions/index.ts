import { compareNaturally, unique } from '../../model/collections.js';
import { UsageError } from '../../model/errors.js';
import type { Value } from '../../model/filter.js';
import { splitColumn } from '../../model/task.js';
import { CATALOGUED_TASKS } from '../../store/scoped-episodes.js';
import { literal } from '../../store/sql-text.js';
import type { Store } from '../../store/store.js';
import { remembering } from '../remember.js';
import type { ShownRun } from '../run-list.js';
import { loadRuns } from '../run-list.js';
import { listAskDimensions } from './ask-dimensions.js';
import { CAUSE_DIMENSION, listCauseDimensions } from './cause-dimensions.js';
import type { Dimension, DimensionContext, DimensionSource } from './dimension.js';
import { lookupSql, refuseOnSpark } from './dimension.js';
import { EPISODE_DIMENSIONS } from './episode-dimensions.js';
import { FAILURE_DIMENSIONS } from './failure-dimensions.js';
import { TASK_DIMENSIONS } from './task-dimensions.js';
import { THEME_DIMENSIONS } from './theme-dimensions.js';

const PREFIX = /^(task|setting|ask)\./;

function knownWithoutQuery(runs: readonly ShownRun[]): DimensionSource[] {
  const ofRun = (name: string, title: string, read: (run: ShownRun) => Value): DimensionSource => ({
    ...{ name, title, level: 'run', onSpark: true },
    make: async () => ({ sql: lookupSql('e.run_id', new Map(runs.map((run) => [run.run_id, [read(run)]]))) }),
  });
  const settings = unique(runs.flatMap((run) => Object.keys(run.settings))).sort(compareNaturally);
  return [
    ...TASK_DIMENSIONS,
    ...EPISODE_DIMENSIONS,
    ...FAILURE_DIMENSIONS,
    ...THEME_DIMENSIONS,
    CAUSE_DIMENSION,
    ofRun('model', 'Model', (run) => run.model),
    // A setting may be called `constructor`.
    ...settings.map((key) =>
      ofRun(`setting.${key}`, key, (run) => (Object.hasOwn(run.settings, key) ? (run.settings[key] ?? null) : null)),
    ),
  ];
}

/** The built-in dimensions, then the store's own `setting.NAME`, `task.NAME`, `ask.NAME` and `cause.NAME`. */
export async function listDimensions(store: Store): Promise<DimensionSource[]> {
  return [
    ...knownWithoutQuery(await loadRuns(store)),
    ...(await readColumnDimensions(store)),
    ...listAskDimensions(store),
    ...listCauseDimensions(store),
  ];
}

/** Finds a dimension by its name, in any letter case, and without its prefix where that is free. */
export async function resolveDimension(name: string, context: DimensionContext): Promise<Dimension> {
  const exact = knownWithoutQuery(context.runs).filter((source) => source.name === name);
  const sources = exact.length > 0 ? exact : await listDimensions(context.store);
  const wanted = name.trim().toLowerCase();
  const candidates = [
    sources.filter((source) => source.name === name),
    sources.filter((source) => source.name.toLowerCase() === wanted),
    sources.filter((source) => source.name.replace(PREFIX, '').toLowerCase() === wanted),
  ].find((found) => found.length > 0);
  const [source, other] = candidates ?? [];
  if (!source) {
    throw new UsageError(`There is no dimension "${name}". Use one of: ${sources.map((s) => s.name).join(', ')}.`);
  }
  if (other) throw new UsageError(`"${name}" could be ${source.name} or ${other.name}. Write it in full.`);
  if (!('make' in source)) return source;
  if (!source.onSpark) refuseOnSpark(source.name, context.store);
  return { ...source, ...(await source.make(context)) };
}

const readColumnDimensions = remembering(1, async (store): Promise<Dimension[]> => {
  const columns = await store.query<{ name: string; lists: string[] | null }>(`
    SELECT "key" AS name, list(DISTINCT "value" ->> '$') FILTER (starts_with("value" ->> '$', '[')) AS lists
    FROM (SELECT "columns" FROM episodes UNION SELECT "columns" FROM (${CATALOGUED_TASKS}) WHERE in_catalogue),
      json_each("columns")
    GROUP BY name`);
  return columns
    .sort((a, b) => compareNaturally(a.name, b.name))
    .map(({ name, lists }) => {
      const cell = `e."columns" ->> ${literal(`/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`)}`;
      const split = new Map(lists?.map((list) => [list, splitColumn(list)]));
      const multiple = [...split.values()].some((values) => values.length > 1);
      return {
        ...{ name: `task.${name}`, title: name, level: 'task', multiple },
        sql: lists ? `coalesce(${lookupSql(cell, split)}, [to_json(${cell})])` : `[${cell}]`,
        caveat: multiple ? `A task counts once in each value of ${name} that it has.` : undefined,
      };
    });
});
