import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Database } from '../store/database.js';
import { layoutOf } from '../store/layout.js';
import { packagePath } from '../store/package-path.js';
import { readRegistry, writeRegistry } from '../store/registry.js';
import { literal } from '../store/sql-text.js';
import { OVERVIEW_CHARTS } from '../viewer/overview.js';
import { CLI, ENV, type Measured, measure, PRINT_PEAK, quantile, readPeak } from './process.js';

const COPIES = 100;

/** What each column that names a run or an episode becomes in a copy. */
const COPIED: Record<string, string> = {
  episode_id: "episode_id + $copy * getvariable('episodes')",
  run_id: 'md5(run_id || $copy)',
  run: `'copy-$copy-' || run`,
  position: "position + $copy * getvariable('runs')",
};

/** Copies each run of the store in `from` a hundred times, in SQL: an ingest of as many logs would take 15 GB. */
export async function multiplyStore(from: string, to: string): Promise<void> {
  const complete = join(to, 'complete');
  if (existsSync(complete)) return;
  rmSync(to, { recursive: true, force: true });
  mkdirSync(to, { recursive: true });
  const [small, large] = [layoutOf(from), layoutOf(to)];
  copyFileSync(small.database, large.database);
  const registry = readRegistry(small);
  const originals = [...registry.runs];
  const database = await Database.open(large.database, {
    storage_compatibility_version: 'v1.0.0',
    memory_limit: '2GB',
  });
  try {
    await database.run(`ATTACH ${literal(small.database)} AS small (READ_ONLY);
      SET VARIABLE episodes = (SELECT max(episode_id) FROM private.episode);
      SET VARIABLE runs = (SELECT max(position) + 1 FROM private.run)`);
    const tables = await database.query<{ name: string; columns: string[] }>(`
      SELECT table_name AS name, list(column_name) AS columns FROM duckdb_columns()
      WHERE database_name = 'small' AND schema_name = 'private' AND column_name IN (${Object.keys(COPIED).map(literal)})
      GROUP BY ALL HAVING list_has_any(columns, ['episode_id', 'run_id'])`);
    for (const { name, columns } of tables) {
      const changed = columns.map((column) => `${COPIED[column]} AS "${column}"`);
      const copies = Array.from(
        { length: COPIES - 1 },
        (_, at) =>
          `SELECT * REPLACE (${changed.join().replaceAll('$copy', String(at + 1))}) FROM small.private.${name}`,
      );
      await database.run(`INSERT INTO private.${name} ${copies.join(' UNION ALL ')}`);
    }
    await database.run('CHECKPOINT');
  } finally {
    database.close();
  }
  for (let copy = 1; copy < COPIES; copy++) {
    for (const run of originals)
      registry.runs.push({ ...run, id: hash('md5', `${run.id}${copy}`), name: `copy-${copy}-${run.name}` });
  }
  writeRegistry(large, registry);
  writeFileSync(complete, '');
}

const RUN = 'scripted-3';
const EPISODE = `episode?run=${RUN}&task=task-500`;

const COMMANDS = [
  ['breakdown', '--by', 'app', '--run', RUN],
  ['failures', '--run', RUN],
  ['episodes', '--run', RUN],
  ['episodes', '--search', 'documents/12', '--run', RUN],
  ['show', RUN, 'task-500'],
];

/** The requests that each of the viewer's pages makes. */
const PAGES = {
  Overview: [
    'catalog',
    `runs?run=${RUN}`,
    ...OVERVIEW_CHARTS.map(({ kind, by }) => `figure?run=${RUN}&kind=${kind}${by ? `&by=${by}` : ''}`),
  ],
  Episodes: ['catalog', `episodes?run=${RUN}`],
  'an episode': ['catalog', EPISODE, EPISODE.replace('?', '/related?')],
};

/** `trajscope view` would ingest first. This server ends with its input. */
const SERVE = `import { openStore, serve } from '${pathToFileURL(packagePath('dist', 'index.js'))}';
  console.log((await serve(await openStore(process.argv[1]), { port: 0 })).url);
  process.stdin.on('end', () => process.exit()).resume();`;

type Figures = Pick<Measured, 'seconds' | 'peakMegabytes'>;

/** The time is that of the requests to a server which has just started. */
async function measurePage(store: string, routes: readonly string[]): Promise<Figures> {
  const args = ['--import', PRINT_PEAK, '--input-type=module', '-e', SERVE, store];
  const server = spawn(process.execPath, args, { env: ENV });
  const [errors, closed] = [server.stderr.toArray(), once(server, 'close')];
  let seconds = Number.NaN;
  try {
    for await (const url of createInterface(server.stdout)) {
      const start = performance.now();
      await Promise.all(
        routes.map(async (route) => {
          const response = await fetch(new URL(`api/${route}`, url));
          const text = await response.text();
          if (!response.ok) throw new Error(`${route} failed: ${text}`);
        }),
      );
      seconds = (performance.now() - start) / 1000;
      break;
    }
  } finally {
    server.stdin.end();
    await closed;
  }
  return { seconds, peakMegabytes: readPeak((await errors).join('')) };
}

/**
 * Rows of a table that sets questions about one run in the benchmark's store `small` against the same in a store a hundred
 * times its size. That is made in `large` and kept. The first row is the heading.
 */
export async function measureMillion(small: string, large: string, repeats = 3): Promise<string[][]> {
  await multiplyStore(small, large);
  const questions: [string, (store: string) => Figures | Promise<Figures>][] = [
    ...COMMANDS.map((args): (typeof questions)[number] => [
      `\`${args.join(' ')}\``,
      (store) => measure([CLI, ...args, '--store', store], true),
    ]),
    ...Object.entries(PAGES).map(([page, routes]): (typeof questions)[number] => [
      `viewer: the requests of ${page}`,
      (store) => measurePage(store, routes),
    ]),
  ];
  const describe = (all: readonly Figures[]): string =>
    `${quantile(
      all.map(({ seconds }) => seconds),
      0.5,
    ).toFixed(2)} s, ${Math.max(...all.map(({ peakMegabytes }) => peakMegabytes)).toFixed(0)} MB`;
  const rows = [['about one run', 'in the usual store', `in ${COPIES} times as many runs`, 'times as long']];
  for (const [what, ask] of questions) {
    const pairs: [Figures, Figures][] = [];
    for (let turn = 0; turn < repeats; turn++) pairs.push([await ask(small), await ask(large)]);
    const ratio = quantile(
      pairs.map(([a, b]) => b.seconds / a.seconds),
      0.5,
    );
    rows.push([what, describe(pairs.map(([a]) => a)), describe(pairs.map(([, b]) => b)), ratio.toFixed(1)]);
  }
  return rows;
}
