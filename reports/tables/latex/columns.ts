import type { PlainTable } from '../table.js';
import { alignmentOf, type Cell, isBest, partsOf } from '../table.js';
import { stringWidth } from '../text-width.js';
import { escapeLatex } from './escape.js';

/** A column with its cells as LaTeX: those of the rows, then those of the footer. */
export interface SetColumn {
  index: number;
  heading: string;
  group: string | undefined;
  align: 'l' | 'r';
  cells: string[];
  /** Some cell takes more than one line. */
  wraps: boolean;
  /** Null when no cell has an interval. */
  intervals: string[] | null;
  /** Estimates, in points at the size `\small`. */
  width: number;
  intervalWidth: number;
}

const CHARACTER = 4.7;
const SMALL_CHARACTER = 3.3;
const EM = 9.25;
const LONGEST_CELL = 27;
const LONGEST_HEADING = 12;

export function widthOf(text: string): number {
  return stringWidth(text) * CHARACTER;
}

/** Text too long for its place wraps, also after the marks that join the parts of a run's name. */
export function wrapped(text: string, width: number, place: 'b' | 't' = 't'): string {
  if (widthOf(text) <= width) return escapeLatex(text);
  const parts = text.split(/(?<=[_/:])(?=\S{3})|(?<=[A-Za-z\d]{20})(?=[A-Za-z\d]{3})/u).map(escapeLatex);
  const lines = `${place === 't' ? '\\raggedright' : '\\centering'} ${parts.join('\\allowbreak{}').replace(/ (?=\\ensuremath\{\\dagger\}$)/, '~')}\\strut`;
  return `\\parbox[${place}]{${(width / EM).toFixed(1)}em}{${lines}}`;
}

/** An estimate. Wrapped lines are about four fifths full. */
export function linesTaken(cell: Cell): number {
  const lines = stringWidth(partsOf(cell).main) / LONGEST_CELL;
  return lines <= 1 ? 1 : Math.ceil(lines * 1.25);
}

export function setColumn(table: PlainTable, index: number, percentSigns: boolean): SetColumn {
  const { label = '', group } = table.columns[index] ?? {};
  const align = alignmentOf(table, index) === 'left' ? 'l' : 'r';
  const cells = [...table.rows, ...(table.footer ?? [])].map((row) => row[index] ?? null);
  const parts = cells.map(partsOf);
  const figures = parts.map(({ main }, at) => (typeof cells[at] === 'string' ? null : figureOf(main, percentSigns)));
  const decimals = figures.reduce((most, figure) => Math.max(most, figure?.decimals.length ?? 0), 0);
  const intervals = parts.map(({ interval }) => interval ?? '');
  const widest = (texts: readonly string[]): number => texts.reduce((most, text) => Math.max(most, widthOf(text)), 0);
  const textWidth = Math.min(widest(parts.map(({ main }) => main)), LONGEST_CELL * CHARACTER);
  const intervalWidth = (widest(intervals) / CHARACTER) * SMALL_CHARACTER;
  const headingLines = linesOf(label, Math.max(LONGEST_HEADING * CHARACTER, textWidth + intervalWidth));
  const heading = headingLines.map(escapeLatex);
  const set = parts.map(({ main }, at) => {
    const figure = figures[at];
    if (figure) return setFigure(figure, align === 'r' ? decimals : 0, isBest(cells[at] ?? null));
    return wrapped(main, LONGEST_CELL * CHARACTER).replace(/^\{--\}$/, '--');
  });
  return {
    index,
    heading:
      heading.length > 1 ? `\\shortstack[${align}]{${heading.join('\\strut\\\\[-3pt]')}\\strut}` : heading.join(''),
    group,
    align,
    cells: set,
    wraps: set.some((cell) => cell.startsWith('\\parbox')),
    intervals: intervals.some(Boolean) ? intervals.map((text) => text && `{\\scriptsize ${signed(text)}}`) : null,
    width: Math.max(textWidth, widest(headingLines)),
    intervalWidth,
  };
}

interface Figure {
  whole: string;
  /** With the point. */
  decimals: string;
  percent: boolean;
  marks: string;
}

function figureOf(text: string, percentSigns: boolean): Figure | null {
  const match = /^([-+]?\d+)(\.\d+)?(%?)(.*)$/.exec(text);
  if (!match) return null;
  const [, whole = '', decimals = '', percent, marks = ''] = match;
  return { whole, decimals, percent: percentSigns && percent === '%', marks: marks.trim() };
}

function signed(text: string): string {
  return text.replace(/[-+]/g, (sign) => `$${sign}$`).replace('± ', '$\\pm$\\,');
}

/** Missing decimals are padded and marks take no width, so that the points of a column line up. */
function setFigure({ whole, decimals, percent, marks }: Figure, places: number, best: boolean): string {
  const digits = `${signed(whole)}${decimals}${percent ? '\\%' : ''}`;
  const padding = '.'.padEnd(places, '0').slice(decimals.length, places);
  return [
    best ? `\\textbf{${digits}}` : digits,
    marks && `\\rlap{${marks.includes('*') ? escapeLatex(marks) : `\\textsuperscript{${escapeLatex(marks)}}`}}`,
    padding && `\\phantom{${padding}}`,
  ].join('');
}

function linesOf(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.match(/\[[^\]]*\]|\S+/g) ?? []) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}
