import type { BuiltInFormat, BuiltInSource } from '../../plugins/built-in.js';
import type { LogFolder, LogSearch } from '../../plugins/interface.js';
import { findFiles, type Kind } from './recognise.js';

interface Reader {
  findSources(files: string[], folder: LogFolder, logs: LogSearch): BuiltInSource[] | Promise<BuiltInSource[]>;
}

interface LazyFormat extends BuiltInFormat {
  load(): Promise<Reader>;
}

/** Its reader is loaded only where it has files. */
function defineFormat(kinds: Kind[], title: string, version: number, load: () => Promise<Reader>): LazyFormat {
  return {
    name: kinds[0] ?? '',
    title,
    version,
    load,
    find(folder, logs) {
      const files = kinds.flatMap((kind) => findFiles(folder, logs, kind));
      return files.length === 0 ? [] : load().then((reader) => reader.findSources(files, folder, logs));
    },
  };
}

/** Plain chat logs come last, as several of the others hold messages too. */
export const AGENT_FORMATS: readonly LazyFormat[] = [
  defineFormat(['episode'], "trajscope's own episode files", 1, () => import('../own/index.js')),
  defineFormat(['claude-code'], 'Claude Code sessions', 1, () => import('./agents/claude-code.js')),
  defineFormat(['codex'], 'Codex rollouts', 1, () => import('./agents/codex.js')),
  defineFormat(['tau-bench'], 'tau-bench', 1, () => import('./agents/tau-bench.js')),
  defineFormat(['tau2-bench'], 'tau2-bench', 1, () => import('./agents/tau2-bench.js')),
  defineFormat(['openhands', 'openhands-events'], 'OpenHands', 1, () => import('./agents/openhands.js')),
  defineFormat(['swe-agent'], 'SWE-agent', 1, () => import('./agents/swe-agent.js')),
  defineFormat(['mini-swe-agent'], 'mini-swe-agent', 1, () => import('./agents/mini-swe-agent.js')),
  defineFormat(['chat'], 'chat logs with messages (JSON Lines, JSON, Parquet)', 2, () => import('./chat-logs.js')),
];
