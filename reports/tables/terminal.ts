import { sum } from '../../model/collections.js';
import { shortenNames } from './shorten-names.js';
import { headingSpans } from './spans.js';
import type { PlainTable } from './table.js';
import { alignmentOf, type Cell, isBest, partsOf, type Table, withoutLinks } from './table.js';
import { stringWidth } from './text-width.js';

export interface TerminalStyle {
  width: number;
  bold(text: string): string;
  dim(text: string): string;
}

interface Laid {
  label: string;
  group: string | undefined;
  right: boolean;
  flexible: boolean;
  /** Its cells are names of runs or the like. */
  names: boolean;
  width: number;
  cells: string[];
}

const GAP = '  ';
const MIN_FLEXIBLE_WIDTH = 24;
const MIN_GROUP_WIDTH = 16;
const MIN_NAME_WIDTH = 20;
const NAME_HEADINGS = /^(run|system|seed|(display )?name|model|[AB])$/;

/** Log text must not move the cursor, recolour or reorder the screen, so control characters become visible. */
export function escapeControls(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Columns that don't fit the width go on below, beside a copy of the leading ones. */
export function renderTerminal(linked: Table, style: TerminalStyle): string {
  const table = withoutLinks(linked);
  const columns = table.columns.map((_, index) => layOut(table, index, style));
  shrinkFlexible(columns, style.width);
  shrinkNames(columns, style.width);
  const body =
    table.rows.length === 0 ? ['(none)'] : blocksOf(columns, style.width).map((block) => draw(block, table, style));
  const notes = table.notes.flatMap((note) => wrap(oneLine(note), Math.min(style.width, 120), / /)).map(style.dim);
  return `${[style.bold(oneLine(table.title)), ...body, notes.join('\n')].filter(Boolean).join('\n\n')}\n`;
}

function oneLine(text: string): string {
  return escapeControls(text.replace(/[\r\n\t\u2028\u2029]+/g, ' '));
}

function layOut(table: PlainTable, index: number, style: TerminalStyle): Laid {
  const column = table.columns[index];
  const cells: Cell[] = [...table.rows, ...(table.footer ?? [])].map((row) => row[index] ?? null);
  const parts = cells.map(partsOf);
  const intervalWidth = widest(parts.map(({ interval }) => interval ?? ''));
  const texts = parts.map(({ main, interval }, row) => {
    const shown = isBest(cells[row] ?? null) ? style.bold(oneLine(main)) : oneLine(main);
    return intervalWidth === 0 ? shown : `${shown} ${style.dim((interval ?? '').padEnd(intervalWidth))}`;
  });
  const label = oneLine(column?.label ?? '');
  const names = NAME_HEADINGS.test(label) && alignmentOf(table, index) === 'left';
  return {
    label,
    group: column?.group === undefined ? undefined : oneLine(column.group),
    right: alignmentOf(table, index) === 'right',
    flexible: !names && (column?.flexible ?? false),
    names,
    width: widest([label, ...texts]),
    cells: texts,
  };
}

function widest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
}

function widthOf(columns: readonly Laid[]): number {
  return sum(columns.map((column) => column.width + GAP.length)) - GAP.length;
}

function shrinkFlexible(columns: readonly Laid[], width: number): void {
  const flexible = columns.filter((column) => column.flexible);
  const fixed = widthOf(columns) - sum(flexible.map((column) => column.width));
  let room = width - fixed;
  for (const [index, column] of flexible.toSorted((a, b) => a.width - b.width).entries()) {
    column.width = Math.min(column.width, Math.max(MIN_FLEXIBLE_WIDTH, Math.floor(room / (flexible.length - index))));
    column.cells = column.cells.map((text) => cut(text, column.width));
    room -= column.width;
  }
}

