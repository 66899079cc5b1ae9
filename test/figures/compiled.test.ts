import { expect, it } from 'vitest';
import { drawSvg, textsOf } from '../../reports/render/svg.js';

const figureOf = (shared, own) => {
  const valuesOf = (texts) => ({ values: texts.map((text) => ({ text })) });
  const text = { mark: 'text', encoding: { text: { field: 'text' } } };
  const spec = { data: valuesOf(shared), layer: [text, { ...text, data: valuesOf(own) }] };
  return { spec, width: 100, height: 100, unit: 'px', title: 'Words' };
};

it('draws each of several figures that differ only in their data with its own, also at once', async () => {
  const figures = [figureOf(['a', 'b'], ['c']), figureOf(['d'], []), figureOf([], ['e', 'f'])];
  const drawn = await Promise.all([...figures, figures[0]].map(drawSvg));
  expect(drawn.map((svg) => textsOf(svg).join(''))).toEqual(['abc', 'd', 'ef', 'abc']);
});
