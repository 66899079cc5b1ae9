import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Scope } from '../../analysis/scope.js';
import { groupBy, sum } from '../../model/collections.js';
import { TrajscopeError } from '../../model/errors.js';
import type { Database } from '../../store/database.js';
import { trackProgress } from '../../store/progress.js';
import type { Store } from '../../store/store.js';
import { FORMULA } from '../tables/csv.js';
import { type Lanes, shareOut, shrinkCache } from './lanes.js';
import { type Part, quoted, type SelectedView, type Share, withSelectedViews } from './selected-views.js';

/** Returns the number of rows written. */
type Writer = (database: Database, view: Share, folder: string) => Promise<number>;

const LONGEST_FILE_NAME = 255;
const PARQUET = 'FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1';

const WRITERS = {
  parquet: writeParquet,
  csv: writeCsv,
  arrow: async (...args) => (await import('./arrow-file.js')).writeArrow(...args),
} satisfies Record<string, Writer>;

type ViewFormat = keyof typeof WRITERS;

/** Writes every public view into an empty folder, and says how many rows each has. */
export async function exportViews(
  store: Store,
  folder: string,
  format: ViewFormat,
  scope: Scope,
): Promise<{ counts: Record<string, number>; notes: string[] }> {
  const spill = join(folder, 'spill');
  mkdirSync(spill);
  const written = await withSelectedViews(store, scope, spill, async (lanes, views, { notes }) => {
    const advance = trackProgress(store, 'Exporting', sum(views.map(({ parts }) => parts.length)));
    await writeViews(lanes, views, folder, format, advance);
    return { counts: Object.fromEntries(views.map(({ name, size }) => [name, size])), notes: [...notes] };
  });
  rmSync(spill, { recursive: true, force: true });
  return written;
}

/** The rows are counted, since a streamed query that fails midway just ends, as if it had no more. */
export async function writeViews(
  lanes: Lanes,
  views: readonly SelectedView[],
  folder: string,
  format: ViewFormat,
  onPart?: () => void,
): Promise<void> {
  const jobs = views.flatMap((view) => {
    // Parquet has a folder for each run, and the other formats one file for all.
    const isSplit = format === 'parquet' && view.size > 0;
    const shares = isSplit ? [...groupBy(view.parts, ({ run }) => run).values()] : [view.parts];
    return shares.map((parts) => ({ view, parts, rows: 0 }));
  });
  // The longest go first, so that the lanes end together.
  jobs.sort((a, b) => b.parts.length - a.parts.length || b.view.size - a.view.size);
  await shareOut(lanes, jobs, async (database, job) => {
    async function* parts(): AsyncGenerator<Part> {
      for (const part of job.parts) {
        await shrinkCache(database);
        yield part;
        onPart?.();
      }
    }
    job.rows = await WRITERS[format](database, { ...job.view, parts: parts() }, folder);
  });
  for (const view of views) {
    const written = sum(jobs.filter((job) => job.view === view).map(({ rows }) => rows));
    if (written !== view.size) {
      throw new TrajscopeError(
        `The export wrote ${written} of the ${view.size} rows of ${view.name}, and was not kept. ` +
          'Check that memory and disk space are free, or select less with --run or --where.',
      );
    }
  }
}

function expressionsOf(columns: SelectedView['columns'], expression: (column: string, type: string) => string): string {
  return columns.map(({ name, type }) => `${expression(quoted(name, '"'), type)} AS ${quoted(name, '"')}`).join(', ');
}

async function copy(database: Database, query: string, path: string, options: string): Promise<number> {
  return (await database.connection.run(`COPY (${query}) TO ${quoted(path)} (${options})`)).rowsChanged;
}

async function writeCsv(database: Database, view: Share, folder: string): Promise<number> {
  const formula = quoted(FORMULA.source);
  const expressions = expressionsOf(view.columns, (column, type) => {
    if (type.endsWith('[]')) return `to_json(${column})`;
    if (type !== 'VARCHAR') return column;
    return `CASE WHEN regexp_matches(${column}, ${formula}) THEN '''' || ${column} ELSE ${column} END`;
  });
  const [path, part] = [join(folder, `${view.name}.csv`), join(folder, randomUUID())];
  await copy(database, `SELECT ${expressions} FROM ${view.name} LIMIT 0`, path, 'FORMAT csv, HEADER true');
  let rows = 0;
  for await (const { query } of view.parts) {
    rows += await copy(database, `SELECT ${expressions} FROM (${query})`, part, 'FORMAT csv, HEADER false');
    await pipeline(createReadStream(part), createWriteStream(path, { flags: 'a' }));
    rmSync(part);
  }
  return rows;
}

/** The run is in the folder's name and not in the file, as readers of Hive partitions expect. */
async function writeParquet(database: Database, view: Share, folder: string): Promise<number> {
  // Readers disagree on Parquet's JSON type, and all read text.
  const select = (columns: SelectedView['columns']): string =>
    `SELECT ${expressionsOf(columns, (column, type) => (type === 'JSON' ? `${column}::VARCHAR` : column))}`;
  const part = join(folder, randomUUID());
  const keep = (partition: string): void => {
    const place = join(folder, view.name, partition);
    mkdirSync(place, { recursive: true });
    renameSync(part, join(place, `part-${String(readdirSync(place).length).padStart(5, '0')}.parquet`));
  };
  const runs = (await database.query<{ run: string }>('SELECT run FROM runs')).map(({ run }) => run);
  let rows = 0;
  for await (const { run, query } of view.parts) {
    const columns = view.columns.filter(({ name }) => run === null || name !== 'run');
    const size = await copy(database, `${select(columns)} FROM (${query})`, part, PARQUET);
    if (size > 0) keep(run === null ? '' : partitionOf(run, runs));
    else rmSync(part);
    rows += size;
  }
  if (view.size === 0) {
    await copy(database, `${select(view.columns)} FROM ${view.name} LIMIT 0`, part, PARQUET);
    keep('');
  }
  return rows;
}

/** Only ASCII is escaped, since Spark reads each escaped byte of a longer character as a character of its own. */
function partitionOf(run: string, runs: readonly string[]): string {
  const hex = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  // Names that differ only in letter case would share a folder on Windows and macOS.
  const hasTwin = runs.some((other) => other !== run && other.toLowerCase() === run.toLowerCase());
  const name = `run=${run.replace(hasTwin ? /[^a-z\d_.\-\P{ASCII}]|\.$/gu : /[^\w.\-\P{ASCII}]|\.$/gu, hex)}`;
  if (Buffer.byteLength(name) > LONGEST_FILE_NAME) {
    throw new TrajscopeError(`The name "${run}" is too long for a folder. Shorten it with \`trajscope runs rename\`.`);
  }
  return name;
}
