import { expect, test } from 'vitest';
import { agreements } from '../../analysis/failures/suspects/agreement.js';
import { Database } from '../../store/database.js';
import { inlineTable } from '../../store/sql-text.js';

const COLUMNS = {
  ...{ episode_id: 'INTEGER', run_id: 'VARCHAR', benchmark: 'VARCHAR', task_id: 'VARCHAR', score: 'DOUBLE' },
  ...{ outcome: 'VARCHAR', ending: 'VARCHAR', step_count: 'INTEGER', feasible: 'BOOLEAN' },
  ...{ error: 'VARCHAR', evaluator_error: 'VARCHAR' },
};

/** Scripted runs on 100 tasks, in which every episode says done. */
function makeResults(runs, score) {
  return Array.from({ length: runs * 100 }, (_, episode_id) => {
    const [run, task] = [Math.floor(episode_id / 100), episode_id % 100];
    const own = score(run, task);
    const outcome = own === 1 ? 'pass' : own > 0 ? 'partial' : 'fail';
    return { episode_id, run_id: `r${run}`, task_id: `t${task}`, score: own, outcome, ending: 'done', step_count: 1 };
  });
}

/** The suspect tasks of each rule. */
async function listTasks(results) {
  const database = await Database.open(':memory:', {});
  await database.run(`CREATE TABLE episodes AS FROM ${inlineTable(results, COLUMNS)}`);
  const found = await agreements(database).finally(() => database.close());
  return Object.fromEntries(
    found.map(({ kind, episodes }) => [kind, [...new Set([...episodes.keys()].map((id) => id % 100))]]),
  );
}

test.for([
  [2, 0, []],
  [3, 10, [0]],
  [3, 50, []],
  [6, 50, []],
  [8, 50, [0]],
])('%i runs that also score 0 on about %i other tasks make these suspect: %j', async ([runs, zeros, suspect]) => {
  // Neighbouring runs fail on different tasks.
  const results = makeResults(runs, (run, task) => Number(task > 0 && (task + run * 50) % 100 >= zeros));
  expect((await listTasks(results)).done_but_zero).toEqual(suspect);
});

test('repeats of one run are not several runs', async () => {
  const results = makeResults(8, (_, task) => [0, 0.5][task] ?? 1).map((one) => ({ ...one, run_id: 'only' }));
  expect(await listTasks(results)).toEqual({ done_but_zero: [], same_partial_score: [] });
});

test('the same partial score in every run is suspect, and one run that differs clears it', async () => {
  const results = makeResults(3, (run, task) => [0.77, run === 2 ? 0.8 : 0.77, run ? 0.5 : 1, 0][task] ?? 1);
  expect((await listTasks(results)).same_partial_score).toEqual([0]);
});
