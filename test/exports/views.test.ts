import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, it } from 'vitest';
import { addLabel } from '../../analysis/labels/labels.js';
import { sql } from '../../analysis/sql.js';
import { exportStore } from '../../api/reports.js';
import { arrowOf } from '../../reports/exports/arrow.js';
import { shrinkCache } from '../../reports/exports/lanes.js';
import { writeViews } from '../../reports/exports/views.js';
import { Database } from '../../store/database.js';
import { updateRun } from '../../store/runs.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldEpisode, osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

const VIEWS = ['runs', 'tasks', 'episodes', 'steps', 'actions', 'ops', 'findings', 'labels'];
const AWKWARD = "org/模型 a=b & 50%'s";
let store;

beforeAll(async () => {
  const root = writeFiles({
    ...osworldRun('one', { 'chrome/t1': 1, 'gimp/t2': 0.5 }),
    ...osworldRun('two', { 'chrome/t1': 0 }),
    ...osworldEpisode('two/gimp/t2', ["pyautogui.write('=A1+1')", 'pyautogui.click(-5, 3)', 'DONE']),
  });
  ({ store } = await storeOf(root));
  await addLabel(store, { run: 'two', task: 't1', label: 'planning', labeller: 'a' });
  await updateRun(store, 'two', { name: AWKWARD });
});

const exported = (to, scope) => exportStore(store, { to, out: scratch(), ...scope });
const sorted = (rows) => rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort();
const viewRows = async (view) => sorted((await sql(store, `FROM ${view}`)).rows);
const csvRows = (folder, view) => parse(readFileSync(join(folder, `${view}.csv`)), { columns: true });
const arrowRows = (bytes) =>
  JSON.parse(
    JSON.stringify(tableFromIPC(bytes).toArray(), (_, value) => (typeof value === 'bigint' ? Number(value) : value)),
  );

