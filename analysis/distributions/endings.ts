import { groupBy, sum } from '../../model/collections.js';
import type { Store } from '../../store/store.js';
import type { EpisodeSummary } from '../episode-summaries.js';
import type { Scope } from '../scope.js';
import { basisOf, resolveScope } from '../scoped.js';
import { startedClauses } from '../scores.js';
import type { Shares } from './shares.js';

export const ENDING_PARTS = [
  'passed',
  'done_failed',
  'done_unscored',
  'gave_up',
  'step_limit',
  'stopped',
  'crashed',
  'unfinished',
  'unknown',
] as const;
export type EndingPart = (typeof ENDING_PARTS)[number];

type Ended = Pick<EpisodeSummary, 'outcome' | 'ending'>;

export function findEndingPart({ outcome, ending }: Ended): EndingPart {
  if (outcome === 'pass') return 'passed';
  if (ending === 'done') return outcome === 'unscored' ? 'done_unscored' : 'done_failed';
  return ending ?? 'unknown';
}

export function clausesFor(part: EndingPart): string[] {
  if (part === 'passed') return ['outcome=pass'];
  if (part === 'done_failed') return ['ending=done', 'outcome=fail,partial'];
  if (part === 'done_unscored') return ['ending=done', 'outcome=unscored'];
  return [`ending=${part}`, 'outcome!=pass'];
}

/**
 * Every episode as a pass, or else by how it ended. Unscored ones count under any denominator, since most crashes have
 * no score. A run that records no ending at all has no rows.
 */
export async function endingShares(store: Store, scope: Scope = {}): Promise<Shares<EndingPart>> {
  const scoped = await resolveScope(store, scope);
  const tallies = await store.query<Ended & { system: number; episodes: number }>(
    `SELECT system, outcome, ending, count(*) AS episodes FROM (${scoped.sql}) WHERE started GROUP BY ALL`,
  );
  const bySystem = groupBy(tallies, ({ system }) => system);
  const total = (some: typeof tallies = []): number => sum(some.map(({ episodes }) => episodes));
  const rows = scoped.runs.flatMap((system, at) => {
    const own = bySystem.get(at) ?? [];
    const n = total(own);
    const parts = groupBy(own.some(({ ending }) => ending !== null) ? own : [], findEndingPart);
    return ENDING_PARTS.flatMap((part) => {
      const count = total(parts.get(part));
      if (!count) return [];
      const where = [...clausesFor(part), ...startedClauses(scoped)];
      return {
        run: system.run,
        part,
        count,
        n,
        share: count / n,
        where,
        selector: scoped.selector(system, ...where),
      };
    });
  });
  return { rows, ...basisOf(scoped) };
}
