import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { LogFiles } from '../../files/log-files.js';
import { ingest } from '../../index.js';
import { writeFiles } from '../support/files.js';
import { osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';
import { makeTar } from '../support/tar.js';
import { zipOf } from '../support/zip.js';

const RUN = osworldRun('./agent', { 'os/t1': 1, 'os/表格': 0 });
const EPISODES = 'SELECT run, task_id, score, step_count, fingerprint FROM episodes ORDER BY task_id';

it('reads a run from a tar file as from its folder, named or found, gzipped or not, also in a zip', async () => {
  const tar = await makeTar(RUN);
  const root = writeFiles({
    'a.tar.gz': gzipSync(tar),
    'found/b.tgz': gzipSync(tar),
    'c.tar': tar,
    'd.zip': await zipOf({ 'inner.tgz': gzipSync(tar) }),
  });
  const meant = await (await storeOf(writeFiles(RUN))).store.query(EPISODES);
  expect(meant).toHaveLength(2);
  for (const name of ['a.tar.gz', 'found', 'c.tar', 'd.zip']) {
    const { store, summary } = await storeOf(join(root, name));
    expect([await store.query(EPISODES), summary.warnings]).toEqual([meant, []]);
  }
});

it('reads again only the episode that changed in it', async () => {
  const root = writeFiles({ 'a.tgz': gzipSync(await makeTar(RUN)) });
  const { store } = await storeOf(root);
  writeFiles({ 'a.tgz': gzipSync(await makeTar({ ...RUN, './agent/os/t1/result.txt': '0' })) }, root);
  expect((await ingest(store)).rows).toMatchObject([{ episodes: 2, added: 0, updated: 1 }]);
});

it('follows links within it, and no name or link that leads out', async () => {
  const tar = await makeTar({
    'x/a': 'text',
    'x/hard': { type: 'link', linkname: 'x/a' },
    'y/soft': { type: 'symlink', linkname: '../x/a' },
    'y/out': { type: 'symlink', linkname: '../../secret' },
    '../up': 'no',
  });
  const path = join(writeFiles({ 'a.tar': tar, secret: 'no' }), 'a.tar');
  const files = new LogFiles();
  expect(await files.mount(path)).toEqual(['../up']);
  expect(['x/hard', 'y/soft'].map((name) => files.text(join(path, name)))).toEqual(['text', 'text']);
  expect(() => files.text(join(path, 'y/out'))).toThrow('link to no file');
});

it('loses only a tar file that is cut, empty or something else', async () => {
  const whole = gzipSync(await makeTar(RUN));
  const root = writeFiles({ 'a.tgz': whole, 'cut.tgz': whole.subarray(0, -40), 'empty.tgz': '', 'page.tgz': '<html>' });
  const { summary } = await storeOf(root);
  expect(summary.rows).toMatchObject([{ episodes: 2 }]);
  const causes = [/not a readable tar/, /it is empty/, /not a readable tar/];
  expect(summary.warnings.map(({ message }) => message)).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

it('reads a named table that is gzipped, or a link in a Hugging Face cache', async () => {
  const root = writeFiles({ 'a.csv.gz': gzipSync('id,score\nq,1'), 'blobs/0f3a': 'id,score\nq,0' });
  mkdirSync(join(root, 'snapshots'));
  symlinkSync(join('..', 'blobs', '0f3a'), join(root, 'snapshots', 'b.csv'));
  const { summary } = await storeOf([join(root, 'a.csv.gz'), join(root, 'snapshots', 'b.csv')]);
  expect(summary.rows).toMatchObject([{ run: 'a' }, { run: 'b' }]);
});
