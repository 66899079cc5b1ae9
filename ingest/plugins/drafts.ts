import { isAbsolute } from 'node:path';
import { makeOp } from '../../model/op.js';
import type { ActionDraft, EpisodeDraft } from '../draft.js';
import type { LogActionParser, LoggedAction, LoggedEpisode, LogReader } from './interface.js';

const REF_FIELDS = ['frame_seen', 'tree_seen', 'frame_before', 'frame_after', 'tree_before', 'tree_after', 'video'];

export function draftEpisode({ score, ending, steps, checks, ...rest }: LoggedEpisode, log: LogReader): EpisodeDraft {
  const parser = log.actionParser();
  return {
    ...withRefs(rest, log),
    score: score ?? null,
    ending: ending ?? null,
    checks: checks?.map(({ name = null, score = null, note = null }) => ({ name, score, note })),
    steps:
      steps?.map(({ actions = [], ...step }) => ({
        ...withRefs(step, log),
        actions: actions.map((action) => draftAction(withRefs(action, log), parser)),
      })) ?? null,
  };
}

function draftAction({ ops, ...action }: LoggedAction, parser: LogActionParser): ActionDraft {
  if (ops) return { ...action, ops: ops.map((op) => makeOp(op.kind, op)) };
  const parsed = parser.parse(action.raw);
  return { ...action, ops: parsed.ops, invalid: action.invalid ?? parsed.invalid };
}

/** An absolute path would be lost when the results are moved. */
function withRefs<Part extends object>(part: Part, log: LogReader): Part {
  const refs = REF_FIELDS.flatMap((field) => {
    const named: unknown = Reflect.get(part, field);
    return typeof named === 'string' && isAbsolute(named) && !named.startsWith('//') ? [[field, log.ref(named)]] : [];
  });
  return refs.length === 0 ? part : { ...part, ...Object.fromEntries(refs) };
}
