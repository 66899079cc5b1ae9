import { join, resolve } from 'node:path';
import { TrajscopeError } from '../../model/errors.js';
import { Recent } from '../../model/recent.js';
import { count } from '../../model/text.js';
import { Database } from '../database.js';
import type { Store } from '../store.js';
import type { Spark } from './driver.js';
import type { Relation } from './from-clause.js';
import { type Manifest, readManifest } from './output.js';
import { SparkStore } from './spark-store.js';
import { nameType, parseSql, quoteName, refuse } from './syntax.js';
import { translate } from './translate.js';

/** Private tables that a view stands for, with the columns that are the same in both. */
const IN_VIEWS = new Map([
  ['private.episode', { view: 'episodes', same: /^((run|task|episode)_id|attempt|score)$/ }],
  ['private.finding', { view: 'findings', same: /^(episode_id|detector)$/ }],
]);

/** A job's runs are never partial. */
const NO_NOTICES: Relation = {
  sql: "SELECT '' AS run_id, '' AS source, '' AS origin WHERE false",
  columns: ['run_id', 'source', 'origin'],
};

const nameView = (table: string): string => `trajscope_${table.replace('/', '_')}`;

/** Gives `work` a store whose every query Spark runs, over the Parquet in a folder. */
export async function withSparkStore<Result>(
  spark: Spark,
  given: string,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  const folder = resolve(given);
  const manifest = readManifest(folder);
  const parser = await Database.open(':memory:', { threads: '1' });
  const loaded = new Recent<void>(Object.keys(manifest.tables).length);
  const query = async <Row>(sql: string): Promise<Row[]> => {
    const used = new Set<string>();
    const translated = translate(await parseSql(parser, sql), (name) => findTable(manifest, name, used));
    for (const table of used) await loaded.get(table, () => loadTable(spark, folder, manifest, table));
    return spark.query<Row>(translated.sql);
  };
  try {
    return await work(new SparkStore(folder, { query }));
  } finally {
    parser.close();
  }
}

export function findTable({ tables }: Manifest, name: string, used: Set<string>): Relation {
  if (name === 'private.notice') return NO_NOTICES;
  const { view: table = name.replace('.', '/'), same = /./ } = IN_VIEWS.get(name) ?? {};
  const columns = (tables[table]?.columns ?? refuse(`the table ${name}`)).flatMap(({ name }) =>
    same.test(name) ? name : [],
  );
  used.add(table);
  // Spark can't group by its JSON, so the tasks' own columns stay text. A run's settings must come back as an object.
  const values = columns.map((column) =>
    column === 'settings' ? 'parse_json(settings) AS settings' : quoteName(column),
  );
  return { sql: `SELECT ${values.join(', ')} FROM ${quoteName(nameView(table))}`, columns };
}

/** Spark would sum whatever files it finds, so they are counted. */
async function loadTable(spark: Spark, folder: string, { job, tables }: Manifest, table: string): Promise<void> {
  const { files = 0, columns = [] } = tables[table] ?? {};
  const path = join(folder, table);
  const found = await spark.load({
    name: quoteName(nameView(table)),
    // Without its scheme a path is in the cluster's own file system, and Spark takes it for a pattern.
    path: `file:${path.replace(/[\\*?[\]{}]/g, '\\$&')}`,
    schema: columns
      .map(({ name, type }) => `${quoteName(name)} ${nameType(type === 'JSON' ? 'VARCHAR' : type)}`)
      .join(', '),
    pattern: `*-${job}.parquet`,
  });
  if (found !== files) {
    throw new TrajscopeError(
      `${path} has ${count(found, 'file')} where the job wrote ${files}. Copy it whole, or ingest again.`,
    );
  }
}
