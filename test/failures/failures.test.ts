import { beforeAll, describe, expect, test } from 'vitest';
import { listEpisodes } from '../../analysis/episodes.js';
import { evidenceFor } from '../../analysis/failures/evidence.js';
import { failures } from '../../analysis/failures/failures.js';
import { wilson } from '../../analysis/stats/estimate.js';
import { cli, cliJson } from '../support/cli.js';
import { writeFiles } from '../support/files.js';
import { osworldEpisode } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

const CLICK = 'pyautogui.click(10, 20)';
const STUCK = ["pyautogui.press('esc')", CLICK, CLICK, CLICK, CLICK];
const raising = (error) => ({ action: 'pyautogui.press("f5")', info: { status: 'error', error } });
const range = (n) => Array.from({ length: n }, (_, index) => index);

/** `episodeOf(index)` gives the actions and the score of each task. */
const runOf = (name, n, episodeOf) =>
  Object.assign({}, ...range(n).map((index) => osworldEpisode(`${name}/os/t${index}`, ...episodeOf(index))));

const stored = async (...runs) => (await storeOf(writeFiles(Object.assign({}, ...runs)))).store;

test('a symptom that no passing episode has gets no adjusted odds', async () => {
  const episodeOf = (n) => [[...range(n % 5).map(() => 'WAIT'), ...(n < 5 ? STUCK : [CLICK]), 'DONE'], n < 9 ? 0 : 1];
  const { rows } = await failures(await stored(runOf('a', 16, episodeOf)));
  const loop = rows.find(({ detector }) => detector === 'loop');
  expect(loop).toMatchObject({ failed: 5, passed: 0, passed_n: 7, odds_ratio: null, adjusted_odds_ratio: null });
});

describe('two scripted runs', () => {
  let store;
  beforeAll(async () => {
    const ends = [
      [[CLICK, 'FAIL'], 0],
      [[CLICK, 'DONE'], 0],
      [[CLICK, 'DONE'], 0.6],
      [[CLICK, { Error: 'lost the machine' }], null],
      [[...STUCK, 'DONE'], 1],
    ];
    store = await stored(
      runOf('loopy', 13, (n) => (n < 8 ? [STUCK, 0] : ends[n - 8])),
      runOf('steady', 13, (n) => {
        if (n < 2) return [[CLICK, raising(`ValueError: shapes (${n}, 3) differ`), 'DONE'], n];
        return [[CLICK, 'DONE'], n === 9 ? 0 : 1];
      }),
    );
  });

  test('each failure ends in exactly one way', async () => {
    const endings = async (options) =>
      Object.fromEntries(
        (await failures(store, { runs: ['loopy'], ...options })).endings.map((row) => [row.failure, row.episodes]),
      );
    expect(await endings({})).toEqual({ false_done: 1, partial_credit: 1, wrong_give_up: 1, step_limit: 8 });
    expect(await endings({ denominator: 'attempted', passAt: 0.5 })).toEqual({
      false_done: 1,
      wrong_give_up: 1,
      step_limit: 8,
      crashed: 1,
    });
  });

  test('a symptom has its rates, onset and wasted steps', async () => {
    const { rows } = await failures(store);
    const row = rows.find(({ run, detector }) => run === 'loopy' && detector === 'loop');
    expect(row).toMatchObject({ failed: 8, failed_n: 11, passed: 1, passed_n: 1, onset: 2, wasted_steps: 36 });
    expect(row.failed_low).toBeCloseTo(wilson(8 / 11, 11).low, 9);
  });

  test('a finding that restates the ending explains nothing', async () => {
    expect((await failures(store)).totals[0].unexplained).toMatchObject({ episodes: 3, n: 11 });
  });

  test('episodes that a detector could not check leave its denominator', async () => {
    const rows = (await failures(store)).rows.filter(({ detector }) => detector === 'execution_error');
    expect(rows).toMatchObject([
      { run: 'loopy', failed_n: 0, failed_rate: null, wasted_steps: null, not_checked: 12 },
      { run: 'steady', failed: 1, failed_n: 1, not_checked: 11 },
    ]);
  });

  test('runs are compared on the tasks that both were scored on', async () => {
    const [row] = (await failures(store)).differences;
    expect(row).toMatchObject({ a: 'loopy', b: 'steady', detector: 'loop', n: 12, diff: 0.75 });
    expect(row.p).toBeCloseTo(2 / 2 ** 9, 12);
  });

  test('errors are counted by signature, and open at their step', async () => {
    const { errors } = await failures(store);
    expect(errors).toMatchObject([
      { signature: 'ValueError: shapes (N, N) differ', runs: [{ run: 'steady', episodes: 2, failed: 1 }] },
    ]);
    expect([...(await evidenceFor(store, errors[0].where)).values()].map(({ step }) => step)).toEqual([2, 2]);
  });

  test('excluding suspects drops their tasks from every run', async () => {
    const { suspects, suspect_tasks } = await failures(store);
    expect(suspects.map(({ kind, tasks }) => [kind, tasks])).toEqual([['crash', 1]]);
    const excluded = await failures(store, { excludeSuspects: true });
    expect(excluded.totals.map(({ failed, passed }) => [failed.episodes, passed.episodes])).toEqual([
      [11, 1],
      [2, 10],
    ]);
    expect(excluded.suspect_tasks).toBe(suspect_tasks);
    expect((await failures(store, { where: ['suspect=false'] })).endings.map((row) => row.episodes)).toEqual(
      excluded.endings.map((row) => row.episodes),
    );
  });

  test.for([
    {},
    { denominator: 'attempted', passAt: 0.5 },
    { taskList: ['t0', 't11', 'absent'] },
    { excludeSuspects: true },
  ])('every count opens exactly its episodes under %j', async (scope) => {
    const result = await failures(store, scope);
    const counts = [
      ...result.endings,
      ...result.errors,
      ...result.suspects,
      ...result.totals.flatMap(({ run, ...own }) => Object.values(own).map((count) => ({ run, ...count }))),
      ...result.rows.flatMap((row) =>
        ['failed', 'passed'].map((side) => ({ run: row.run, episodes: row[side], where: row[`${side}_where`] })),
      ),
    ];
    for (const { run, where, episodes } of counts) {
      expect((await listEpisodes(store, { ...scope, runs: run && [run], where })).total, where.join(' ')).toBe(
        episodes,
      );
    }
  });

  test('the command prints tables for reading, and JSON', async () => {
    const [{ stdout }, json] = await Promise.all([
      cli(store, 'failures'),
      cliJson(store, 'failures', '--exclude-suspects'),
    ]);
    expect(stdout).toMatch(/Hit the step limit +8 +72\.7%/);
    expect(stdout).toMatch(/\S +loopy( +–){4} +12 /);
    expect(json.totals[0].failed.episodes).toBe(11);
  }, 60_000);
});

