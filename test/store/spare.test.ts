import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sql } from '../../analysis/sql.js';
import { ingest } from '../../api/ingest.js';
import { Database } from '../../store/database.js';
import { copyChangedBlocks } from '../../store/database-blocks.js';
import { publishDraft } from '../../store/draft.js';
import { updateRun } from '../../store/runs.js';
import { cli } from '../support/cli.js';
import { scratch, writeFiles } from '../support/files.js';
import { osworldRun } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';

const BLOCK = 262_144;
const smallStore = async () => (await storeOf(writeFiles(osworldRun('v0', { 'os/a': 0, 'os/b': 1 })))).store;
const inode = (store) => fs.statSync(store.layout.database).ino;
const listSpares = ({ layout }) => fs.readdirSync(layout.work).filter((name) => name.startsWith('spare-'));
const NAMES = 'SELECT run, count(*)::INTEGER AS steps FROM steps GROUP BY run';

async function rename(store, from, to) {
  for (let version = from; version < to; version++) await updateRun(store, `v${version}`, { name: `v${version + 1}` });
}

async function change(path, ...statements) {
  const database = await Database.open(path, { storage_compatibility_version: 'v1.0.0' });
  for (const statement of statements) await database.run(`BEGIN; ${statement}; COMMIT; CHECKPOINT`);
  database.close();
}

function catchUp(newer, older) {
  const files = [fs.openSync(newer, 'r'), fs.openSync(older, 'r+')];
  try {
    return copyChangedBlocks(...files);
  } finally {
    for (const file of files) fs.closeSync(file);
  }
}

describe('copying the changed blocks', () => {
  const rows = (count) => `SELECT range AS id, md5(range::VARCHAR) AS text FROM range(${count})`;
  const isSame = (one, other) => fs.readFileSync(one).equals(fs.readFileSync(other));
  async function twoCopies(count) {
    const [newer, older] = [join(scratch(), 'newer'), join(scratch(), 'older')];
    await change(newer, `CREATE TABLE a AS ${rows(count)}; CREATE TABLE b AS ${rows(10)}`);
    fs.copyFileSync(newer, older);
    return [newer, older];
  }

  it('gives the same bytes after any writes', async () => {
    const [table, size] = [fc.constantFrom('a', 'b'), fc.constantFrom(1, 50, 3000, 60_000)];
    const statement = fc.oneof(
      fc.tuple(table, size).map(([name, count]) => `INSERT INTO ${name} ${rows(count)}`),
      fc.tuple(table, size).map(([name, count]) => `DELETE FROM ${name} WHERE id < ${count}`),
      fc.tuple(table, size).map(([name, count]) => `UPDATE ${name} SET id = id + 1 WHERE id < ${count}`),
      fc.tuple(table, size).map(([name, count]) => `CREATE OR REPLACE TABLE ${name} AS ${rows(count)}`),
    );
    const writes = fc.array(fc.array(statement, { maxLength: 2 }), { minLength: 6, maxLength: 6 });
    const property = fc.asyncProperty(writes, async (sequence) => {
      let [newer, older] = await twoCopies(20_000);
      for (const statements of sequence) {
        await change(newer, ...statements);
        catchUp(newer, older);
        expect(isSame(newer, older)).toBe(true);
        [newer, older] = [older, newer];
      }
    });
    await fc.assert(property, { seed: 17, numRuns: 8 });
  });

  it('finds a rewritten block whose checksum is the same', async () => {
    const [newer, older] = await twoCopies(10);
    for (let round = 0; round < 4; round++) {
      await change(newer, 'UPDATE b SET id = id + 1');
      const [bytes, stale] = [fs.readFileSync(newer), fs.readFileSync(older)];
      for (let at = 12_288; at < Math.min(bytes.length, stale.length); at += BLOCK) bytes.copy(stale, at, at, at + 8);
      fs.writeFileSync(older, stale);
      catchUp(newer, older);
      expect(isSame(newer, older)).toBe(true);
    }
  });

  it('writes little for a small change to a large file', async () => {
    const [newer, older] = await twoCopies(400_000);
    await change(newer, `INSERT INTO a ${rows(1)}`);
    expect(fs.statSync(newer).size).toBeGreaterThan(25 * BLOCK);
    expect(catchUp(newer, older)).toBeLessThan(4 * BLOCK);
  });
});

