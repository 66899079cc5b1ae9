import { groupBy } from '../../model/collections.js';
import { layOut } from '../tables/latex/blocks.js';
import { headingSpans } from '../tables/spans.js';
import type { PlainTable } from '../tables/table.js';
import { alignmentOf, type Cell, isBest, partsOf, withoutLinks } from '../tables/table.js';
import { escapeControls } from '../tables/terminal.js';
import type { MadeReport, MadeSection, WrittenItem } from './documents.js';
import { PAGE_STYLE } from './page-style.js';

/** Figures are made for paper, where their text has 7 or 8 points. */
const PIXELS_PER_POINT = 1.7;

function html(text: string): string {
  return escapeControls(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** With commands, which the messages put between backticks, as code. */
function prose(text: string): string {
  return html(text).replace(/`([^`]+)`/g, '<code>$1</code>');
}

function list(lines: readonly string[]): string {
  return lines.length > 0 ? `<ul>${lines.map((line) => `<li>${prose(line)}</li>`).join('')}</ul>` : '';
}

function dataUrl(type: string, text: string): string {
  return `data:${type};charset=utf-8;base64,${Buffer.from(text).toString('base64')}`;
}

/** One page with every table and figure, which needs no other file, no script and no network. */
export function htmlPage({ title, sections, notes }: MadeReport): string {
  const contents = sections.map(({ title, items, leftOut }, at) => {
    const links = [...groupBy(items, (item) => (item.figure ? 'Figures' : 'Tables'))].flatMap(([type, own]) => [
      `<small>${type}</small>`,
      ...own.map((item) => `<a href="#${item.path}">${html(item.title)}</a>`),
    ]);
    if (leftOut.length > 0) links.push(`<a href="#left-out-${at + 1}">Left out (${leftOut.length})</a>`);
    return `<p>${html(title)}</p>\n${links.join('\n')}`;
  });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${html(title)}</title>
<style>${PAGE_STYLE}</style>
</head>
<body>
<nav aria-label="Contents">
${contents.join('\n')}
</nav>
<main>
<h1>${html(title)}</h1>
${list(notes)}
${sections.map(sectionHtml).join('\n')}
</main>
</body>
</html>
`;
}

function sectionHtml({ title, items, leftOut }: MadeSection, at: number): string {
  const reasons = list(leftOut.map(({ path, reason }) => `\`${path}\` ${reason}`));
  const missing = reasons && `<article id="left-out-${at + 1}"><h3>Left out</h3>${reasons}</article>`;
  return `<section>\n<h2>${html(title)}</h2>\n${items.map(itemHtml).join('\n')}\n${missing}</section>`;
}

function itemHtml(item: WrittenItem): string {
  const { figure, svg, csv, tex, name } = item;
  const scale = figure?.unit === 'pt' ? PIXELS_PER_POINT : 1;
  const size = figure && `width="${Math.round(figure.width * scale)}" height="${Math.round(figure.height * scale)}"`;
  const shown = svg
    ? `<img ${size} alt="${html(item.title)}" src="${dataUrl('image/svg+xml', svg)}">`
    : tableHtml(withoutLinks(item.table));
  const download = (label: string, ending: string, type: string, text: string): string =>
    `<a download="${name}.${ending}" href="${dataUrl(type, text)}">${label}</a>`;
  const downloads = [download('CSV', 'csv', 'text/csv', csv), tex ? download('LaTeX', 'tex', 'text/x-tex', tex) : ''];
  return `<article id="${item.path}">
<header><h3>${html(item.title)}</h3><code>${item.path}</code>${downloads.join('')}</header>
<figure>
${shown}
<figcaption>${html(item.caption)}</figcaption>
</figure>
${item.methods ? `<p><b>Methods.</b> ${html(item.methods)}</p>\n` : ''}<details><summary>Command${item.notes.length > 0 ? ' and notes' : ''}</summary>
<pre>${html(item.command)}</pre>${list(item.notes)}</details>
</article>`;
}

/** A wide table is cut where its LaTeX is, so that its last columns are not scrolled out of sight. */
function tableHtml(table: PlainTable): string {
  const blocks = layOut(table, false).blocks.map((block) => {
    const kept = new Set(block.map(({ index }) => index));
    const pick = <Item>(row: readonly Item[]): Item[] => row.filter((_, at) => kept.has(at));
    return blockHtml({
      ...table,
      columns: pick(table.columns),
      rows: table.rows.map(pick),
      footer: table.footer?.map(pick),
    });
  });
  const notes = table.notes.length > 0 ? [`<p class="marks">${html(table.notes.join(' '))}</p>`] : [];
  return [...blocks, ...notes].join('\n');
}

function blockHtml(table: PlainTable): string {
  const sides = table.columns.map((_, index) => (alignmentOf(table, index) === 'left' ? ' class="text"' : ''));
  const cellOf = (cell: Cell, index: number): string => {
    const { main, interval } = partsOf(cell);
    const text =
      typeof cell === 'string'
        ? html(main)
        : html(main.replace('%', '').replace('-', '−').trim()).replace(/\*+$/, '<sup>$&</sup>');
    const range = interval ? `<small>${interval.replaceAll('-', '−')}</small>` : '';
    return `<td${sides[index]}>${isBest(cell) ? `<b>${text}</b>` : text}${range}</td>`;
  };
  const rowsOf = (rows: readonly Cell[][]): string =>
    rows.map((row) => `<tr>${row.map(cellOf).join('')}</tr>`).join('\n');
  const groups = headingSpans(table.columns).map(({ group, columns }) =>
    group === undefined
      ? '<td></td>'
      : `<th scope="colgroup" colspan="${columns.length}"><span>${html(group)}</span></th>`,
  );
  const headings = table.columns.map(({ label }, index) =>
    label ? `<th scope="col"${sides[index]}>${html(label)}</th>` : '<td></td>',
  );
  return `<div class="scroll" tabindex="0"><table>
<thead>${table.columns.some(({ group }) => group) ? `<tr>${groups.join('')}</tr>` : ''}<tr>${headings.join('')}</tr></thead>
<tbody>
${rowsOf(table.rows)}
</tbody>${table.footer ? `\n<tfoot>${rowsOf(table.footer)}</tfoot>` : ''}
</table></div>`;
}
