import type { Run } from '../../../model/run.js';
import { count, percent } from '../../../model/text.js';
import { OWN_ROWS, readRanges } from '../../../store/own-rows.js';
import { literal } from '../../../store/sql-text.js';
import type { Store } from '../../../store/store.js';
import type { Suspicion } from './suspicion.js';

/** How far a run's clicks go, leaving out the furthest 1% on each axis. */
interface Reach {
  run_id: string;
  clicks: number;
  episodes: number;
  x: number;
  y: number;
}

interface Placed {
  run: Run;
  reach: Reach;
}

const FEWEST_CLICKS = 20;
/** To say that a run never goes somewhere takes many clicks, on many tasks. */
const FEWEST_FOR_ABSENCE = { clicks: 100, episodes: 10 };
const GRID = 1000;
const SMALLER = 0.72;
/** A quantile holds all of a run's clicks in memory. */
const RUNS_PER_READ = 50;

async function clicksSql(store: Store, runs: readonly Run[]): Promise<string> {
  const ids = runs.map(({ run_id }) => run_id);
  return `FROM (FROM ${OWN_ROWS.ops} WHERE ${await readRanges(store, ids)})
    JOIN (SELECT episode_id, run_id FROM ${OWN_ROWS.episodes} WHERE run_id IN (${ids.map(literal)})) USING (episode_id)
    WHERE kind IN ('click', 'double_click', 'right_click') AND x IS NOT NULL AND y IS NOT NULL AND mark IS NULL`;
}

async function readReaches(store: Store, runs: readonly Run[]): Promise<Placed[]> {
  const reaches: Reach[] = [];
  for (let from = 0; from < runs.length; from += RUNS_PER_READ) {
    const some = await store.query<Reach>(`
      SELECT run_id, count(*) AS clicks, count(DISTINCT episode_id) AS episodes,
        quantile_disc(x, 0.99) AS x, quantile_disc(y, 0.99) AS y
      ${await clicksSql(store, runs.slice(from, from + RUNS_PER_READ))} GROUP BY run_id HAVING clicks >= ${FEWEST_CLICKS}`);
    reaches.push(...some);
  }
  return runs.flatMap((run) => reaches.filter(({ run_id }) => run_id === run.run_id).map((reach) => ({ run, reach })));
}

function readScreen({ settings }: Run): { x: number; y: number } | null {
  const [x, y] = [Number(settings.screen_width), Number(settings.screen_height)];
  return x > 0 && y > 0 ? { x, y } : null;
}

function isBroad({ clicks, episodes }: Reach): boolean {
  return clicks >= FEWEST_FOR_ABSENCE.clicks && episodes >= FEWEST_FOR_ABSENCE.episodes;
}

function describeDoubt(reach: Reach, run: Run, peers: readonly Reach[]): string | null {
  const { x, y } = reach;
  if (x <= 1 && y <= 1) return 'they look like fractions of the screen, not pixels';
  const screen = readScreen(run);
  if (screen && (x > screen.x * 1.1 || y > screen.y * 1.1)) return `the screen is only ${screen.x}×${screen.y}`;
  if (!isBroad(reach)) return null;
  const widest = peers.filter(isBroad).toSorted((a, b) => b.x - a.x)[0];
  const full = screen ?? widest;
  // No screen is square, so clicks that fill a square of 1000 are on a grid.
  const isGrid =
    x <= GRID && y <= GRID && (full ? full.x > GRID * 1.2 && x > GRID * 0.8 : Math.min(x, y) > GRID * 0.85);
  if (isGrid) return `they look like a 0-${GRID} grid or a shrunken screenshot, not pixels`;
  if (!full || x > full.x * SMALLER || y > full.y * SMALLER) return null;
  const whose = screen ? 'the screen' : 'what another run reaches';
  return `that is ${percent(x / full.x, 0)} of the width of ${whose}, as if they were meant for a smaller image`;
}

/** The runs that `own` must be held against. There is no need where a run clicks about as far as any op goes. */
async function readPeers(store: Store, own: readonly Placed[], others: readonly Run[]): Promise<Placed[]> {
  if (others.length === 0) return [];
  const [furthest] = await store.query<{ x: number | null }>(`SELECT max(x) AS x FROM ${OWN_ROWS.ops}`);
  const bound = Math.max(GRID, (furthest?.x ?? 0) * SMALLER);
  const unsure = own.filter(({ run, reach }) => !readScreen(run) && isBroad(reach) && reach.x <= bound);
  return readReaches(
    store,
    others.filter(({ benchmark }) => unsure.some(({ run }) => run.benchmark === benchmark)),
  );
}

/** Of these runs, or by default of all. */
export async function coordinateScales(store: Store, runIds?: readonly string[]): Promise<Suspicion[]> {
  const runs = await store.query<Run>('FROM runs');
  const isAsked = ({ run_id }: Run): boolean => runIds?.includes(run_id) ?? true;
  const own = await readReaches(store, runs.filter(isAsked));
  const others = runs.filter((run) => !isAsked(run));
  const placed = [...own, ...(await readPeers(store, own, others))].sort(
    (a, b) => runs.indexOf(a.run) - runs.indexOf(b.run),
  );
  const suspicions: Suspicion[] = [];
  for (const { run, reach } of own) {
    const peers = placed.filter((other) => other.run !== run && other.run.benchmark === run.benchmark);
    const doubt = describeDoubt(
      reach,
      run,
      peers.map((peer) => peer.reach),
    );
    if (!doubt) continue;
    const corner = [reach.x, reach.y].map((value) => Number(value.toFixed(2))).join(', ');
    const evidence = `The ${count(reach.clicks, 'click')} of ${run.run} reach about (${corner}): ${doubt}.`;
    const firsts = await store.query<{ episode_id: number; step: number }>(
      `SELECT episode_id, min(step) AS step ${await clicksSql(store, [run])} GROUP BY ALL`,
    );
    suspicions.push({
      kind: 'coordinate_scale',
      name: `coordinate_scale/${run.run.toLowerCase()}`,
      title: 'Clicks on another scale',
      episodes: new Map(firsts.map(({ episode_id, step }) => [episode_id, { step, last_step: step, evidence }])),
    });
  }
  return suspicions;
}