describe('an export', () => {
  it('as Parquet has every view, in Hive partitions that give the run back', async () => {
    const { folder, files } = await exported('parquet');
    expect(files).toContain('ops/run=org%2F模型%20a%3Db%20%26%2050%25%27s/part-00000.parquet');
    const database = await Database.open(':memory:', {});
    for (const view of VIEWS) {
      const rows = await database.query('FROM read_parquet($files)', { files: join(folder, view, '**', '*.parquet') });
      expect(sorted(rows), view).toEqual(await viewRows(view));
    }
    database.close();
  });

  it('as Parquet goes into a folder whose name looks like a pattern or a partition', async () => {
    const { files } = await exportStore(store, { to: 'parquet', out: join(scratch(), "it's [a=1]") });
    expect(files).toContain('episodes/run=one/part-00000.parquet');
  });

  it('as Arrow has every view', async () => {
    const { folder } = await exported('arrow');
    for (const view of VIEWS) {
      expect(sorted(arrowRows(readFileSync(join(folder, `${view}.arrow`)))), view).toEqual(await viewRows(view));
    }
  });

  it('as CSV disarms formulas but not numbers, and leaves unknown values empty', async () => {
    const { folder } = await exported('csv');
    const ops = csvRows(folder, 'ops').filter((op) => op.run === AWKWARD && op.task_id === 't2');
    expect(ops).toMatchObject([{ text: "'=A1+1", x: '' }, { x: '-5.0' }, { kind: 'done' }]);
  });

  it('holds only the selection, with outcomes by its pass mark', async () => {
    const { folder, counts } = await exported('csv', { runs: ['one'], where: ['app=gimp'], passAt: 0.5 });
    expect(counts).toMatchObject({ runs: 1, tasks: 1, episodes: 1, steps: 2, ops: 2, labels: 0 });
    expect(csvRows(folder, 'episodes')).toMatchObject([{ run: 'one', task_id: 't2', outcome: 'pass' }]);
  });

  it('has each row once when it takes several parts', async () => {
    const { store: large } = await storeOf(writeFiles(osworldRun('one', { 'os/t1': 1, 'os/t2': 0, 'os/t3': 1 })));
    await large.write(async ({ transaction }) =>
      (await transaction()).run("UPDATE private.action SET output = repeat('x', 40000000) WHERE step = 1"),
    );
    const out = scratch();
    const { files } = await exportStore(large, { to: 'parquet', out });
    expect(files.filter((file) => file.startsWith('ops/run=one/'))).toHaveLength(3);
    await exportStore(large, { to: 'csv', out });
    await exportStore(large, { to: 'arrow', out });
    for (const rows of [csvRows(out, 'steps'), arrowRows(readFileSync(join(out, 'steps.arrow')))]) {
      expect(rows.map((step) => step.task_id + step.step)).toEqual(['t11', 't12', 't21', 't22', 't31', 't32']);
    }
  });

  it('as Arrow keeps each type, its nulls, and text of any length over several chunks', async () => {
    const query = `SELECT nullif(i % 3, 0) = 1 AS flag, nullif(i % 5, 0)::INTEGER AS small, nullif(i % 7, 1) << 40 AS big,
      nullif(i % 4, 2) / 8 AS real, repeat('é', nullif(i % 11, 3)) AS text, CASE WHEN i % 2 = 0 THEN ['a', NULL] END AS list
      FROM range(2100) t(i)`;
    const { columns, rows } = await sql(store, query);
    const folder = scratch();
    const database = await Database.open(':memory:', {});
    await writeViews(
      [database],
      [{ name: 'mixed', columns, size: 2100, parts: [{ run: null, query }] }],
      folder,
      'arrow',
    );
    database.close();
    expect(arrowRows(readFileSync(join(folder, 'mixed.arrow')))).toEqual(rows);
  });

  it('as Arrow fails when its query fails after the first rows', async () => {
    const query = "SELECT CASE WHEN i < 900000 THEN i ELSE error('late') END AS i FROM range(1000000) t(i)";
    const columns = [{ name: 'i', type: 'BIGINT' }];
    const view = { name: 'cut', columns, size: 1_000_000, parts: [{ run: null, query }] };
    const database = await Database.open(':memory:', { threads: '1' });
    await expect(writeViews([database], [view], scratch(), 'arrow')).rejects.toThrow(
      /wrote \d+ of the 1000000 rows of cut/,
    );
    database.close();
  });

  it('that fails in one lane waits for the others, and begins no further part', async () => {
    const view = (name, query) => ({
      name,
      columns: [{ name: 'i', type: 'BIGINT' }],
      size: 1,
      parts: [{ run: null, query }],
    });
    const views = [
      view('slow', 'SELECT max(hash(i) % 7)::BIGINT AS i FROM range(20000000) t(i)'),
      view('broken', "SELECT error('broken') AS i"),
      view('late', 'SELECT 1 AS i'),
    ];
    const lanes = [
      await Database.open(':memory:', { threads: '1' }),
      await Database.open(':memory:', { threads: '1' }),
    ];
    const folder = scratch();
    await expect(writeViews(lanes, views, folder, 'arrow')).rejects.toThrow(/broken/);
    expect(arrowRows(readFileSync(join(folder, 'slow.arrow')))).toEqual([{ i: 6 }]);
    expect(existsSync(join(folder, 'late.arrow'))).toBe(false);
    for (const lane of lanes) lane.close();
  });

  it('goes on when DuckDB cannot give memory back', async () => {
    const database = await Database.open(':memory:', { temp_directory: '' });
    await database.run('CREATE TEMP TABLE held AS FROM range(16000000)');
    await expect(database.run("SET memory_limit = '100MB'")).rejects.toThrow(/memory/i);
    await shrinkCache(database);
    expect(await database.query('SELECT count(*) AS size FROM held')).toEqual([{ size: 16_000_000 }]);
    database.close();
  });

  it('of nothing still has every column', async () => {
    const scope = { where: ['app=none'] };
    const table = tableFromIPC(readFileSync(join((await exported('arrow', scope)).folder, 'ops.arrow')));
    expect([table.numRows, table.numCols]).toEqual([0, (await sql(store, 'FROM ops')).columns.length]);
    expect((await exported('parquet', scope)).files).toContain('ops/part-00000.parquet');
  });
});

it("a query's result keeps its types as Arrow", async () => {
  const query =
    "SELECT 1 AS i, 9007199254740993 AS big, 1.5 AS d, ['a', NULL] AS list, NULL::BOOLEAN AS b, {'x': 1} AS s";
  const table = tableFromIPC(arrowOf(await sql(store, query)));
  expect(table.schema.fields.map((field) => String(field.type))).toEqual([
    'Int32',
    'Int64',
    'Float64',
    'List<Utf8>',
    'Bool',
    'Utf8',
  ]);
  const row = table.get(0);
  expect([row.i, row.big, row.d, [...row.list], row.b, row.s]).toEqual([
    1,
    9007199254740993n,
    1.5,
    ['a', null],
    null,
    '{"x":1}',
  ]);
});
