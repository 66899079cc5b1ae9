import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const unicode = (): typeof import('string-width') => require('string-width');

/** In a terminal's cells. Loading the full Unicode rules is slow, and most tables have only narrow characters. */
export function stringWidth(text: string): number {
  return /^[ -~±·×–—’…−─]*$/.test(text) ? text.length : unicode().default(text);
}