describe('suspects', () => {
  const kinds = async (store, kind) => (await failures(store)).suspects.filter((row) => row.kind === kind);

  test('a kind of action is futile only when it fails for every run', async () => {
    const run = (name, works) =>
      runOf(name, 40, (n) => [
        [n < 20 ? "pyautogui.hotkey('alt', 'f2')" : CLICK, 'DONE'],
        Number((n >= 20 || works) && n % 5 > 0),
      ]);
    const broken = await stored(run('a', false), run('b', false));
    const [row, ...others] = await kinds(broken, 'futile_action');
    expect(row).toMatchObject({ title: 'Almost never passes: pressing alt+f2', episodes: 40, tasks: 20 });
    expect(others).toEqual([]);
    expect((await evidenceFor(broken, row.where)).size).toBe(40);
    expect(await kinds(await stored(run('a', false), run('b', true)), 'futile_action')).toEqual([]);
  });

  test('a futile action of other runs makes the tasks of a run that never used it suspect', async () => {
    const weak = (name) =>
      runOf(name, 40, (n) => [[n < 20 ? "pyautogui.hotkey('alt', 'f2')" : CLICK, 'DONE'], Number(n >= 20)]);
    const store = await stored(
      weak('a'),
      runOf('best', 40, () => [[CLICK, 'DONE'], 1]),
      weak('c'),
    );
    expect((await kinds(store, 'futile_action'))[0]).toMatchObject({ episodes: 40, tasks: 20 });
    expect(await failures(store, { runs: ['best'] })).toMatchObject({ suspects: [], suspect_tasks: 20 });
  });

  test('an action is not futile for turning up in long episodes, which all fail', async () => {
    const long = (n) => [n < 20 ? "pyautogui.hotkey('alt', 'f2')" : CLICK, ...range(20).map(() => 'WAIT')];
    const store = await stored(runOf('a', 60, (n) => (n < 40 ? [long(n), 0] : [[CLICK, 'DONE'], 1])));
    expect(await kinds(store, 'futile_action')).toEqual([]);
  });

  test('clicks in fractions, on a grid or for a smaller image are on another scale', async () => {
    const run = (name, width, height) =>
      runOf(name, 10, (n) => [
        range(12).map((k) => `pyautogui.click(${((k + 0.5) / 12) * width}, ${((n + 0.5) / 10) * height})`),
        0,
      ]);
    const store = await stored(
      run('pixels', 1920, 1080),
      run('fractions', 1, 1),
      run('grid', 1000, 1000),
      run('small', 1280, 720),
    );
    expect((await kinds(store, 'coordinate_scale')).map((row) => row.runs[0].run).sort()).toEqual([
      'fractions',
      'grid',
      'small',
    ]);
    expect((await failures(store)).suspect_tasks).toBe(0);
    const alone = async (name) => (await failures(store, { runs: [name] })).suspects.map((row) => row.evidence);
    expect(await alone('small')).toEqual([expect.stringContaining('67% of the width of what another run reaches')]);
    expect(await alone('pixels')).toEqual([]);
  });

  test('an action that the harness did not recognise is named', async () => {
    const store = await stored(runOf('a', 1, () => [[CLICK, '# Unrecognized action type: hover'], 0]));
    expect((await kinds(store, 'unrecognised_action'))[0].evidence).toContain('Unrecognized action type: hover');
  });
});

test('runs on other tasks of the benchmark do not keep two runs from being compared', async () => {
  const store = await stored(
    runOf('loopy', 2, () => [STUCK, 0]),
    runOf('steady', 2, () => [[CLICK, 'DONE'], 1]),
    ...range(3).map((n) => osworldEpisode(`other${n}/os/elsewhere`, [CLICK, 'DONE'], 1)),
  );
  expect((await failures(store)).differences).toMatchObject([{ a: 'loopy', b: 'steady', detector: 'loop', diff: 1 }]);
});

test('the note on too many runs to compare names no flag, since the viewer shows it too', async () => {
  const store = await stored(...range(5).map((n) => runOf(`run${n}`, 1, () => [STUCK, 0])));
  expect((await failures(store)).notes).toEqual([
    'Symptoms are compared between at most 4 runs on the same tasks. Select fewer runs to see that.',
  ]);
});
