import { UsageError } from '../../model/errors.js';
import type { Figure } from '../figures/figure.js';
import { needsFont } from '../tables/latex/escape.js';
import { FIGURE_FORMATS, type FigureFormat } from './formats.js';

export interface RenderOptions {
  /** A .ttf, .otf or .ttc file for characters that the bundled font lacks. Installed fonts are tried after it. */
  font?: string;
  /** In an SVG, leaves text to the reader's fonts, so that it can be edited. By default it is drawn as outlines. */
  liveText?: boolean;
}

export interface RenderedFigure {
  bytes: Buffer;
  warnings: string[];
}

const LATEX_FONT =
  'Some text needs a font in LaTeX, and shows as code points without one. For Chinese, use \\usepackage{CJKutf8}.';

/** Pixels to each point or pixel of the figure: 600 dpi on paper, and twice the size on a screen. */
function pngScale({ unit, width }: Figure): number {
  return unit === 'px' ? 2 : Math.min(600 / 72, 4050 / width);
}

export async function renderFigure(
  figure: Figure,
  format: FigureFormat | 'tex',
  options: RenderOptions = {},
): Promise<RenderedFigure> {
  return createRenderer(figure, options)(format);
}

/** Renders one figure in any number of formats, from one drawing. */
export function createRenderer(
  figure: Figure,
  options: RenderOptions,
): (format: FigureFormat | 'tex') => Promise<RenderedFigure> {
  let drawn: Promise<string> | undefined;
  const draw = (): Promise<string> => {
    drawn ??= import('./svg.js').then(({ drawSvg }) => drawSvg(figure));
    return drawn;
  };
  return (format) => render(figure, format, options, draw);
}

async function render(
  figure: Figure,
  format: FigureFormat | 'tex',
  options: RenderOptions,
  draw: () => Promise<string>,
): Promise<RenderedFigure> {
  if (format === 'tex') {
    if (figure.latex === undefined)
      throw new UsageError(`Only the case figure can be .tex. Write ${figure.kind} as a PDF.`);
    return { bytes: Buffer.from(figure.latex), warnings: needsFont(figure.latex) ? [LATEX_FONT] : [] };
  }
  if (!FIGURE_FORMATS.includes(format)) {
    throw new UsageError(`A figure's format is one of ${FIGURE_FORMATS.join(', ')}, not "${format}".`);
  }
  if (format === 'vl.json')
    return { bytes: Buffer.from(`${JSON.stringify(figure.editable ?? figure.spec, null, 2)}\n`), warnings: [] };
  const { textsOf } = await import('./svg.js');
  const svg = await draw();
  // One element to a line, so that a changed figure makes a readable diff.
  const asFile = (text: string): Buffer =>
    Buffer.from(`${text.replace(/></g, (_, at) => (text.startsWith('use', at + 2) ? '><' : '>\n<'))}\n`);
  if (format === 'svg' && options.liveText)
    return { bytes: asFile(svg), warnings: await liveTextWarnings(textsOf(svg)) };
  const typesetter = (await import('./typesetter.js')).typesetterFor(textsOf(svg), options.font);
  const { warnings } = typesetter;
  if (format === 'pdf') return { bytes: await (await import('./pdf.js')).toPdf(figure, svg, typesetter), warnings };
  const outlined = (await import('./outlines.js')).withOutlines(svg, typesetter);
  return { bytes: format === 'svg' ? asFile(outlined) : await toPng(figure, outlined), warnings };
}

async function liveTextWarnings(texts: readonly string[]): Promise<string[]> {
  const font = (await import('./inter.js')).inter(false);
  if ([...texts.join('')].every((character) => font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0))) return [];
  return [
    "Some characters are not in Inter, and depend on the reader's fonts. Without --live-text they are drawn with an installed font or --font FILE.",
  ];
}

async function toPng(figure: Figure, svg: string): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  const { replaceTexts } = await import('./svg.js');
  const scale = pngScale(figure);
  const size = ` width="${Math.round(figure.width * scale)}" height="${Math.round(figure.height * scale)}"`;
  // With no text left, the rasteriser never asks the system for a font.
  const drawing = replaceTexts(svg, () => '').replace(/ width="[^"]*" height="[^"]*"/, size);
  return sharp(Buffer.from(drawing), { unlimited: true, limitInputPixels: false })
    .withDensity(scale * (figure.unit === 'px' ? 96 : 72))
    .png()
    .toBuffer();
}
