import type { BuiltInFormat } from '../../plugins/built-in.js';
import { browserUse } from './browser-use/index.js';
import { browsergym } from './browsergym/index.js';
import { cua } from './cua/index.js';
import { onlineMind2web } from './mind2web/index.js';
import { webarena } from './webarena/index.js';
import { webvoyager } from './webvoyager/index.js';

export const WEB_FORMATS: readonly BuiltInFormat[] = [
  browsergym,
  webarena,
  webvoyager,
  onlineMind2web,
  cua,
  browserUse,
];
