import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../../model/collections.js';
import type { FigureFormat } from '../render/formats.js';
import { createRenderer } from '../render/render.js';
import { renderCsv } from '../tables/csv.js';
import { escapeLatex, needsFont, withTextMacros } from '../tables/latex/escape.js';
import { renderMarkdown } from '../tables/markdown.js';
import { escapeControls } from '../tables/terminal.js';
import { latexDocument, type MadeReport, markdownDocument, type WrittenItem } from './documents.js';
import type { MadeItem } from './items.js';
import { htmlPage } from './page.js';
import { paperLatex } from './tables/build.js';

const FONT_WARNING =
  'Some names are in a script that LaTeX needs a font for, and show as code points without one. ' +
  'For Chinese, use \\usepackage{CJKutf8} with pdflatex, or ctex with XeLaTeX.';

/** Writes a report's files, and gathers the warnings that they give. */
export class ReportFolder {
  readonly warnings: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly formats: readonly FigureFormat[],
    private readonly font: string | undefined,
  ) {}

  write(path: string, content: string | Buffer): void {
    if (path.endsWith('.tex') && needsFont(String(content))) this.warnings.push(FONT_WARNING);
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), content);
  }

  /** A figure comes back with its SVG, which the page shows whatever the formats. */
  async writeItem(item: MadeItem): Promise<WrittenItem> {
    const csv = renderCsv(item.rows);
    this.write(`${item.path}.csv`, csv);
    this.write(`${item.path}.txt`, escapeControls(`${item.caption}\n\n${item.command}\n`));
    if (item.methods) this.write(`${item.path}-methods.tex`, withTextMacros(`${escapeLatex(item.methods)}\n`));
    if (!item.figure) {
      const [tex, markdown] = [paperLatex(item), renderMarkdown(item.table)];
      this.write(`${item.path}.tex`, tex);
      this.write(`${item.path}.md`, markdown);
      return { ...item, csv, tex, markdown };
    }
    if (item.figure.latex) this.write(`${item.path}.tex`, item.figure.latex);
    let svg = '';
    const render = createRenderer(item.figure, { font: this.font });
    for (const format of unique<FigureFormat>(['svg', ...this.formats])) {
      const rendered = await render(format);
      this.warnings.push(...rendered.warnings);
      if (format === 'svg') svg = String(rendered.bytes);
      if (this.formats.includes(format)) this.write(`${item.path}.${format}`, rendered.bytes);
    }
    return { ...item, csv, svg };
  }

  writeDocuments(report: MadeReport): void {
    const firstMade = (...usable: FigureFormat[]): FigureFormat | undefined =>
      usable.find((format) => this.formats.includes(format));
    this.write('report.tex', latexDocument(report, firstMade('pdf', 'png')));
    this.write('report.md', markdownDocument(report, firstMade('svg', 'png')));
    this.write('index.html', htmlPage(report));
  }
}
