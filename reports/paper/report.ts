import { breakdown } from '../../analysis/breakdown.js';
import { describeOrigin } from '../../analysis/run-list.js';
import type { Scope } from '../../analysis/scope.js';
import { resolveScope } from '../../analysis/scoped.js';
import { groupBy, unique } from '../../model/collections.js';
import { UsageError } from '../../model/errors.js';
import { listOf } from '../../model/text.js';
import { trackProgress } from '../../store/progress.js';
import type { Store } from '../../store/store.js';
import { type Output, writeOutput } from '../exports/output-folder.js';
import type { MadeSection } from './documents.js';
import { type LeftOut, makeItem, pathOf, within } from './items.js';
import { numbersTex } from './numbers.js';
import { presetSections } from './presets.js';
import {
  checkedReport,
  REPORT_VERSION,
  type ReportFile,
  readReportFile,
  reportJsonSchema,
  type Section,
} from './report-file.js';
import { ReportFolder } from './report-folder.js';

/** Beside `out`, `file` and `font`, the top-level fields of a report file. With a `file`, they override its own, but filters add up. */
export interface ReportOptions extends Partial<Omit<ReportFile, '$schema' | 'version'>> {
  /** The folder to write into. */
  out: string;
  /** A report file that lists the tables and figures. By default they are chosen by the benchmark. */
  file?: string;
  /** A font file for characters in figures that the bundled font lacks. */
  font?: string;
  onProgress?(done: number, total: number): void;
}

export interface Report extends Output {
  /** The tables and figures, as paths from the folder without their endings. */
  made: string[];
  left_out: LeftOut[];
  warnings: string[];
}

const REPORT_FILE = 'report.json';
const SCHEMA_FILE = 'report.schema.json';

export async function writeReport(
  store: Store,
  { out, file, font, onProgress, ...fields }: ReportOptions,
): Promise<Report> {
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  const saved = file ? readReportFile(file) : undefined;
  const where = saved?.where && { where: [...saved.where, ...(fields.where ?? [])] };
  const plan = checkedReport({ version: REPORT_VERSION, ...saved, ...given, ...where }, 'The report');
  const {
    $schema,
    version,
    title = 'Results',
    intervals,
    formats = ['pdf', 'svg'],
    macros,
    items,
    sections,
    ...top
  } = plan;
  const listed = [...(items ? [{ items }] : []), ...(sections ?? [])];
  const planned: Section[] = items || sections ? listed : await presetSections(store, top);
  const paths = checkedPaths(planned);
  const scoped = planned.map(({ name, title, items, ...own }) => {
    return { name, title: title ?? name ?? 'Tables and figures', items, scope: within(top, own) };
  });

  const fill = async (staging: string): Promise<Omit<Report, keyof Output>> => {
    const folder = new ReportFolder(staging, formats, font);
    const made: MadeSection[] = [];
    let done = 0;
    // The documents that join the items are one more step.
    const advance = trackProgress(store, 'Making the report', paths.length + 1);
    for (const { name, title, items, scope } of scoped) {
      const section: MadeSection = { title, items: [], leftOut: [] };
      for (const item of items) {
        const result = await makeItem(store, item, pathOf(item, name), { ...scope, intervals });
        if ('reason' in result) section.leftOut.push(result);
        else section.items.push(await folder.writeItem(result));
        onProgress?.(++done, paths.length);
        advance();
      }
      made.push(section);
    }
    const notes = await selectionNotes(store, top);
    folder.write('numbers.tex', await numbersTex(store, scoped, macros));
    const origin = describeOrigin((await resolveScope(store, top)).runs);
    folder.writeDocuments({ title, sections: made, notes: [origin ?? [], notes].flat() });
    folder.write(SCHEMA_FILE, `${JSON.stringify(reportJsonSchema(), null, 2)}\n`);
    if (!file)
      folder.write(REPORT_FILE, fileText({ $schema: SCHEMA_FILE, ...plan, items: undefined, sections: planned }));
    advance();
    return {
      made: made.flatMap((section) => section.items.map((item) => item.path)),
      left_out: made.flatMap((section) => section.leftOut),
      warnings: unique([...notes, ...folder.warnings]),
    };
  };
  return writeOutput(out, 'report', fill, file ? [REPORT_FILE] : []);
}

function checkedPaths(sections: readonly Section[]): string[] {
  const paths = sections.flatMap(({ name, items }) => items.map((item) => pathOf(item, name)));
  const twice = [...groupBy(paths, (path) => path.toLowerCase()).values()].find((same) => same.length > 1);
  if (twice) throw new UsageError(`Two items would both be written as ${twice[0]}. Give one a "name" of its own.`);
  return paths;
}

async function selectionNotes(store: Store, scope: Scope): Promise<string[]> {
  const { notes } = await resolveScope(store, scope);
  const { rows } = await breakdown(store, scope);
  const empty = rows.filter((row) => row.n + row.unscored === 0).map(({ run }) => run);
  return [...notes, ...(empty.length > 0 ? [`No episode is selected of ${listOf(empty, 8)}.`] : [])];
}

/** One item to a line, which is easier to edit than one field to a line. */
function fileText(plan: ReportFile): string {
  const text = JSON.stringify(plan, null, 2);
  const oneLine = (block: string): string =>
    block
      .replace(/\[\n\s*/g, '[')
      .replace(/\n\s*\]/g, ']')
      .replace(/\n\s*/g, ' ');
  return `${text.replace(/^ {8}\{\n {10}"(table|figure)":.*?\n {8}\}/gms, oneLine)}\n`;
}
