import { basename, dirname, join } from 'node:path';
import type { ReadOptions } from '../../../store/registry.js';
import { type Fields, stringIn } from '../../actions/fields.js';
import type { Format } from '../../format.js';
import { defineReader } from '../../jobs.js';
import type { RunDraft } from '../../run-draft.js';
import type { Scan } from '../../scan.js';
import { settingsFrom } from '../../secrets.js';
import { readByJob } from '../../source.js';
import { fieldsBefore, listAt, peek, recordAt } from '../shared/peek.js';
import { type FoundLog, groupRetries, readEvaluationId } from './retries.js';
import type { Log } from './stored-samples.js';

const HEADERS = ['header.json', join('_journal', 'start.json')];
const USUAL_START = /^\s*\{\s*(?:"\w+"\s*:\s*(?:[\d.]+|"[\w.]*")\s*,\s*)*"eval"\s*:\s*\{/;
const REORDERED_START =
  /^\s*\{\s*(?:"\w+"\s*:\s*(?:[\d.]+|"[\w.]*")\s*,\s*)*"(?:samples|reductions|stats|plan|error)"\s*:/;
const HEADER_BYTES = 2 ** 18;
const GENERATION = ['temperature', 'max_tokens', 'reasoning_effort', 'reasoning_tokens'];
const LIMITS = ['epochs', 'message_limit', 'token_limit', 'time_limit', 'working_limit', 'cost_limit'];

const makeJob = defineReader('inspect', async (reading, log: Log, earlier: Log[], options: ReadOptions) =>
  (await import('./log.js')).readLog(log, earlier, options, reading),
);

export const inspect: Format = {
  title: 'Inspect logs (.eval, .json)',
  finder(scan) {
    const logs: FoundLog[] = [];
    return {
      async visit(folder) {
        // An archive that was unpacked, or renamed to .zip.
        if (folder.folders.includes('_journal') && HEADERS.some((name) => isLog(scan, join(folder.path, name)))) {
          scan.claim(folder.path);
          logs.push(...findInArchive(scan, folder.path));
        } else for (const name of folder.files) logs.push(...(await findInFile(scan, join(folder.path, name))));
      },
      async finish() {
        const named = logs.find(({ path }) => path === scan.path);
        if (named) logs.push(...(await findNeighbours(scan, named)));
        for (const { latest, earlier } of groupRetries(logs)) {
          if (!named || latest === named || earlier.includes(named)) addLog(scan, latest, earlier);
        }
      },
    };
  },
};

async function findInFile(scan: Scan, path: string): Promise<FoundLog[]> {
  if (/\.json$/i.test(path)) return isLog(scan, path) ? findInJson(scan, path) : [];
  if (!/\.eval$/i.test(path)) return [];
  scan.claim(path);
  return (await scan.mount(path)) ? findInArchive(scan, path) : [];
}

/** A log that was named alone is still read with its retries, which Inspect names by the same id. */
async function findNeighbours(scan: Scan, named: FoundLog): Promise<FoundLog[]> {
  const id = readEvaluationId(named);
  const { path, files } = scan.folder(dirname(named.path));
  const others = files.filter((name) => name.includes(`_${id}.`) && name !== basename(named.path));
  return (await Promise.all(others.map((name) => findInFile(scan, join(path, name))))).flat();
}

function isLog(scan: Scan, path: string): boolean {
  const head = scan.files.head(path);
  if (USUAL_START.test(head)) return /"(?:run_id|eval_id|task_id|created)"\s*:/.test(head);
  return REORDERED_START.test(head) && stringIn(recordAt(peek(scan.files, path), 'eval'), 'run_id') !== null;
}

function findInJson(scan: Scan, path: string): FoundLog[] {
  scan.claim(path);
  const before = fieldsBefore(scan.files.head(path, HEADER_BYTES), 'samples');
  const start = before?.fields.eval && before.fields.status ? before : null;
  const header = start?.fields ?? scan.json(path);
  if (header === null) return [];
  const hasSamples = start ? /^\[\s*[^\s\]]/.test(start.rest) : listAt(header, 'samples').length > 0;
  // The header is kept until the log is read, which its samples are too large for.
  const log = { path, header: { ...recordAt(header), samples: null }, stamp: scan.stampOf([path]), listEntries: null };
  return keepIfSampled(scan, log, hasSamples);
}

function findInArchive(scan: Scan, path: string): FoundLog[] {
  const headers = HEADERS.map((name) => join(path, name)).filter((file) => scan.files.stat(file));
  if (headers.length === 0) scan.warn('bad_record', path, 'not read: it has no header.json or _journal/start.json');
  let header: unknown = null;
  for (const file of headers) header ??= scan.json(file);
  if (header === null) return [];
  const filesIn = (folder: string): string[] => {
    const { files, folders } = scan.folder(folder);
    return [...files.map((name) => join(folder, name)), ...folders.flatMap((name) => filesIn(join(folder, name)))];
  };
  const samples = (): string[] => filesIn(join(path, 'samples'));
  const { files, folders } = scan.folder(join(path, 'samples'));
  const stamp = scan.stampOf(scan.files.stat(path) ? [path] : [...headers, ...samples()]);
  const log = { path, header: recordAt(header), stamp, listEntries: samples };
  return keepIfSampled(scan, log, files.length + folders.length > 0);
}

function keepIfSampled(scan: Scan, log: FoundLog, hasSamples: boolean): FoundLog[] {
  if (hasSamples) return [log];
  const status = stringIn(log.header, 'status') ?? 'started';
  scan.warn('no_episodes', log.path, `this Inspect log has no samples (its status is "${status}")`);
  return [];
}

function addLog(scan: Scan, latest: FoundLog, earlier: readonly FoundLog[]): void {
  const open = ({ path, header, listEntries }: FoundLog): Log => ({ path, header, entries: listEntries?.() ?? null });
  scan.sources.push({
    run: { ...describeRun(latest.path, latest.header), earlierRoots: earlier.map(({ path }) => path) },
    path: latest.path,
    stamp: [latest, ...earlier].map(({ stamp }) => stamp).join(' '),
    ...readByJob(() => makeJob(open(latest), earlier.map(open), scan.options)),
  });
}

function describeRun(path: string, header: Fields): RunDraft {
  const spec = recordAt(header, 'eval');
  const pick = (fields: Fields, names: readonly string[]): Fields =>
    Object.fromEntries(names.map((name) => [name, fields[name]]));
  const generation = { ...recordAt(spec, 'model_generate_config'), ...recordAt(header, 'plan', 'config') };
  const solvers = listAt(header.plan, 'steps').flatMap((step) => stringIn(recordAt(step), 'solver') ?? []);
  const taskArgs = Object.entries(recordAt(spec, 'task_args')).filter(([, value]) => typeof value !== 'object');
  return {
    format: 'inspect',
    root: path,
    name: basename(path).replace(/(?<=.)\.(?:json|eval|zip)$/i, ''),
    // Sample ids are often just 1, 2, 3, so they mean nothing without the task.
    benchmark: stringIn(spec, 'task')?.split('/').at(-1) || null,
    model: stringIn(spec, 'model'),
    settings: settingsFrom({
      solver: solvers.join(', ') || null,
      ...pick(generation, GENERATION),
      ...pick(recordAt(spec, 'config'), LIMITS),
      task_args: Object.fromEntries(taskArgs),
    }),
  };
}
