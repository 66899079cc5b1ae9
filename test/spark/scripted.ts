import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../store/package-path.js';
import { isInShard } from '../../store/shard.js';
import { jsonLines, writeFiles } from '../support/files.js';
import { osworldEpisode, osworldRun } from '../support/osworld.js';
import { storeOf } from '../support/store.js';

export const SHARDS = 3;
/** Text that Spark would read as an escape, a variable, a pattern or a number. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: Spark has variables of this form.
export const ODD = "it's 50% a\\b/${env:HOME} `模型`";
const SIZES = ['3d', '1_000', ' 5 ', '0x10', '2.5', '1e1', 'nan', '', '["a","b"]'];

/** Task ids that fall into one shard. */
function idsIn(part, many) {
  const ids = Array.from({ length: 200 }, (_, at) => `t${at}`);
  return ids.filter((id) => isInShard(`${part}/${SHARDS}`, id)).slice(0, many);
}

/** Scripted logs of which each shard, left to itself, would get something wrong. Gives the paths and the options. */
export async function writeLogs() {
  const demoTasks = await listDemoTasks();
  const [first, second, third] = [1, 2, 3].map((part) => idsIn(part, 3));
  const ids = [...first, ...second, ...third];
  const rows = ['001', ODD, 'seed-1', 'seed-2'].flatMap((run, system) =>
    [...ids, ODD].slice(system % 2).flatMap((task_id, at) =>
      [1, 2].slice(0, 1 + (at % 2)).map((attempt) => ({
        ...{ run, task_id, attempt, app: at % 3 === 0 ? ODD : ['Calc', 'calc'][at % 2] },
        score: [1, 0, 0.3, 1, 0.6, 0, null][(at + system * 2 + attempt) % 7],
      })),
    ),
  );
  // Most of its tasks are the demo's, and so is its benchmark, but not in the third shard.
  const mostlyKnown = [...demoTasks.filter((id) => !isInShard(`3/${SHARDS}`, id)).slice(0, 5), ...third];
  const root = writeFiles({
    'table.jsonl': jsonLines(rows),
    'mostly-known.jsonl': jsonLines(mostlyKnown.map((task_id, at) => ({ task_id, score: at % 2 }))),
    ...osworldRun('logs/lonely', { [`os/${second[0]}`]: 1 }),
    ...osworldRun('logs/ungraded', Object.fromEntries(ids.map((id) => [`chrome/${id}`, null]))),
    ...osworldEpisode(`logs/ungraded/chrome/${first[0]}`, ['pyautogui.click(1, 2)', 'FAIL']),
    [`logs/ungraded/chrome/${first[1]}/traj.jsonl`]: `{"step_num": 1, "action": "DONE"}\n{"step_num": 2, "act\n{}\n`,
    'scores.csv': `run,task_id,score\n${ids
      .slice(1)
      .map((id, at) => `ungraded,${id},${at % 2}\n`)
      .join('')}nobody,${first[0]},1\nnobody,${second[0]},1\n`,
    // Only the first shard has a task by which this table applies to the benchmark of `lonely` and `ungraded`.
    'columns.jsonl': jsonLines([
      ...ids.map((task_id, at) => ({ task_id, size: SIZES[at], origin: at % 2 ? ODD : 'Web' })),
      { task_id: 'never', origin: 'web' },
    ]),
  });
  cpSync(packagePath('fixtures', 'demo'), join(root, 'logs', 'demo'), {
    recursive: true,
    filter: (path) => !path.endsWith('.png'),
  });
  return {
    paths: ['logs', 'table.jsonl', 'mostly-known.jsonl'].map((name) => join(root, name)),
    tasks: join(root, 'columns.jsonl'),
    scores: join(root, 'scores.csv'),
    ids,
  };
}

/** Questions that between them take every path of the scope's SQL. */
export function listQuestions({ ids }) {
  const seeds = { groups: { seeds: ['seed-'] } };
  return [
    ['breakdown', { ...seeds, by: ['app', 'task.origin'], passAt: 0.5, denominator: 'attempted' }],
    ['breakdown', { by: ['finding', 'steps'], stepEdges: [1, 4], denominator: 'tasks', where: ['explained!=false'] }],
    [
      'breakdown',
      { runs: [ODD, '001'], taskList: [ODD, 'never', 'nowhere', ...ids.slice(0, 7)], where: ['origin=WEB,unknown'] },
    ],
    ['breakdown', { where: ['task.size>2', 'score<=0.6', 'repeats.passes!=never'] }],
    ['compare', { ...seeds, runs: ['seeds', ODD], by: ['app'], failIfWorse: true, margin: 0.02 }],
    ['compare', { runs: ['pointer', 'careful'], where: ['compare.cell!=both'], denominator: 'tasks' }],
  ];
}

/** Every built-in dimension and filter that can run on Spark, but for `episode.key`, which has ids, and `compare.cell`. */
export const ON_SPARK = [
  ...[
    'app',
    'category',
    'interface',
    'account',
    'difficulty',
    'style',
    'feasible',
    'multi_app',
    'skill',
    'skill_group',
  ],
  ...['evaluator', 'benchmark', 'task_id', 'code_share', 'steps', 'ending', 'outcome', 'attempt', 'finding', 'failure'],
  ...['explained', 'model', 'run', 'episode.tokens', 'episode.checked', 'episode.ops', 'twins.cell'],
  ...['repeats.attempts', 'repeats.passes'],
];

async function listDemoTasks() {
  const { store } = await storeOf(packagePath('fixtures', 'demo'));
  return (await store.query('SELECT task_id FROM tasks ORDER BY task_id')).map(({ task_id }) => task_id);
}