it('lets two files take turns as the database, with its permissions', async () => {
  const store = await smallStore();
  const inodes = [inode(store), fs.statSync(join(store.layout.work, listSpares(store)[0])).ino];
  // A file that is made anew could get the number of one that was just deleted.
  const births = new Set();
  fs.chmodSync(store.layout.database, 0o640);
  for (let version = 1; version <= 4; version++) {
    await ingest(store, [writeFiles(osworldRun(`v${version}`, { 'os/a': version / 10 }))]);
    await sql(store, 'FROM runs');
    expect(inode(store)).toBe(inodes[version % 2]);
    expect(fs.statSync(store.layout.database).mode & 0o777).toBe(0o640);
    births.add(`${inode(store)} ${fs.statSync(store.layout.database).birthtimeMs}`);
  }
  expect(births.size).toBe(2);
  expect(listSpares(store)).toHaveLength(1);
  expect((await sql(store, 'SELECT count(*) AS n FROM episodes')).rows).toEqual([{ n: 6 }]);
});

describe('a file that is still in use is never written to', () => {
  const bytesOf = (descriptor) => fs.readFileSync(`/dev/fd/${descriptor}`);

  it('when another program has it open', async () => {
    const store = await smallStore();
    const script = `const instance = await (await import('@duckdb/node-api')).DuckDBInstance.create(process.argv[1], { access_mode: 'READ_ONLY' });
      console.log('open');
      process.stdin.once('data', async () => console.log(JSON.stringify((await (await instance.connect()).runAndReadAll("${NAMES}")).getRowObjects())))`;
    const reader = spawn(process.execPath, ['--input-type=module', '-e', script, store.layout.database]);
    onTestFinished(() => reader.kill());
    await once(reader.stdout, 'data');
    const [before, held] = [await store.query(NAMES), inode(store)];
    for (let version = 0; version < 4; version++) {
      await rename(store, version, version + 1);
      expect(inode(store)).not.toBe(held);
    }
    reader.stdin.write('ask');
    expect(JSON.parse((await once(reader.stdout, 'data'))[0])).toEqual(before);
  });

  it.skipIf(process.platform !== 'linux')('when this program has it open by itself', async () => {
    const store = await smallStore();
    const descriptor = fs.openSync(store.layout.database, 'r');
    onTestFinished(() => fs.closeSync(descriptor));
    const before = bytesOf(descriptor);
    await rename(store, 0, 3);
    expect(bytesOf(descriptor).equals(before)).toBe(true);
  });

  it('when a question reads it, also after others of that process have ended', async () => {
    const store = await smallStore();
    const before = await store.query(NAMES);
    await store.withSnapshot(async () => {
      await sql(store, 'FROM runs');
      await sql(store, 'FROM runs');
      const other = await emptyStore(store.folder);
      await rename(other, 0, 1);
      other.close();
      for (const version of [1, 2]) {
        expect((await cli(store, 'runs', 'rename', `v${version}`, `v${version + 1}`)).code).toBe(0);
      }
      expect(await store.query(NAMES)).toEqual(before);
    });
  });

  it('when a backup has a hard link to it', async () => {
    const store = await smallStore();
    const backup = join(scratch(), 'backup');
    fs.linkSync(store.layout.database, backup);
    const before = fs.readFileSync(backup);
    await rename(store, 0, 3);
    expect(fs.readFileSync(backup).equals(before)).toBe(true);
  });
});

it('fails to publish a draft that was deleted', async () => {
  const { layout } = await smallStore();
  await expect(publishDraft(layout)).rejects.toMatchObject({ code: 'ENOENT' });
});

it('fails a question whose file was changed in spite of its lock', async () => {
  const store = await smallStore();
  await store.withSnapshot(async () => {
    fs.appendFileSync(store.layout.database, 'x');
    await expect(store.query(NAMES)).rejects.toThrow(/trajscope.duckdb was changed while it was being read/);
  });
});

it.each([
  [
    'the database is another one',
    async (store) => fs.copyFileSync((await smallStore()).layout.database, store.layout.database),
  ],
  ['it was damaged', (store) => fs.truncateSync(join(store.layout.work, listSpares(store)[0]), 20_000)],
  ['it was deleted', (store) => fs.rmSync(store.layout.work, { recursive: true })],
])('does without the spare when %s', async (_, disturb) => {
  const store = await smallStore();
  store.close();
  await disturb(store);
  const episodes = await store.query('FROM episodes ORDER BY task_id');
  for (const model of ['one', 'two']) {
    await store.write(async (write) => (await write.transaction()).run(`UPDATE private.run SET model = '${model}'`));
    expect(await store.query('SELECT model FROM runs')).toEqual([{ model }]);
    expect(await store.query('FROM episodes ORDER BY task_id')).toEqual(episodes);
  }
});
