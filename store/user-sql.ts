import { type DuckDBValueConverter, type Json, JsonDuckDBValueConverter, StatementType } from '@duckdb/node-api';
import { messageOf, TrajscopeError } from '../model/errors.js';
import type { Database } from './database.js';
import { addDiagnosis, type Diagnosis } from './diagnosis-view.js';
import { withReadOnly } from './held-file.js';
import { createLabelsView } from './labels-view.js';
import type { Store } from './store.js';
import { createVerdictsView } from './verdicts-view.js';

export interface SqlOptions {
  /** Rows past this many are left off, and `truncated` says so. By default 100,000. */
  maxRows?: number;
  /** By default 60. */
  timeoutSeconds?: number;
}

export interface SqlResult {
  columns: { name: string; type: string }[];
  rows: Record<string, Json>[];
  truncated: boolean;
}

const MAX_RESULT_CHARACTERS = 400_000_000;

/** Read-only mode alone still lets COPY overwrite the database's own file. */
const SEAL = `SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem';
  SET lock_configuration = true`;

/** Runs one read-only SELECT over the public views, with no file access and with time, memory and row limits. */
export async function runUserSql(
  store: Store,
  query: string,
  options: SqlOptions = {},
  diagnosis?: Diagnosis | null,
): Promise<SqlResult> {
  await store.query('SELECT 1');
  return store.withFile((path) => runOn(path, store, query, options, diagnosis));
}

function runOn(
  path: string,
  store: Store,
  query: string,
  options: SqlOptions,
  diagnosis?: Diagnosis | null,
): Promise<SqlResult> {
  return withReadOnly(path, { temp_directory: '', memory_limit: '1GB' }, async (database) => {
    const { maxRows = 100_000, timeoutSeconds = 60 } = options;
    const deadline = Date.now() + timeoutSeconds * 1000;
    // Repeated, since an interrupt between two fetches is forgotten.
    const watchdog = setInterval(() => Date.now() >= deadline && database.connection.interrupt(), 50);
    try {
      await createLabelsView(database, store.layout);
      await createVerdictsView(database, store.layout);
      if (diagnosis !== undefined) await addDiagnosis(database, diagnosis);
      await database.run(SEAL);
      const result = await select(database, query, maxRows);
      if (Date.now() >= deadline) throw new Error('interrupted');
      return result;
    } catch (error) {
      if (Date.now() >= deadline) throw new TrajscopeError(`The query was stopped after ${timeoutSeconds} s.`);
      if (error instanceof TrajscopeError) throw error;
      const lines = messageOf(error).replace('Failed to extract statements: ', '').split('\n');
      throw new TrajscopeError(lines.slice(0, 2).join('\n').trim());
    } finally {
      clearInterval(watchdog);
    }
  });
}

/**
 * DuckDB expands a PIVOT into several statements, the first of which find its columns. `query()` parses without
 * expanding, and has this complaint only for a text that is one such statement.
 */
async function isOnePivot(database: Database, query: string): Promise<boolean> {
  const complaint = await database.run('DESCRIBE FROM query($query)', { query }).then(() => '', messageOf);
  return complaint.startsWith('Parser Error: PIVOT statements without explicit IN');
}

/** Runs the query into the table `result`, and refuses all but one SELECT. */
async function fillResult(database: Database, query: string, limit: number): Promise<void> {
  const onlySelect = new TrajscopeError('Give exactly one statement, a SELECT. The store is read-only to SQL.');
  if (/^[\s;]*$/.test(query)) throw onlySelect;
  const statements = await database.connection.extractStatements(query);
  if (statements.count > 1 && (await isOnePivot(database, query))) {
    // Only a SELECT parses in this place, so a COPY or an INSERT around the PIVOT does not.
    const create = `CREATE TEMP TABLE result AS ${query}`;
    await database.connection.extractStatements(create).catch(() => Promise.reject(onlySelect));
    return database.run(create);
  }
  if (statements.count !== 1) throw onlySelect;
  const statement = await statements.prepare(0);
  const type = statement.statementType;
  statement.destroySync();
  if (type !== StatementType.SELECT) throw onlySelect;
  return database.run(`CREATE TEMP TABLE result AS FROM query($query) LIMIT ${limit}`, { query });
}

async function select(database: Database, query: string, maxRows: number): Promise<SqlResult> {
  // A streamed query that fails midway just ends, as if it had no more rows. A table is whole, or there is an error.
  await fillResult(database, query, Math.min(Math.floor(maxRows), Number.MAX_SAFE_INTEGER - 1) + 1);
  const result = await database.connection.stream('FROM temp.result');
  const types = result.columnTypes().map(String);
  const columns = result.columnNames().map((name, index) => ({ name, type: types[index] ?? '' }));
  const rows: SqlResult['rows'] = [];
  let characters = 0;
  for await (const chunk of result) {
    for (const values of chunk.convertRows(toJson)) {
      if (rows.length >= maxRows || characters > MAX_RESULT_CHARACTERS) return { columns, rows, truncated: true };
      for (const value of values) characters += typeof value === 'string' ? value.length : 8;
      rows.push(Object.fromEntries(columns.map(({ name }, index) => [name, values[index] ?? null])));
    }
  }
  return { columns, rows, truncated: false };
}

/** As DuckDB's own converter, but counts and decimals stay numbers wherever a double holds them. */
const toJson: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) return Number(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return null;
  if (typeof value === 'object' && value !== null && 'toDouble' in value) return value.toDouble();
  return JsonDuckDBValueConverter(value, type, converter);
};