/** Where cutting them short would not be enough, the table goes on below, and names may take half of each block. */
function shrinkNames(columns: readonly Laid[], width: number): void {
  const named = columns.filter((column) => column.names).sort((a, b) => a.width - b.width);
  const needed = sum(named.map((column) => Math.min(column.width, MIN_NAME_WIDTH)));
  let room = width - widthOf(columns) + sum(named.map((column) => column.width));
  if (room < needed) room = width / 2;
  for (const [index, column] of named.entries()) {
    const most = Math.max(MIN_NAME_WIDTH, Math.floor(room / (named.length - index)));
    if (column.width > most) {
      column.cells = shortenNames(column.cells, most, stringWidth);
      column.width = widest([column.label, ...column.cells]);
    }
    room -= column.width;
  }
}

function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const characters = [...text.slice(0, width * 2)].slice(0, width - 1);
  const excess = (): number => stringWidth(characters.join('')) - (width - 1);
  // A character takes two cells at most, so at least half of the excess must go.
  for (let over = excess(); over > 0 && characters.length > 0; over = excess()) characters.splice(-Math.ceil(over / 2));
  return `${characters.join('')}…`;
}

function blocksOf(columns: readonly Laid[], width: number): Laid[][] {
  const firstGrouped = columns.findIndex((column) => column.group !== undefined);
  if (firstGrouped < 0 && !columns.some(({ names }) => names)) return [[...columns]];
  const leading = columns.slice(0, firstGrouped < 0 ? countKeys(columns) : firstGrouped);
  if (leading.length === columns.length) return [[...columns]];
  const blocks: Laid[][] = [];
  for (const { columns: span } of headingSpans(columns.slice(leading.length))) {
    const [first] = span;
    if (first?.group) first.width += Math.max(0, Math.min(stringWidth(first.group), MIN_GROUP_WIDTH) - widthOf(span));
    const last = blocks.at(-1);
    if (last && widthOf([...last, ...span]) <= width) last.push(...span);
    else blocks.push([...leading, ...span]);
  }
  return blocks;
}

/** The columns that say what a row is: up to the first names, with any more names and the task that follow. */
function countKeys(columns: readonly Laid[]): number {
  const first = columns.findIndex(({ names }) => names);
  const next = columns.findIndex(({ label }, at) => at > first && !/^(B|task|attempt)$/.test(label));
  return next < 0 ? columns.length : next;
}

function draw(columns: readonly Laid[], table: PlainTable, style: TerminalStyle): string {
  const line = (textOf: (column: Laid) => string): string =>
    columns.map((column) => pad(textOf(column), column.width, column.right)).join(GAP);
  const rule = style.dim(line((column) => '─'.repeat(column.width)));
  const rows = (columns[0]?.cells ?? []).map((_, row) => line((column) => column.cells[row] ?? ''));
  const footer = rows.slice(table.rows.length);
  return [
    ...headings(columns).map(style.bold),
    line((column) => column.label),
    rule,
    ...rows.slice(0, table.rows.length),
    ...(footer.length > 0 ? [rule, ...footer] : []),
  ]
    .map((text) => text.trimEnd())
    .join('\n');
}

function headings(columns: readonly Laid[]): string[] {
  const spans = headingSpans(columns).map(({ group, columns: span }) => ({
    width: widthOf(span),
    lines: group ? wrap(group, widthOf(span), /[ _/-]/) : [],
  }));
  const height = Math.max(...spans.map(({ lines }) => lines.length));
  return Array.from({ length: height }, (_, row) =>
    spans.map(({ width, lines }) => pad(lines[row - height + lines.length] ?? '', width, true)).join(GAP),
  );
}

function pad(text: string, width: number, right: boolean): string {
  const space = ' '.repeat(Math.max(0, width - stringWidth(text)));
  return right ? space + text : text + space;
}

/** Breaks after a separator where it can, and anywhere where it must. */
function wrap(text: string, width: number, separator: RegExp): string[] {
  const lines: string[] = [];
  let line = '';
  let breakAt = 0;
  for (const character of text) {
    if (line !== '' && character !== ' ' && stringWidth(line + character) > width) {
      const end = breakAt || line.length;
      lines.push(line.slice(0, end).trimEnd());
      line = line.slice(end);
      breakAt = 0;
    }
    line += character;
    if (separator.test(character)) breakAt = line.length;
  }
  return [...lines, line];
}
