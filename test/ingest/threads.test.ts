import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { beforeAll, describe, expect, it } from 'vitest';
import { CHAT_LOGS } from '../../fixtures/chat-logs.js';
import { WEB_LOGS } from '../../fixtures/web-logs.js';
import { AGENT_FORMATS } from '../../ingest/formats/chat/index.js';
import { FORMATS } from '../../ingest/formats/index.js';
import { WEB_FORMATS } from '../../ingest/formats/web/index.js';
import { resultsOf, runFiles } from '../data-agents/scripted.js';
import { bash, bytesOf, header, sample, trajectory, trial, turn, zip } from '../interchange/logs.js';
import { cli, startCli } from '../support/cli.js';
import { jsonLines, scratch, writeFiles } from '../support/files.js';
import { osworldEpisode } from '../support/osworld.js';
import { emptyStore, storeOf } from '../support/store.js';
import { makeTar } from '../support/tar.js';

const many = (count, filesOf) => Object.assign({}, ...Array.from({ length: count }, (_, at) => filesOf(at)));

function osworld(folder, at) {
  const actions = Array.from({ length: 1 + (at % 9) }, (_, step) => ({
    action: step % 4 === 3 ? `pyautogui.write('文件 ${at}'` : `pyautogui.click(${at}, ${at % 2 ? step : 1})`,
    response: `thought ${at}.${step}`,
  }));
  const files = osworldEpisode(`${folder}/t${at}`, [...actions, 'DONE'], at % 7 === 0 ? null : at % 2);
  if (at % 50 === 1) files[`${folder}/t${at}/traj.jsonl`] += 'not JSON\n';
  return files;
}

function spider2v(at) {
  const folder = `pyautogui_screenshot_model/dbt/s${at}`;
  const info = { status: 'success', output: `out ${at}`, error: '', returncode: at % 3 };
  const line = { step_num: 1, action_timestamp: '20240101@100011', action: `pyautogui.click(${at}, 5)`, info };
  return { [`${folder}/trajectory.jsonl`]: jsonLines([line]), [`${folder}/result.txt`]: `${at % 2}\n` };
}

const TABLES = ['episode', 'step', 'action', 'op', 'finding', 'checked', 'notice', 'source'];

/** With a run's name in place of its id, which is random. */
function tablesOf(store) {
  return store.read(async (database) => {
    const runs = new Map((await database.query('FROM runs')).map(({ run_id, run }) => [run_id, run]));
    const lineOf = (row) => JSON.stringify({ ...row, run_id: runs.get(row.run_id) });
    return Promise.all(TABLES.map(async (name) => (await database.query(`FROM private.${name}`)).map(lineOf).sort()));
  });
}

/** Ingests with the built command. `parts` has what the threads handed in: each episode's task and fingerprint. */
async function ingestSpied(...args) {
  const folder = join(scratch(), 'store');
  const env = { ...process.env, NODE_OPTIONS: `--import ${new URL('thread-spy.mjs', import.meta.url)}` };
  const { code, stderr } = await startCli(['ingest', ...args, '--store', folder], { env }).ended;
  expect(code, stderr).toBe(0);
  const parts = [...stderr.matchAll(/from a thread: (.*)/g)].map(([, runs]) => JSON.parse(runs));
  return { store: await emptyStore(folder), parts };
}

const evaluation = (status, created, ids) => ({
  'header.json': header({ status }, { task_id: 'abc', created }),
  ...Object.fromEntries(ids.map((id) => [`samples/${id}_epoch_1.json`, sample(id, 'C')])),
});
const subagent = { subagent_trajectory_ref: [{ session_id: 'sub', trajectory_path: 'renamed.json' }] };

const LOGS = {
  ...CHAT_LOGS,
  ...WEB_LOGS,
  ...many(70, (at) => osworld('pyautogui/screenshot/one/chrome', at)),
  ...many(5, (at) => osworld('pyautogui/screenshot/one/os', at)),
  ...many(5, spider2v),
  ...trial('job/sort__a', 'named-sort'),
  ...trial('job/sort__b', 'named-sort', { result: null }),
  ...runFiles('data/output/agent', 'a', ['energy_1', 'energy_2']),
  'data/results/agent.json': resultsOf('a', { energy_1: 1, energy_2: 0, energy_3: 0.5 }),
  'atif/main.json': trajectory([turn([bash('ls')], [subagent])]),
  'atif/part.json': trajectory([turn([bash('pwd')], ['/'])], { session_id: 'sub' }),
  'inspect/first_abc.eval': await zip(evaluation('error', '2025-01-01T00:00:00Z', ['a', 'b'])),
  'inspect/retry_abc.eval': await zip(evaluation('cancelled', '2025-01-02T00:00:00Z', ['c'])),
};
const asBytes = (files) => Object.fromEntries(Object.entries(files).map(([name, file]) => [name, bytesOf(file)]));

