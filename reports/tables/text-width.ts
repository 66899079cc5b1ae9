import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const unicode = (): typeof import('string-width') => require('string-width');

const NARROW = /[ -~±·×–—‘’“”…−─]/g;
const WIDE = /[\u3001\u3002\u4e00-\u9fff\uff01-\uff5e]/g;

/** In a terminal's cells. Loading the full Unicode rules is slow, and most tables have only English and Chinese. */
export function stringWidth(text: string): number {
  const rest = text.replace(NARROW, '');
  return rest.replace(WIDE, '') === '' ? text.length + rest.length : unicode().default(text);
}
