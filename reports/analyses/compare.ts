import { z } from 'zod';
import { spelled, wholeNumber } from '../../analysis/options.js';
import { CHART } from '../figures/options.js';
import { behind, defineAnalysis, defineFigure, defineTable, ON_SPARK, TASK_DIMENSIONS_OPTION } from './declaration.js';

const MARGIN = 'give a rate from 0 to below 1, or a percentage: 0.02 and 2% are both two points';

export const compare = defineAnalysis({
  name: 'compare',
  title: 'Comparison',
  summary: 'Paired differences between runs; with more than two, a ranking and all pairs',
  options: {
    by: TASK_DIMENSIONS_OPTION,
    failIfWorse: z
      .boolean()
      .optional()
      .describe('Exit with 3 if A, the new run, is significantly worse than B, or if too few tasks are paired to tell'),
    margin: spelled(
      z
        .number(MARGIN)
        .min(0, MARGIN)
        .lt(1, MARGIN)
        .optional()
        .describe('The loss that --fail-if-worse tolerates: 0.02 or 2% for two points'),
      { parse: ([text = '']) => Number(text.trim().replace(/%$/, 'e-2') || Number.NaN) },
    ),
    minPaired: wholeNumber.optional().describe('The fewest paired tasks with which --fail-if-worse can pass'),
    episodes: behind('both, only_a, only_b, neither or unpaired; with more runs, all, none, one, some or unshared'),
    ...ON_SPARK,
  },
  positional: 'runs',
  examples: [
    ['gpt claude --by app', 'Two runs, overall and in each app'],
    ['gpt claude --episodes only_a', 'What only the first solved'],
    ['new old --fail-if-worse --margin 2% --format markdown', 'A gate, with a comment for the pull request'],
    ['', 'Every run against the others on its tasks'],
  ],
  run: async () => (await import('../../analysis/comparisons/compare.js')).compare,
  tables: async () => (await import('../tables/analyses/compare.js')).comparisonTables,
  figures: [
    defineFigure(
      'compare',
      'Paired differences between runs, by slice',
      { by: CHART.by, top: CHART.top, minN: CHART.minN, mark: CHART.mark },
      () => import('../figures/kinds/compare.js'),
    ),
  ],
  paperTables: [
    defineTable(
      'compare',
      'Paired differences between each two runs, with significance marks',
      {},
      async () => (await import('../paper/tables/comparisons.js')).compareTable,
    ),
  ],
});