const NAMES = [...WEB_FORMATS, ...AGENT_FORMATS]
  .map(({ name }) => name)
  .concat('osworld', 'spider2v', 'harbor', 'data-agent', 'atif', 'inspect');

it('tries every format but the table, whose rows the walk has read already', () => {
  expect(NAMES).toHaveLength(FORMATS.length - 1);
});

describe('two threads', () => {
  let [threaded, plain] = [];
  beforeAll(async () => {
    const root = writeFiles(LOGS);
    [threaded, plain] = [await ingestSpied(root, '--threads', '2'), await ingestSpied(root, '--threads', '0')];
  }, 120_000);

  it('store what the main thread stores alone', async () => {
    const tables = await tablesOf(threaded.store);
    expect(tables).toEqual(await tablesOf(plain.store));
    for (const rows of tables) expect(rows).not.toEqual([]);
    expect(threaded.parts.flat()).toHaveLength(tables[0].length);
    expect(plain.parts).toEqual([]);
  });

  it.each(NAMES)('read every episode of %s', async (format) => {
    const stored = await threaded.store.query(
      `SELECT task_id || ' ' || fingerprint AS key FROM private.episode JOIN runs USING (run_id) WHERE format = $format`,
      { format },
    );
    expect(stored).not.toEqual([]);
    expect(threaded.parts.flat()).toEqual(expect.arrayContaining(stored.map(({ key }) => key)));
  });
});

const GBK = Object.entries(osworld('gbk/os', 4)).map(([name, text]) => [name, iconv.encode(text, 'gbk')]);

it.each([
  ['a zip', async () => ({ 'all.zip': await zip(LOGS) }), {}],
  ['a gzipped tar', async () => ({ 'all.tgz': gzipSync(await makeTar(asBytes(LOGS))) }), {}],
  ['another encoding', () => Object.fromEntries(GBK), { encoding: 'gbk' }],
  ['a shard', () => LOGS, { shard: '2/3' }],
])('threads read all of %s, and store the same', async (_, makeFiles, options) => {
  const root = writeFiles(await makeFiles());
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  const { store, parts } = await ingestSpied(root, '--threads', '2', ...flags);
  const tables = await tablesOf(store);
  expect(tables).toEqual(await tablesOf((await storeOf(root, options)).store));
  expect(tables[0]).not.toEqual([]);
  expect(parts.flat()).toHaveLength(tables[0].length);
});

it('keeps the order where the main thread reads a table between the batches of threads', async () => {
  const root = writeFiles({ ...osworld('a/os', 1), 'b.csv': 'task_id,score\nt1,1\n', ...osworld('c/os', 2) });
  const paths = ['a', 'b.csv', 'c'].map((name) => join(root, name));
  const { store, parts } = await ingestSpied(...paths, '--threads', '2');
  expect(await tablesOf(store)).toEqual(await tablesOf((await storeOf(paths)).store));
  expect(parts.flat()).toHaveLength((await store.query(`FROM episodes WHERE run <> 'b'`)).length);
});

const longLog = (at) => jsonLines([{ step_num: 1, action: 'WAIT', response: `${at} `.repeat(2_500_000) }]);

it.skipIf(availableParallelism() < 2)(
  'starts threads for a few large logs, and none for a few small ones',
  async () => {
    const large = await ingestSpied(writeFiles(many(4, (at) => ({ [`run/os/t${at}/traj.jsonl`]: longLog(at) }))));
    expect(large.parts.flat()).toHaveLength(4);
    expect((await ingestSpied(writeFiles(many(4, (at) => osworld('run/os', at))))).parts).toEqual([]);
  },
);

it('hands in large logs one by one, however small their files are, and goes on when they are written', async () => {
  const root = writeFiles(many(6, (at) => ({ [`run/os/t${at}/traj.jsonl.gz`]: gzipSync(longLog(at)) })));
  const { store, parts } = await ingestSpied(root, '--threads', '1');
  expect(parts.map((part) => part.length)).toEqual(Array(6).fill(1));
  expect(await store.query('SELECT task_id, length(thought) AS length FROM steps ORDER BY ALL')).toEqual(
    [0, 1, 2, 3, 4, 5].map((at) => ({ task_id: `t${at}`, length: 5_000_000 })),
  );
});

it('refuses a number of threads that is none', async () => {
  const refusal = await cli(join(scratch(), 'store'), 'ingest', scratch(), '--threads', '1.5');
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining('--threads takes a whole number') });
});
