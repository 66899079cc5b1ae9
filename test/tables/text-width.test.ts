import fc from 'fast-check';
import unicodeWidth from 'string-width';
import { expect, test } from 'vitest';
import { stringWidth } from '../../reports/tables/text-width.js';

test('the quick width of English and Chinese is the full one', () => {
  const unit = fc.constantFrom(...'a ~#1±·×–—‘’“”…−─、。一鿿！，～é😀\u0301\ufe0f\u20e3');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 4 }), (text) => {
      expect(stringWidth(text)).toBe(unicodeWidth(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
