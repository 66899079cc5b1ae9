import { compareText, groupBy, sum, unique } from '../../../model/collections.js';
import { count } from '../../../model/text.js';
import { OWN_ROWS } from '../../../store/own-rows.js';
import { literal } from '../../../store/sql-text.js';
import type { Store } from '../../../store/store.js';
import type { Suspicion } from './suspicion.js';

/** A kind of action is an op's kind, the way it was done, and its keys or the language of its text. */
interface Action {
  kind: string;
  via: string | null;
  detail: string | null;
}

/** Long episodes use more kinds of action and pass less, so like is compared with like: by run, and length to a factor of 2. */
interface Stratum {
  run_id: string;
  length: number;
  n: number;
  passes: number;
}

/** The episodes of one benchmark, which lie between two ids. */
interface Population {
  benchmark: string | null;
  strata: (Stratum & { first: number; last: number })[];
}

/** The episodes that use an action, by stratum. `key` is the action's hash. */
interface Usage extends Action {
  key: string;
  strata: Stratum[];
}

const NO_ACTIONS = ['done', 'fail', 'wait', 'unknown'];
const FEWEST_TASKS = 10;
const HIGHEST_PASS_RATE = 0.15;
/** Of the passes that the same runs get in episodes of like length without the action. */
const HIGHEST_SHARE_OF_EXPECTED = 0.4;
const LEVEL = 0.01;
const EPISODES_PER_READ = 100_000;

/** An infeasible task is passed by giving up, whatever was tried. */
const JUDGED = `(
  SELECT episode_id, benchmark, run_id, task_id, outcome = 'pass' AS passed, floor(log2(greatest(step_count, 1))) AS length
  FROM episodes WHERE score IS NOT NULL AND feasible IS NOT false)`;
const ACTIONS = `(
  SELECT episode_id, step, kind, via, CASE kind WHEN 'key' THEN keys WHEN 'type' THEN language END AS detail,
    hash(kind, via, detail) AS "key"
  FROM ${OWN_ROWS.ops})`;
const POPULATIONS = `
  SELECT benchmark, list(struct_pack(run_id, length, n, passes, first, last)) AS strata FROM (
    SELECT benchmark, run_id, length, count(*) AS n, count_if(passed) AS passes, min(episode_id) AS first, max(episode_id) AS last
    FROM ${JUDGED} GROUP BY ALL)
  GROUP BY ALL ORDER BY min(first)`;

function describe({ kind, via, detail }: Action): string {
  if (kind === 'key') return `pressing ${detail}`;
  if (kind === 'tool') return `the tool ${via}`;
  if (kind !== 'type') return `${kind.replace('_', ' ')}${via ? ` (${via})` : ''}`;
  const what = detail === 'shell' ? 'shell commands' : detail ? `${detail} code` : 'text';
  return `${via === 'paste' ? 'pasting' : 'typing'} ${what}${detail === 'shell' ? ' into a terminal' : ''}`;
}

/** The chance of at most `seen` events where `expected` are. It overstates the spread of passes, so it errs on the safe side. */
function poissonTail(seen: number, expected: number): number {
  let logTerm = -expected;
  let total = Math.exp(logTerm);
  for (let k = 1; k <= seen; k++) {
    logTerm += Math.log(expected / k);
    total += Math.exp(logTerm);
  }
  return total;
}

const nameStratum = ({ run_id, length }: Stratum): string => `${run_id} ${length}`;
const sizeOf = (strata: readonly Stratum[]): number => sum(strata.map(({ n }) => n));
const passesIn = (strata: readonly Stratum[]): number => sum(strata.map(({ passes }) => passes));
const byRun = <One extends Stratum>(strata: readonly One[]): One[][] => [
  ...groupBy(strata, (one) => one.run_id).values(),
];
/** Above 0 where one run passes so often with an action that it can't be futile. */
const surplusOf = (run: readonly Stratum[]): number => passesIn(run) - (1 + sizeOf(run) * HIGHEST_PASS_RATE);

type Span = Pick<Population['strata'][number], 'first' | 'last'>;

function spanOf(strata: readonly Span[]): Span {
  return strata.reduce((a, b) => ({ first: Math.min(a.first, b.first), last: Math.max(a.last, b.last) }));
}

/** SQL for the first use of each action that meets `condition` in each of a benchmark's episodes between two ids. */
function usesSql(benchmark: string | null, { first, last }: Span, condition: string): string {
  const range = `episode_id BETWEEN ${first} AND ${last}`;
  return `FROM (
      SELECT episode_id, kind, via, detail, min(step) AS step FROM ${ACTIONS} WHERE ${range} AND ${condition} GROUP BY ALL
    ) JOIN (FROM ${JUDGED} WHERE ${range} AND benchmark IS NOT DISTINCT FROM ${literal(benchmark)}) USING (episode_id)`;
}

