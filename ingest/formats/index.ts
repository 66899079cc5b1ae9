import type { Format } from '../format.js';
import { adoptFormat } from '../plugins/adopt.js';
import { atif } from './atif/index.js';
import { AGENT_FORMATS } from './chat/index.js';
import { dataAgents } from './data-agents/index.js';
import { osworld } from './gui/osworld.js';
import { spider2v } from './gui/spider2v.js';
import { harbor } from './harbor/index.js';
import { inspect } from './inspect/index.js';
import { table } from './table/index.js';
import { WEB_FORMATS } from './web/index.js';

/** In the order in which they see each folder. Those whose episodes hold an agent's own files come first. */
export const FORMATS: readonly Format[] = [
  harbor,
  dataAgents,
  spider2v,
  osworld,
  ...WEB_FORMATS.map(adoptFormat),
  atif,
  inspect,
  ...AGENT_FORMATS.map(adoptFormat),
  table,
];

/** For a thread that reads jobs without having looked for their logs. */
export async function loadReaders(): Promise<void> {
  await Promise.all(AGENT_FORMATS.map((format) => format.load()));
}
