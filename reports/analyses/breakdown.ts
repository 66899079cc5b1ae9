import { z } from 'zod';
import { optionalList } from '../../analysis/options.js';
import { CHART } from '../figures/options.js';
import { behind, CITING, defineAnalysis, defineFigure, defineTable, ON_SPARK, SEED_SD } from './declaration.js';

const by = optionalList(z.string(), 'Dimensions, each a group of columns');

export const breakdown = defineAnalysis({
  name: 'breakdown',
  title: 'Scores',
  summary: 'Scores with 95% intervals, by one or two dimensions',
  options: {
    by: optionalList(
      z.string(),
      'app, category, interface, code_share, account, steps, difficulty, style, feasible, skill, skill_group, ' +
        'evaluator, ending, outcome, finding, failure, error, suspect, label, model, benchmark, setting.NAME or task.NAME',
    ),
    ...CITING,
    episodes: behind('pass, partial, fail, unscored, never_started or a slice such as app=chrome'),
    ...ON_SPARK,
  },
  layout: SEED_SD,
  examples: [
    ['--by app', 'Each app, with the runs side by side'],
    ['--by interface,account --where difficulty=easy', 'Two dimensions, on easy tasks'],
  ],
  run: async () => (await import('../../analysis/breakdown.js')).breakdown,
  tables: async () => (await import('../tables/breakdown.js')).breakdownTable,
  figures: [
    defineFigure(
      'breakdown',
      'Scores with intervals, by up to two dimensions',
      { by: CHART.by, top: CHART.top, minN: CHART.minN, mark: CHART.mark, ...CITING },
      () => import('../figures/kinds/breakdown.js'),
    ),
    defineFigure(
      'heatmap',
      'Scores as shaded cells, for many runs or two dimensions',
      { by: CHART.by, top: CHART.top, minN: CHART.minN },
      () => import('../figures/kinds/heatmap.js'),
    ),
  ],
  paperTables: [
    defineTable(
      'scores',
      'Runs as rows, and the values of each --by dimension as columns',
      { by, ...SEED_SD, ...CITING },
      async () => (await import('../paper/tables/scores.js')).scoresTable,
    ),
    defineTable(
      'tasks',
      "Statistics of the benchmark's tasks",
      { by },
      async () => (await import('../paper/tables/tasks.js')).tasksTable,
    ),
  ],
});
