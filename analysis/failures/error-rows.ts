import { compareText } from '../../model/collections.js';
import { clauseFor } from '../../model/filter.js';
import { selectCounts } from '../../model/selector.js';
import type { System } from '../systems.js';
import type { Entry, RunEntries } from './entries.js';
import type { Evidence } from './errors.js';
import type { Select } from './outcomes.js';
import type { ErrorRow } from './result.js';

const MOST_ROWS = 20;

/** Over all selected episodes, scored or not. */
export function commonestErrors(
  errors: ReadonlyMap<string, ReadonlyMap<number, Evidence>>,
  selected: readonly RunEntries[],
  choose: Select,
): ErrorRow[] {
  const runs = selected.map(({ system }) => system);
  const hasFailed = ({ outcome }: Entry): boolean => outcome === 'fail' || outcome === 'partial';
  const located = new Map<number, { system: System; entry: Entry }>();
  for (const { system, entries } of errors.size > 0 ? selected : []) {
    for (const entry of entries) located.set(entry.episode_id, { system, entry });
  }
  return [...errors]
    .map(([signature, episodes]) => ({ signature, own: [...episodes.keys()].flatMap((id) => located.get(id) ?? []) }))
    .filter(({ own }) => own.length > 0)
    .sort((a, b) => b.own.length - a.own.length || compareText(a.signature, b.signature))
    .slice(0, MOST_ROWS)
    .map(({ signature, own }) => {
      const clause = clauseFor('error', signature);
      return {
        signature,
        episodes: own.length,
        ...choose(runs, clause),
        runs: runs.flatMap((system) => {
          const some = own.filter((one) => one.system === system).map(({ entry }) => entry);
          const counts = { run: system.run, episodes: some.length, failed: some.filter(hasFailed).length };
          const { selector } = choose(system, clause);
          return some.length > 0
            ? { ...counts, selector, selectors: selectCounts(selector, counts, { failed: ['outcome=fail,partial'] }) }
            : [];
        }),
      };
    });
}
