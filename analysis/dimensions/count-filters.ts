import { groupBy } from '../../model/collections.js';
import { UsageError } from '../../model/errors.js';
import type { Store } from '../../store/store.js';
import { readLabelsBy } from '../causes/sources.js';
import { detectorsSql } from '../episode-summaries.js';
import { DIFFER, listDisagreements } from '../labels/opinions.js';
import type { Dimension, DimensionContext } from './dimension.js';
import { lookupSql, refuseOnSpark } from './dimension.js';

export const PAIR_CELL = 'compare.cell';

const share = (side: string, task: string): string =>
  `avg((outcome = 'pass')::INTEGER) FILTER (counted AND ${side}) OVER (PARTITION BY ${task})`;

const cell = (a: string, b: string): string => `CASE WHEN ${a} IS NULL OR ${b} IS NULL THEN 'unpaired'
  WHEN ${a} > 0.5 THEN if(${b} > 0.5, 'both', 'only_a') ELSE if(${b} > 0.5, 'only_b', 'neither') END`;

const TASK = 'system, task_id';
const TWINS = "system, if(style = 'verbose', task_id, counterpart)";
const ATTEMPTS = `count(*) FILTER (counted) OVER (PARTITION BY ${TASK})`;

/** An op's part in the mix of ops. A command typed into a window is code, as it is everywhere else. */
export const OP_FAMILY = `CASE WHEN channel = 'code' AND kind = 'edit' THEN 'edit'
  WHEN channel = 'code' THEN coalesce(nullif(language, 'other'), 'other_code')
  WHEN channel IS DISTINCT FROM 'gui' THEN coalesce(channel, 'other') WHEN kind IN ('type', 'key') THEN kind
  WHEN kind IN ('click', 'double_click', 'right_click') THEN 'click' ELSE 'pointer' END`;

/** What selectors need beside the dimensions. The dots keep these names apart from users' own columns. */
const FILTERS = new Map<string, [level: Dimension['level'], sql: string]>([
  ['run', ['run', '[run]']],
  ['episode.key', ['episode', "[concat(run_id, '/', task_id, '/', attempt)]"]],
  ['episode.tokens', ['episode', '[coalesce(input_tokens + output_tokens, input_tokens, output_tokens)]']],
  ['episode.checked', ['episode', detectorsSql('checked')]],
  ['episode.ops', ['episode', `(SELECT list(DISTINCT ${OP_FAMILY}) FROM ops o WHERE o.episode_id = e.episode_id)`]],
  [PAIR_CELL, ['episode', `[${cell(share('system = 0', 'task_id'), share('system = 1', 'task_id'))}]`]],
  [
    'twins.cell',
    [
      'episode',
      `[CASE WHEN counterpart IS NOT NULL AND style IN ('verbose', 'abstract')
        THEN ${cell(share("style = 'verbose' AND counterpart IS NOT NULL", TWINS), share("style = 'abstract' AND counterpart IS NOT NULL", TWINS))} END]`,
    ],
  ],
  ['repeats.attempts', ['episode', `[${ATTEMPTS}]`]],
  [
    'repeats.passes',
    [
      'episode',
      `[CASE WHEN ${ATTEMPTS} = 1 THEN 'once' WHEN ${share('true', TASK)} = 1 THEN 'always'
        WHEN ${share('true', TASK)} = 0 THEN 'never' WHEN ${ATTEMPTS} > 1 THEN 'flaky' END]`,
    ],
  ],
]);

async function commandsSql(store: Store): Promise<string> {
  const { codeByEpisode } = await import('../coverage/code-ops.js');
  const code = [...(await codeByEpisode(store, 'FROM episodes'))];
  return lookupSql('e.episode_id', new Map(code.map(([id, { commands }]) => [id, [...commands.keys()]])));
}

function listsSql(pairs: readonly (readonly [id: number | null, value: string])[]): string {
  const lists = [...groupBy(pairs, ([id]) => id ?? -1)].map(
    ([id, own]) => [id, own.map(([, value]) => value)] as const,
  );
  return lookupSql('e.episode_id', new Map(lists));
}

/** Those whose values are worked out here and not in the database. */
const LOOKED_UP = new Map<string, (store: Store) => Promise<string>>([
  ['episode.command', commandsSql],
  [
    'episode.sampled',
    async (store) =>
      listsSql(
        (await readLabelsBy(store)).filter(({ sampled }) => sampled).map((one) => [one.episode_id, one.labeller]),
      ),
  ],
  [DIFFER, async (store) => listsSql((await listDisagreements(store)).map((one) => [one.episode_id, one.pair]))],
]);

export async function findCountFilter(
  name: string,
  { store, systems }: DimensionContext,
): Promise<Dimension | undefined> {
  const lookUp = LOOKED_UP.get(name);
  if (lookUp) refuseOnSpark(name, store);
  const [level, sql] = lookUp ? ['episode' as const, await lookUp(store)] : (FILTERS.get(name) ?? []);
  if (name === PAIR_CELL && systems.length !== 2) throw new UsageError(`${name} needs two runs: A, then B.`);
  return level && sql ? { name, title: name, level, sql } : undefined;
}
