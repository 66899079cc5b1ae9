import { sum } from '../../model/collections.js';
import { layOut, roomFor } from './latex/blocks.js';
import { linesTaken, type SetColumn, wrapped } from './latex/columns.js';
import { escapeLatex, latexComment, withTextMacros } from './latex/escape.js';
import { headingSpans } from './spans.js';
import type { PlainTable, Table } from './table.js';
import { withoutLinks } from './table.js';

const LINES_ON_A_PAGE = 40;

interface Layout {
  /** Intervals are on a line of their own below their figures, and not beside them. */
  below: boolean;
  /** Indices into the columns' cells. */
  rows: number[];
  footer: number[];
}

/**
 * A booktabs table with its notes, to `\input` inside or outside a float. A wide or long table is cut into blocks that
 * repeat its first columns and its headings. What is still too wide is scaled down, where graphicx is loaded.
 */
export function renderLatex(linked: Table, { percentSigns = true } = {}): string {
  const table = withoutLinks(linked);
  const { blocks: sideways, below } = layOut(table, percentSigns);
  const pages = pagesOf(table, below);
  const footer = (table.footer ?? []).map((_, at) => table.rows.length + at);
  const blocks = sideways.flatMap((block) =>
    pages.map((rows, page) => tabular(block, { below, rows, footer: page === pages.length - 1 ? footer : [] })),
  );
  const notes = table.notes.length > 0 && `\\smallskip{\\footnotesize ${escapeLatex(table.notes.join(' '))}\\par}`;
  const lines = [
    latexComment(table.title),
    '% Needs \\usepackage{booktabs}. With graphicx too, it shrinks to fit the line.',
    // The bold that is not extended has digits as wide as the others.
    '\\begingroup\\centering\\small\\setlength{\\tabcolsep}{4pt}\\renewcommand{\\bfdefault}{b}%',
    blocks.map(fitted).join('\n\\medskip\n'),
    notes,
    '\\endgroup\n',
  ];
  return withTextMacros(lines.filter(Boolean).join('\n'));
}

/** The indices of the rows on each page. */
function pagesOf({ rows }: PlainTable, below: boolean): number[][] {
  const pages: number[][] = [[]];
  let used = 0;
  for (const [index, row] of rows.entries()) {
    const lines = Math.max(below ? 2 : 1, ...row.map(linesTaken));
    if (used > 0 && used + lines > LINES_ON_A_PAGE) {
      pages.push([]);
      used = 0;
    }
    pages.at(-1)?.push(index);
    used += lines;
  }
  return pages;
}

function fitted(tabular: string): string {
  return (
    `\\setbox2\\hbox{%\n${tabular}}%\n` +
    '\\ifdim\\wd2>\\linewidth\\ifdefined\\resizebox\\setbox2\\hbox{\\resizebox{\\linewidth}{!}{\\box2}}\\fi\\fi\n' +
    '\\leavevmode\\box2\\par'
  );
}

function tabular(columns: readonly SetColumn[], { below, rows, footer }: Layout): string {
  const beside = (column: SetColumn): boolean => column.intervals !== null && !below;
  const line = (cells: readonly string[]): string => `${cells.join(' & ').trim()} \\\\`;
  const rowLine = (row: number): string =>
    line(
      columns.map((column) => {
        const [figure = '', interval = ''] = [column.cells[row], column.intervals?.[row]];
        return beside(column) ? `${figure} & ${interval}` : stacked(figure, interval);
      }),
    );
  const spaced = below || columns.some(({ wraps }) => wraps);
  const formatOf = (column: SetColumn): string => (beside(column) ? 'r@{\\hspace{6pt}}r' : column.align);
  return [
    `\\begin{tabular}{${columns.map(formatOf).join('') || 'l'}}`,
    '\\toprule',
    ...groupLines(columns, below),
    line(columns.map((column) => (beside(column) ? `\\multicolumn{2}{c}{${column.heading}}` : column.heading))),
    '\\midrule',
    ...rows.map((row, at) => `${spaced && at > 0 ? '\\addlinespace[2pt]\n' : ''}${rowLine(row)}`),
    ...(footer.length > 0 ? ['\\midrule', ...footer.map(rowLine)] : []),
    '\\bottomrule',
    '\\end{tabular}',
  ].join('\n');
}

/** In one cell, so that a name that wraps does not push the interval away from its figure. */
function stacked(figure: string, interval: string): string {
  return interval ? `\\begin{tabular}[t]{@{}r@{}}${figure}\\\\[-3pt]${interval}\\end{tabular}` : figure;
}

function groupLines(columns: readonly SetColumn[], below: boolean): string[] {
  if (columns.every(({ group }) => group === undefined)) return [];
  let last = 0;
  const rules: string[] = [];
  const headings = headingSpans(columns).map(({ group, columns: own }) => {
    const span = sum(own.map((column) => (column.intervals && !below ? 2 : 1)));
    last += span;
    if (group === undefined) return ' & '.repeat(span - 1);
    rules.push(`\\cmidrule(lr){${last - span + 1}-${last}}`);
    return `\\multicolumn{${span}}{c}{${wrapped(group, Math.max(roomFor(own, below), 80), 'b')}}`;
  });
  return [`${headings.join(' & ')} \\\\`, rules.join(' ')];
}
