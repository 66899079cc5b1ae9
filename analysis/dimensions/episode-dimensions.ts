import { ENDINGS, OUTCOMES } from '../../model/episode.js';
import type { DimensionSource } from './dimension.js';

const DEFAULT_STEP_EDGES: readonly number[] = [5, 15, 30, 50];

/** Edges 5 and 15 give `0`, `1-5`, `6-15` and `16+`. */
function stepBins(edges: readonly number[]): { name: string; upTo: number }[] {
  const limits = [0, ...edges];
  const closed = limits.map((upTo, index) => {
    const from = (limits[index - 1] ?? -1) + 1;
    return { name: from === upTo ? String(upTo) : `${from}-${upTo}`, upTo };
  });
  return [...closed, { name: `${Math.max(...limits) + 1}+`, upTo: Number.POSITIVE_INFINITY }];
}

export const EPISODE_DIMENSIONS: readonly DimensionSource[] = [
  {
    name: 'code_share',
    title: 'Code versus GUI',
    level: 'episode',
    order: ['gui-only', 'mostly-gui', 'mostly-code', 'code-only'],
    caveat:
      'code_share is what the agent did, which the task largely decides. It does not show that code helps or hurts.',
    sql: `[CASE WHEN code_fraction = 0 THEN 'gui-only' WHEN code_fraction = 1 THEN 'code-only'
      WHEN code_fraction < 0.5 THEN 'mostly-gui' WHEN code_fraction < 1 THEN 'mostly-code' END]`,
  },
  {
    name: 'steps',
    title: 'Steps taken',
    level: 'episode',
    onSpark: true,
    make: async ({ stepEdges = DEFAULT_STEP_EDGES }) => {
      const bins = stepBins(stepEdges);
      return {
        order: bins.map((bin) => bin.name),
        caveat: 'Steps are an outcome, not a difficulty: an agent that is failing tends to go on for longer.',
        sql: `[CASE ${bins.map(({ name, upTo }) => `WHEN step_count <= '${upTo}'::DOUBLE THEN '${name}'`).join(' ')} END]`,
      };
    },
  },
  { name: 'ending', title: 'Ending', level: 'episode', order: ENDINGS, sql: '[ending]' },
  { name: 'outcome', title: 'Outcome', level: 'episode', order: OUTCOMES, sql: '[outcome]' },
  {
    name: 'attempt',
    title: 'Attempt',
    level: 'episode',
    sql: '[CASE WHEN started THEN attempt END]',
  },
];
