import { rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '../store/package-path.js';
import { writeFrameEpisode } from './frames.js';
import { generate, runFolder, writeEpisode } from './generate.js';
import { measureLongLines } from './long-lines.js';
import { measureManyRuns } from './many-runs.js';
import { measureMillion } from './million.js';
import { CLI, hasPandas, measure, measurePython, quantile } from './process.js';
import { measureViewer } from './viewer.js';
import { measureWatch } from './watch.js';

const { values } = parseArgs({
  options: {
    /** The generated logs stay here for the next time. */
    folder: { type: 'string', default: join(tmpdir(), 'trajscope-bench') },
    /** The usual size, and how many processes each of its figures is the median of. */
    episodes: { type: 'string', default: '10000' },
    repeats: { type: 'string', default: '3' },
    'usual-only': { type: 'boolean' },
    /** A folder of real OSWorld logs, whose text is searched too. */
    corpus: { type: 'string' },
    million: { type: 'boolean' },
  },
});

const QUESTIONS = [
  ['breakdown', '--by', 'app'],
  ['compare', 'scripted-0', 'scripted-1'],
  ['failures'],
  ['episodes', '--search', 'documents/12'],
];

/** By row, the figure of each size. */
const table = new Map<string, string[]>();

function record(what: string, figure: string): void {
  console.error(`${what}: ${figure}`);
  table.set(what, [...(table.get(what) ?? []), figure]);
}

const describe = (seconds: number, floors: number): string => `${seconds.toFixed(2)} s, ${floors.toFixed(2)} floors`;

/** A shared machine's speed drifts, so each process is set against a yardstick that ran just before it. Medians. */
function timePairs(times: number, yardstick: () => number, run: () => number): { seconds: number; ratio: number } {
  const pairs = Array.from({ length: times }, () => ({ yardstick: yardstick(), seconds: run() }));
  const median = (read: (pair: (typeof pairs)[number]) => number): number => quantile(pairs.map(read), 0.5);
  return { seconds: median((pair) => pair.seconds), ratio: median((pair) => pair.seconds / pair.yardstick) };
}

/** Generated logs, and the ways to time trajscope on them. */
function prepare(root: string, episodes: number, repeats: number, corpus?: string) {
  const [results, store, extras] = [join(root, 'results'), join(root, 'store'), join(runFolder(root, 0), 'extra')];
  generate(root, episodes, corpus);
  rmSync(extras, { recursive: true, force: true });
  const floorArgs = [packagePath('bench', 'floor.js'), results];
  const floors: number[] = [];
  const floor = (): number => {
    const { seconds } = measure(floorArgs);
    floors.push(seconds);
    return seconds;
  };
  return {
    results,
    store,
    extras,
    /** The median of those so far. The first may have had to wait for the disk. */
    findUsualFloor: (): number => quantile(floors, 0.5),
    /** Reading it also brings the logs into the system's cache. */
    size: measure(floorArgs).output,
    time: (...args: string[]): number => measure([CLI, ...args, '--store', store]).seconds,
    inFloors(what: string, run: () => number): void {
      const { seconds, ratio } = timePairs(repeats, floor, run);
      record(what, describe(seconds, ratio));
    },
  };
}

/** Records one size's figures, and returns the heading of their column. */
async function benchmark(episodes: number, repeats: number): Promise<string> {
  const root = join(values.folder, String(episodes));
  const { results, store, extras, size, findUsualFloor, time, inFloors } = prepare(root, episodes, repeats);
  if (hasPandas()) inFloors('the pandas script', () => measurePython([packagePath('bench', 'peer.py'), results]));

  let peak = 0;
  inFloors('first ingest', () => {
    rmSync(store, { recursive: true, force: true });
    const { seconds, peakMegabytes } = measure([CLI, 'ingest', results, '--store', store], true);
    peak = Math.max(peak, peakMegabytes);
    return seconds;
  });
  record('its peak memory', `${peak.toFixed(0)} MB`);
  inFloors('ingest, nothing new', () => time('ingest', results));
  for (const args of QUESTIONS) inFloors(`\`${args.join(' ')}\``, () => time(...args));
  if (values.million && episodes === Number(values.episodes)) {
    million.push(...(await measureMillion(store, join(values.folder, 'million'), repeats)));
  }
  inFloors(
    '`runs rename`',
    () => (time('runs', 'rename', 'scripted-9', 'other') + time('runs', 'rename', 'other', 'scripted-9')) / 2,
  );
  inFloors('`export --to parquet`', () => time('export', '--to', 'parquet', '-o', join(root, 'parquet')));
  let added = 0;
  inFloors('ingest, one new episode', () => {
    writeEpisode(join(extras, `added-${++added}`), added);
    return time('ingest', results);
  });
  const usualFloor = findUsualFloor();
  record('the floor', `${usualFloor.toFixed(2)} s`);
  const pauseSeconds = Math.max(2, usualFloor / 2);
  const { median, longest } = await measureWatch({ results, store, run: 'scripted-0', app: extras, pauseSeconds });
  record('one new episode under `view --watch`, until the page shows it', describe(median, median / usualFloor));
  record('the longest of seven', describe(longest, longest / usualFloor));

  time('ingest', await writeFrameEpisode(join(root, 'frames')));
  for (const [what, milliseconds] of Object.entries(await measureViewer(store))) {
    record(`viewer: ${what}`, `${milliseconds.toFixed(0)} ms`);
  }
  if (values.corpus !== undefined) {
    const real = prepare(join(values.folder, `corpus-${episodes}`), episodes, repeats, values.corpus);
    real.time('ingest', real.results);
    real.inFloors("`episodes --search settings`, on the corpus's text", () =>
      real.time('episodes', '--search', 'settings'),
    );
  }
  return `${episodes.toLocaleString('en')} episodes, ${size}`;
}

function printTable([headings = [], ...rows]: readonly string[][]): void {
  if (rows.length === 0) return;
  const lines = [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n${lines.join('\n')}`);
}

const million: string[][] = [];
const [usual, repeats] = [Number(values.episodes), Number(values.repeats)];
const headings = [await benchmark(usual, repeats)];
if (!values['usual-only']) headings.push(await benchmark(usual * 10, 1));
const help = timePairs(
  5 * repeats,
  () => measure(['-e', '0']).seconds,
  () => measure([CLI, '--help']).seconds,
);
record('`--help`', `${(help.seconds * 1000).toFixed(0)} ms, ${help.ratio.toFixed(1)} bare Node starts`);

console.log(`Node ${process.version} on ${cpus().length} cores of ${cpus()[0]?.model.trim()}:`);
printTable([
  ['', ...headings],
  ...[...table].map(([what, figures]) => [what, ...headings.map((_, at) => figures[at] ?? '')]),
]);
printTable(million);
if (!values['usual-only']) {
  printTable([['many runs', ''], ...measureManyRuns(join(values.folder, 'many-runs'), repeats)]);
  printTable([['long lines', ''], ...measureLongLines(join(values.folder, 'long-lines'))]);
}
