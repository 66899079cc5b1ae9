import { groupBy } from '../../model/collections.js';
import { literal, textList } from '../../store/sql-text.js';
import { readLabelsBy } from '../causes/sources.js';
import { detectorsSql } from '../episode-summaries.js';
import { FAILURE_KINDS, FAILURE_SQL } from '../failures/endings.js';
import { SEE_CAUSES } from './cause-dimensions.js';
import type { DimensionSource } from './dimension.js';
import { lookupSql } from './dimension.js';

const FINDINGS = detectorsSql('findings');
const CHECKED = detectorsSql('checked');
const has = (detectors: string, name: string): string =>
  `coalesce(list_contains(${detectors}, ${literal(name)}), false)`;

/** By episode id, the names whose episodes include it. */
function namesByEpisode(named: readonly (readonly [string, ReadonlyMap<number, unknown>])[]): Map<number, string[]> {
  const pairs = named.flatMap(([name, episodes]) => [...episodes.keys()].map((id) => ({ id, name })));
  return new Map([...groupBy(pairs, ({ id }) => id)].map(([id, own]) => [id, own.map(({ name }) => name)]));
}

export const FAILURE_DIMENSIONS: readonly DimensionSource[] = [
  {
    name: 'finding',
    title: 'Finding',
    level: 'episode',
    multiple: true,
    caveat: 'An episode counts once in each finding that it has. "none" speaks only of the detectors that could run.',
    sql: `coalesce(${FINDINGS}, CASE WHEN ${CHECKED} IS NOT NULL THEN ['none'] END)`,
    decides: (value) => (value === 'none' || value === 'unknown' ? 'true' : has(CHECKED, value)),
  },
  {
    name: 'label',
    title: 'Label',
    level: 'episode',
    multiple: true,
    caveat: `An episode counts once in each label that it has. Unlabelled episodes are "unknown". ${SEE_CAUSES}`,
    nested: true,
    make: async ({ store, labellers }) => {
      const labels = groupBy(await readLabelsBy(store, labellers), ({ episode_id }) => episode_id ?? -1);
      const names = [...labels].map(([id, own]) => [id, own.map(({ label }) => label).sort()] as const);
      return { sql: lookupSql('e.episode_id', new Map(names)) };
    },
  },
  {
    name: 'failure',
    title: 'How it failed',
    level: 'episode',
    order: [...Object.keys(FAILURE_KINDS), 'none'],
    sql: `[${FAILURE_SQL}]`,
  },
  {
    name: 'explained',
    title: 'Has a symptom',
    level: 'episode',
    onSpark: true,
    make: async ({ store }) => {
      const { explanationOf } = await import('../failures/explanation.js');
      // Many episodes have the same findings, so each combination is judged once.
      const detectors = `to_json({findings: coalesce(${FINDINGS}, []), checked: coalesce(${CHECKED}, [])})::VARCHAR`;
      const kinds = await store.query<{ json: string }>(`SELECT DISTINCT ${detectors} AS json FROM episodes e`);
      return { sql: lookupSql(detectors, new Map(kinds.map(({ json }) => [json, [explanationOf(JSON.parse(json))]]))) };
    },
  },
  {
    name: 'error',
    title: 'Error signature',
    level: 'episode',
    multiple: true,
    make: async ({ store }) => {
      const { readErrors } = await import('../failures/errors.js');
      const signatures = namesByEpisode([...(await readErrors(store))]);
      return {
        caveat: 'An episode counts once in each error that it has. Episodes without outputs are "unknown".',
        sql: `coalesce(${lookupSql('e.episode_id', signatures)}, [to_json(CASE WHEN ${has(FINDINGS, 'execution_error')}
          THEN 'unnamed' WHEN ${has(CHECKED, 'execution_error')} THEN 'none' END)])`,
        decides: (value) => (value === 'unknown' ? 'true' : has(CHECKED, 'execution_error')),
      };
    },
  },
  {
    name: 'suspicion',
    title: 'Suspicion',
    level: 'episode',
    multiple: true,
    make: async ({ store }) => {
      const { listSuspicions } = await import('../failures/suspects/suspects.js');
      const names = namesByEpisode((await listSuspicions(store)).map(({ name, episodes }) => [name, episodes]));
      return { sql: `coalesce(${lookupSql('e.episode_id', names)}, [to_json('none')])`, nested: true };
    },
  },
  {
    name: 'suspect',
    title: 'Suspect task',
    level: 'task',
    make: async ({ store }) => {
      const { listSuspectTasks } = await import('../failures/suspects/suspects.js');
      const tasks = await listSuspectTasks(store);
      return {
        caveat: 'Suspect tasks are chosen among failures, so the others score higher whether or not anything is wrong.',
        sql: `[concat(benchmark, chr(10), task_id) IN (SELECT unnest(${textList([...tasks])}))]`,
      };
    },
  },
];
