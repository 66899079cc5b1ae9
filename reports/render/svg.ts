import * as vega from 'vega';
import { compile } from 'vega-lite';
import { Recent } from '../../model/recent.js';
import type { Figure, FigureSpec } from '../figures/figure.js';
import { textWidth } from './inter.js';

interface TextItem {
  fontSize?: number;
  fontWeight?: number | string;
}

// Without a canvas Vega guesses at widths. Its types leave this hook out.
Reflect.get(vega, 'textMetrics').width = (item: TextItem, text: unknown): number =>
  textWidth(String(text ?? ''), Number(item.fontWeight) >= 600) * (item.fontSize ?? 11);

const refuse = (): Promise<string> => Promise.reject(new Error('A figure loads nothing'));

/** Links and frames are written out as they are, and nothing is fetched. */
const LOADER: vega.Loader = { load: refuse, http: refuse, file: refuse, sanitize: async (href) => ({ href }) };

const compiled = new Recent<vega.Runtime>(32);

/** Compiling takes as long as drawing, and a chart's next filter often changes only its data, so that is kept apart. */
async function viewOf(spec: FigureSpec): Promise<vega.View> {
  const datasets = new Map<string, unknown>();
  const named = <Part extends Pick<FigureSpec['layer'][number], 'data'>>(part: Part): Part => {
    if (!part.data || !('values' in part.data)) return part;
    const name = `values_${datasets.size}`;
    datasets.set(name, part.data.values);
    return { ...part, data: { name } };
  };
  const bare = { ...named(spec), description: undefined, layer: spec.layer.map(named) };
  const runtime = await compiled.get(JSON.stringify(bare), async () => vega.parse(compile(bare).spec));
  const view = new vega.View(runtime, { renderer: 'none', loader: LOADER });
  for (const [name, values] of datasets) view.data(name, values);
  return view;
}

/** Vega's drawing of the figure, at its physical size, with text as text. */
export async function drawSvg({ spec, width, height, unit, title }: Figure): Promise<string> {
  const view = await viewOf(spec);
  try {
    const body = (await view.toSVG()).replace(/^<svg[^>]*>/, '');
    const root =
      '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" ' +
      `width="${width}${unit}" height="${height}${unit}" viewBox="0 0 ${width} ${height}" ` +
      `role="graphics-document" aria-label="${escapeXml(title)}">`;
    return withoutForbidden(root + withTooltips(withShortNumbers(body)));
  } finally {
    view.finalize();
  }
}

export function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** XML has no way to write most control characters, and one would make the whole file unreadable. */
function withoutForbidden(svg: string): string {
  return svg.toWellFormed().replace(/[\p{Cc}\ufffe\uffff]/gu, ' ');
}

/** The last digits of a position may differ between machines. */
function withShortNumbers(svg: string): string {
  return svg.replace(/<[^>]+>/g, (tag) =>
    tag.replace(/ (?:d|transform|x2|y2|width|height|stroke-width)="[^"]*"/g, (attribute) =>
      attribute.replace(/-?\d+\.\d{3,}(?:e-?\d+)?/g, (number) => String(Number(Number(number).toFixed(2)))),
    ),
  );
}

/** A link takes its name and its tooltip from its mark's description. */
function withTooltips(svg: string): string {
  return svg.replace(/(<a [^>]*)>(<\w+ aria-label="([^"]*)")/g, '$1 aria-label="$3"><title>$3</title>$2');
}

/** One `<text>` element as Vega writes it. */
interface SvgText {
  attributes: Record<string, string>;
  text: string;
  size: number;
  bold: boolean;
}

const TEXT = /<text ([^>]*[^/])>([^<]*)<\/text>/g;
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

function parseText(attributeText: string, content: string): SvgText {
  const pairs = [...attributeText.matchAll(/([\w:-]+)="([^"]*)"/g)];
  const attributes: Record<string, string> = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
  return {
    attributes,
    text: content.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity),
    size: Number.parseFloat(attributes['font-size'] ?? '11'),
    bold: Number(attributes['font-weight']) >= 600,
  };
}

export function textsOf(svg: string): string[] {
  return [...svg.matchAll(TEXT)].map(([, attributes = '', content = '']) => parseText(attributes, content).text);
}

export function replaceTexts(svg: string, replace: (text: SvgText, element: string) => string): string {
  return svg.replace(TEXT, (element, attributes: string, content: string) =>
    replace(parseText(attributes, content), element),
  );
}

/** How far before its anchor a line of this width starts. */
export function startOf({ attributes }: SvgText, width: number): number {
  return -width * (attributes['text-anchor'] === 'end' ? 1 : attributes['text-anchor'] === 'middle' ? 0.5 : 0);
}