/** A part of the episodes at a time, which bounds the memory of the join. */
async function readUsages(store: Store, { benchmark, strata }: Population, condition: string): Promise<Usage[]> {
  const span = spanOf(strata);
  const parts: Usage[][] = [];
  for (let first = span.first; first <= span.last; first += EPISODES_PER_READ) {
    const last = Math.min(span.last, first + EPISODES_PER_READ - 1);
    const part = await store.query<Usage>(`
      SELECT kind, via, detail, hash(kind, via, detail)::VARCHAR AS "key", list(struct_pack(run_id, length, n, passes)) AS strata FROM (
        SELECT kind, via, detail, run_id, length, count(*) AS n, count_if(passed) AS passes
        ${usesSql(benchmark, { first, last }, condition)} GROUP BY ALL)
      GROUP BY kind, via, detail`);
    parts.push(part);
  }
  return [...groupBy(parts.flat(), ({ key }) => key).values()].flatMap((same) =>
    same.slice(0, 1).map((usage) => ({ ...usage, strata: same.flatMap((part) => part.strata) })),
  );
}

/** The best run alone clears the common actions, which saves grouping nearly all of the others' ops. */
async function listCandidates(store: Store, population: Population): Promise<Usage[]> {
  const best = byRun(population.strata).reduce((one, other) => (surplusOf(other) > surplusOf(one) ? other : one));
  const tried = await readUsages(store, { ...population, strata: best }, 'true');
  // Where runs were written side by side, these ids take in only a part of the others, which proves nothing.
  const cleared = tried
    .filter(
      ({ kind, strata }) =>
        NO_ACTIONS.includes(kind) || surplusOf(strata.filter(({ run_id }) => run_id === best[0]?.run_id)) > 0,
    )
    .map(({ key }) => `${key}::UBIGINT`);
  const rest = await readUsages(store, population, cleared.length > 0 ? `"key" NOT IN (${cleared})` : 'true');
  return rest.filter(({ kind }) => !NO_ACTIONS.includes(kind));
}

/** `users` may have a stratum in several parts. */
function expectedPasses(users: readonly Stratum[], strata: ReadonlyMap<string, Stratum>): number {
  return sum(
    [...groupBy(users, nameStratum)].map(([name, own]) => {
      const { n = 0, passes = 0 } = strata.get(name) ?? {};
      return n > sizeOf(own) ? (sizeOf(own) * (passes - passesIn(own))) / (n - sizeOf(own)) : passesIn(own);
    }),
  );
}

async function findFutile(store: Store, population: Population): Promise<{ action: Action; suspicion: Suspicion }[]> {
  const strata = new Map(population.strata.map((one) => [nameStratum(one), one]));
  const futile = (await listCandidates(store, population)).flatMap(({ strata: users, ...action }) => {
    const [n, passes, runs] = [sizeOf(users), passesIn(users), byRun(users)];
    if (n < FEWEST_TASKS || passes > n * HIGHEST_PASS_RATE || runs.some((run) => surplusOf(run) > 0)) return [];
    const expected = expectedPasses(
      users.toSorted((a, b) => compareText(a.run_id, b.run_id) || a.length - b.length),
      strata,
    );
    if (passes > expected * HIGHEST_SHARE_OF_EXPECTED || poissonTail(passes, expected) > LEVEL) return [];
    const evidence =
      `${passes} of ${count(n, 'episode')} with it pass, in ${count(runs.length, 'run')}, where ` +
      `episodes of like length would give ${Math.round(expected)}. Check that the harness carries it out.`;
    return { action, evidence };
  });
  if (futile.length === 0) return [];
  const uses = await store.query<{ key: string; episode_id: number; task_id: string; step: number }>(`
    SELECT hash(kind, via, detail)::VARCHAR AS "key", episode_id, task_id, step
    ${usesSql(population.benchmark, spanOf(population.strata), `"key" IN (${futile.map(({ action }) => `${action.key}::UBIGINT`)})`)}`);
  const usesOf = groupBy(uses, ({ key }) => key);
  return futile.flatMap(({ action, evidence }) => {
    const own = usesOf.get(action.key) ?? [];
    if (unique(own.map(({ task_id }) => task_id)).length < FEWEST_TASKS) return [];
    const first = `The first use of ${describe(action)}.`;
    const suspicion: Suspicion = {
      kind: 'futile_action',
      name: ['futile_action', population.benchmark, action.kind, action.via, action.detail]
        .filter(Boolean)
        .join('/')
        .toLowerCase(),
      title: `Almost never passes: ${describe(action)}`,
      evidence,
      episodes: new Map(own.map(({ episode_id, step }) => [episode_id, { step, last_step: step, evidence: first }])),
    };
    return { action, suspicion };
  });
}

const compareKnown = (a: string | null, b: string | null): number =>
  a === null || b === null ? Number(a === null) - Number(b === null) : compareText(a, b);

/** Kinds of action after which no run passes, beyond what the length of those episodes accounts for. */
export async function futileActions(store: Store): Promise<Suspicion[]> {
  const populations = await store.query<Population>(POPULATIONS);
  return (await Promise.all(populations.map((population) => findFutile(store, population))))
    .flat()
    .sort(
      ({ action: a }, { action: b }) =>
        compareText(a.kind, b.kind) || compareKnown(a.via, b.via) || compareKnown(a.detail, b.detail),
    )
    .map(({ suspicion }) => suspicion);
}
