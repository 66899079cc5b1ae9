import { basename, dirname } from 'node:path';
import { groupBy } from '../../../model/collections.js';
import { TrajscopeError, UsageError } from '../../../model/errors.js';
import { type BuiltInSource, defineLogReader } from '../../plugins/built-in.js';
import type { LogFolder, LogRun, LogSearch } from '../../plugins/interface.js';
import { type ChatLog, nameRun, openChatLog, PLAIN_NAME, readRun, readStem } from './chat-episodes.js';

const makeJob = defineLogReader('chat', readRun);

export async function findSources(files: string[], _: LogFolder, logs: LogSearch): Promise<BuiltInSource[]> {
  const sources: BuiltInSource[] = [];
  for (const file of files) {
    const warnings: string[] = [];
    try {
      // What can be read is reported on when it is.
      const log = await openChatLog({ ...logs, warn: (_code, _file, message) => warnings.push(message) }, file);
      if (log) sources.push(...listSources(log));
      else if (warnings[0]?.startsWith('not read: ')) throw new TrajscopeError(warnings[0].slice('not read: '.length));
    } catch (error) {
      if (!(error instanceof TrajscopeError) || error instanceof UsageError) throw error;
      logs.warn('bad_table', file, `not read: ${error.message}`);
      logs.keep(file);
    }
  }
  return sources;
}

/** Rows that differ in run, model or benchmark are separate runs. The shards of a data set are one. */
function listSources(chat: ChatLog): BuiltInSource[] {
  const { file, isSingle, rows } = chat;
  const [stem, folder] = [readStem(file), dirname(file)];
  const root = isSingle && (PLAIN_NAME.test(stem) || stem === basename(folder)) ? dirname(folder) : folder;
  const groups = groupBy(rows.keys(), (at) => JSON.stringify(nameRun(chat, at)));
  const differs = (index: number): boolean => new Set([...groups.keys()].map((key) => JSON.parse(key)[index])).size > 1;
  return [...groups].map(([key, [first = 0]]) => {
    const [named = '', model = '', benchmark = ''] = nameRun(chat, first);
    const parts = [
      named || (isSingle ? basename(root) : stem),
      (isSingle && !named) || differs(1) ? model : '',
      differs(2) ? benchmark : '',
    ];
    const run: LogRun = {
      root,
      key: (isSingle ? '' : stem) + key,
      name: parts.filter(Boolean).join('/'),
      model: model || null,
      benchmark,
    };
    return { run, path: file, job: () => makeJob(file, root, key) };
  });
}
