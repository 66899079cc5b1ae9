import { beforeAll, expect, it } from 'vitest';
import { listDimensions } from '../../analysis/dimensions/index.js';
import { analyse, breakdown } from '../../index.js';
import { findTable } from '../../store/spark/open.js';
import { describeExported } from '../../store/spark/shards.js';
import { SparkStore } from '../../store/spark/spark-store.js';
import { parseSql } from '../../store/spark/syntax.js';
import { translate } from '../../store/spark/translate.js';
import { scratch } from '../support/files.js';
import { storeOf } from '../support/store.js';
import { listQuestions, ON_SPARK, writeLogs } from './scripted.js';

// These need no Spark. They tell whoever changes the scope's SQL that it is no longer translated; what the translation
// computes is for `npm run test:spark`.
const written = await writeLogs();
let [store, translating, toSpark] = [];
beforeAll(async () => {
  ({ store } = await storeOf(written.paths, { tasks: [written.tasks], scores: written.scores }));
  const names = ['episodes', 'runs', 'tasks', 'findings', 'ops', 'private/run', 'private/task', 'private/checked'];
  const described = Object.entries(await describeExported(store.layout, names));
  const tables = Object.fromEntries(described.map(([name, columns]) => [name, { columns }]));
  toSpark = async (sql) => translate(await parseSql(store, sql), (name) => findTable({ tables }, name, new Set())).sql;
  translating = new SparkStore(scratch(), { query: (sql) => toSpark(sql).then(() => store.query(sql)) });
});

it.each(listQuestions(written))('translates all the SQL of %s %j', async (name, options) => {
  expect((await analyse(translating, name, options)).rows.length).toBeGreaterThan(0);
});

it('translates each dimension, or refuses it by name', async () => {
  const all = new Set([...ON_SPARK, ...(await listDimensions(store)).map(({ name }) => name), 'episode.sampled']);
  const refused = [];
  for (const name of all) {
    await breakdown(translating, { where: [`${name}!=unknown`] }).catch(({ message }) => {
      expect(message).toContain(`--spark cannot use ${name},`);
      refused.push(name);
    });
  }
  expect(refused).toEqual([
    'label',
    'error',
    'suspicion',
    'suspect',
    'theme',
    'theme_group',
    'cause',
    'episode.sampled',
  ]);
});

it.each([
  ['SELECT 7 / 2', 'the function /'],
  ["SELECT regexp_matches(run, 'a') FROM runs", 'the function regexp_matches'],
  ['SELECT run FROM runs USING SAMPLE 1', 'sample'],
  ['SELECT DISTINCT ON (model) run FROM runs', 'distinct_on_targets'],
  ['SELECT run FROM runs LIMIT 1 OFFSET 1', 'offset'],
  ['SELECT run FROM runs ORDER BY run NULLS FIRST', 'null_order'],
  ['SELECT sum(score) OVER (ORDER BY attempt ROWS 1 PRECEDING) FROM episodes', 'start'],
  ['SELECT run, count(*) FROM runs GROUP BY ROLLUP (run)', 'group_sets'],
  ['FROM private.step', 'the table private.step'],
  ['SELECT $given', '$given'],
])('refuses %s', (sql, cause) => expect(toSpark(sql)).rejects.toThrow(cause));
