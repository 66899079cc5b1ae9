import { escapeLatex, latexComment, withTextMacros } from '../tables/latex/escape.js';
import { escapeMarkdown } from '../tables/markdown.js';
import { escapeControls } from '../tables/terminal.js';
import type { LeftOut, MadeItem } from './items.js';

/** With the text of its files, which the documents show or embed. */
export interface WrittenItem extends MadeItem {
  csv: string;
  /** Of a figure. */
  svg?: string;
  /** Of a table. */
  tex?: string;
  markdown?: string;
}

export interface MadeSection {
  title: string;
  items: WrittenItem[];
  leftOut: LeftOut[];
}

export interface MadeReport {
  title: string;
  sections: MadeSection[];
  notes: string[];
}

/** A float holds one page at most, and hides the rest. */
const MOST_ROWS_IN_A_FLOAT = 20;

/** Over all of the blocks that the table is cut into. */
function rowsOf({ tex = '' }: WrittenItem): number {
  return tex.match(/\\\\$/gm)?.length ?? 0;
}

/** A document that compiles as it is, with a float for each item to copy into a paper. */
export function latexDocument({ title, sections }: MadeReport, figureEnding: string | undefined): string {
  const floatOf = (item: WrittenItem): string => {
    const label = item.path.replace(/(^|\/)(tab|fig)\w+\//, '$1');
    const caption = `\\caption{${escapeLatex(item.caption)}}\n\\label{${item.figure ? 'fig' : 'tab'}:${label}}`;
    if (item.figure) {
      if (!figureEnding) return latexComment(`${item.path} needs the format pdf or png.`);
      const picture = `\\fitted{${item.path}.${figureEnding}}`;
      return `\\begin{figure}[!htbp]\n\\centering\n${picture}\n${caption}\n\\end{figure}`;
    }
    const body = `${caption}\n\\smallskip\n\\input{${item.path}.tex}`;
    if (rowsOf(item) <= MOST_ROWS_IN_A_FLOAT) return `\\begin{table}[!htbp]\n${body}\n\\end{table}`;
    return `\\clearpage\n\\begin{pagedtable}\n${body}\n\\end{pagedtable}`;
  };
  const body = sections.flatMap((section) => [
    `\\section*{${escapeLatex(section.title)}}`,
    ...section.items.flatMap((item) => [
      // Floats that are still waiting would part the paragraph from its table.
      ...(item.methods
        ? [`\\clearpage\n\\subsection*{${escapeLatex(item.title)}}\n\\input{${item.path}-methods.tex}`]
        : []),
      floatOf(item),
    ]),
    '\\clearpage',
  ]);
  const preamble = String.raw`\documentclass{article}
\usepackage{booktabs,graphicx}
\IfFileExists{geometry.sty}{\usepackage[margin=0.85in]{geometry}}{}
\ifdefined\Umathcode\else\IfFileExists{c70gbsn.fd}{\usepackage{CJKutf8}}{}\fi
\makeatletter
% A table that may run over several pages.
\newenvironment{pagedtable}{\def\@captype{table}}{\bigskip}
% A figure at its own size, unless the page is too small for it.
\newcommand{\fitted}[1]{\sbox0{\includegraphics{#1}}%
  \includegraphics[width=\ifdim\wd0>\linewidth\linewidth\else\wd0\fi,height=0.8\textheight,keepaspectratio]{#1}}
\makeatother
\input{numbers.tex}
\begin{document}
\begin{center}\Large ${escapeLatex(title)}\end{center}`;
  return withTextMacros([preamble, ...body, '\\end{document}\n'].join('\n\n'));
}

export function markdownDocument({ title, sections, notes }: MadeReport, figureEnding: string | undefined): string {
  const list = (lines: readonly string[]): string => lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n');
  const blocksOf = (item: WrittenItem): string[] => [
    `### ${escapeMarkdown(item.path)}`,
    item.figure
      ? (figureEnding && `![${escapeMarkdown(item.title)}](${item.path}.${figureEnding})`) || ''
      : (item.markdown ?? '').trim(),
    escapeMarkdown(item.caption),
    item.methods ? `**Methods.** ${escapeMarkdown(item.methods)}` : '',
    escapeControls(item.command).replace(/^/gm, '    '),
    list(item.notes),
  ];
  const blocks = sections.flatMap(({ title, items, leftOut }) => [
    `## ${escapeMarkdown(title)}`,
    ...items.flatMap(blocksOf),
    ...(leftOut.length > 0 ? ['### Left out', list(leftOut.map(({ path, reason }) => `${path}: ${reason}`))] : []),
  ]);
  return `${[`# ${escapeMarkdown(title)}`, list(notes), ...blocks].filter(Boolean).join('\n\n')}\n`;
}
