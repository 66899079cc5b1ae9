import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Looks, looksTheSame, unpackLines } from '../files/looks.js';
import { stampOf } from '../store/held-file.js';
import type { Layout } from '../store/layout.js';
import { canonical, type Request } from './discover.js';
import { FORMATS } from './formats/index.js';
import type { IngestSummary } from './summary.js';

// Listing every folder and looking at every log again takes a fraction of the time that the formats take to find them.

const locate = (layout: Layout): string => join(layout.cache, 'last-ingest.gz');

/** All that an ingest depends on beside what it looks at: the request, the store and this program. */
function describeIngest(layout: Layout, request: Request): string {
  const named = [request.paths, request.tasks, request.scores ?? []].flat();
  const files = [layout.database, layout.registry, fileURLToPath(import.meta.url)];
  return JSON.stringify([
    request,
    named.map((path) => [resolve(path), canonical(path)]),
    files.map((path) => [path, stampOf(path)]),
    FORMATS.map(({ version }) => version),
  ]);
}

/** A plug-in can look at the disk in its own way. */
const hasPlugins = ({ formats = [] }: Request): boolean => formats.length > 0;

/** What the ingest would say, where it is certain to find nothing new. Otherwise null. */
export async function recallIngest(layout: Layout, request: Request): Promise<IngestSummary | null> {
  if (hasPlugins(request)) return null;
  let looks: string[];
  try {
    looks = unpackLines(readFileSync(locate(layout)));
  } catch {
    return null;
  }
  const [summary = '', described] = looks.splice(-2);
  return described === describeIngest(layout, request) && (await looksTheSame(looks)) ? JSON.parse(summary) : null;
}

/** Call it under the write lock, once the store has everything that the ingest found. */
export function rememberIngest(layout: Layout, request: Request, looks: Looks, summary: IngestSummary): void {
  // What could not be read is tried again, though it has not changed.
  if (hasPlugins(request) || summary.warnings.some(({ code }) => code.startsWith('unreadable_'))) return;
  const rows = summary.rows.map((row) => ({ ...row, added: 0, updated: 0, removed: 0 }));
  const texts = [JSON.stringify({ ...summary, rows, changed: false }), describeIngest(layout, request)];
  try {
    mkdirSync(layout.cache, { recursive: true });
    writeFileSync(locate(layout), looks.pack(texts));
  } catch {
    // The next ingest only takes longer.
  }
}
