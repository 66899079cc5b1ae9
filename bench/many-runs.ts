import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../analysis/stats/random.js';
import { CLI, measure, quantile } from './process.js';

const RUNS = 200;
const TASKS = 361;
const APPS = 10;

/**
 * Scripted scores, of runs that differ in skill on tasks that differ in difficulty. As in OSWorld, a few tasks give partial
 * credit, so that a paired test is no plain sign test. `asOne` makes each run's tasks more tasks of a single run.
 */
export function scoresTable(asOne: boolean): string {
  const random = seededRandom(1);
  const difficulties = Array.from({ length: TASKS }, () => 6 * random() - 3);
  const lines = ['run,task_id,app,score,steps'];
  for (let run = 0; run < RUNS; run++) {
    const skill = 3 * random() - 2;
    for (const [task, difficulty] of difficulties.entries()) {
      const passes = random() < 1 / (1 + Math.exp(difficulty - skill));
      const score = passes && task % 30 === 0 ? random().toFixed(6) : Number(passes);
      const names = asOne ? ['scripted', `task-${run}-${task}`] : [`scripted-${run}`, `task-${task}`];
      lines.push([...names, `app-${task % APPS}`, score, 1 + Math.floor(random() * 50)].join());
    }
  }
  return `${lines.join('\n')}\n`;
}

/** What was timed, and the median of its processes. The table, the store and the report stay in `folder`. */
export function measureManyRuns(folder: string, repeats: number): [what: string, figure: string][] {
  const [table, store] = [join(folder, 'scores.csv'), join(folder, 'store')];
  const time = (...args: string[]): number => measure([CLI, ...args, '--store', store]).seconds;
  const median = (run: () => number): string => `${quantile(Array.from({ length: repeats }, run), 0.5).toFixed(2)} s`;
  const timeIngest = (asOne: boolean): string => {
    writeFileSync(table, scoresTable(asOne));
    return median(() => {
      rmSync(store, { recursive: true, force: true });
      return time('ingest', table);
    });
  };
  mkdirSync(folder, { recursive: true });
  return [
    [`ingest of a table of ${(RUNS * TASKS).toLocaleString('en')} scores, as one run`, timeIngest(true)],
    [`the same as ${RUNS} runs of ${TASKS} tasks`, timeIngest(false)],
    [`\`compare\` of those ${RUNS} runs`, median(() => time('compare'))],
    [`\`report\` on those ${RUNS} runs`, median(() => time('report', '-o', join(folder, 'report')))],
  ];
}
