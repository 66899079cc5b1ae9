import { isLfsPointer, LFS_POINTER } from '../../../../files/lfs.js';
import { compareText } from '../../../../model/collections.js';
import type { Ending } from '../../../../model/episode.js';
import { parseTree } from '../../../../model/tree/parse.js';
import { stringIn, stringsOf, textOf } from '../../../actions/fields.js';
import type { LoggedEpisode, LoggedStep, LogReader } from '../../../plugins/interface.js';
import { recordAt } from '../../shared/peek.js';
import { parseLiteral } from '../calls.js';
import { placeStep } from '../screens.js';
import { readOps } from './actions.js';
import { type Block, parsePage, readSites } from './page.js';
import type { Result } from './results.js';

/** The harness writes these itself, so they are no model calls. */
const FORCED_STOP = /^stop \[((?:Early stop|ERROR): .*)\]$/s;
const NOT_FOUND = /no matching element|No match found/i;

/** `logged` are the task's launches in the logs, and `crash` its last entry in `error.txt`, which may be an old one. */
export function readEpisode(
  log: LogReader,
  path: string,
  task_id: string,
  logged: readonly Result[],
  crash: Result | undefined,
): LoggedEpisode {
  const bytes = log.bytes(path);
  const { header, blocks, isWhole } = parsePage(
    bytes ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) : Buffer.of(),
  );
  if (bytes && !isWhole) {
    const cause = bytes.length === 0 ? 'the file is empty' : 'the page is cut off, so its last steps may be missing';
    log.warn('cut_file', path, isLfsPointer(log.head(path, 64)) ? LFS_POINTER : cause, { task_id });
  }
  const intent = header.get('intent')?.trim();
  // Tasks of different sites can share a number. A rerun overwrites the page, so the last launch is the page's.
  const own = logged.filter((result) => !intent || !result.intent || intent.startsWith(result.intent));
  const result = own.sort((a, b) => compareText(a.time, b.time)).at(-1);
  const score = result?.score ?? null;
  const failure = score === null ? (result ?? crash) : undefined;
  const steps = readSteps(blocks, path, log);
  const forced = FORCED_STOP.exec(blocks.at(-1)?.action ?? '')?.[1];
  const closing = steps.at(-1)?.actions?.[0]?.ops?.find(({ kind }) => kind === 'done' || kind === 'fail');
  let ending: Ending | null = failure?.error ? 'crashed' : score === null && isWhole ? 'unfinished' : null;
  if (closing) ending = closing.kind === 'fail' ? 'gave_up' : 'done';
  else if (forced)
    ending = forced.startsWith('ERROR') ? 'crashed' : /max steps/.test(forced) ? 'step_limit' : 'stopped';
  const hasEnded = Boolean(closing ?? forced);
  return {
    ...readTask(header),
    task_id,
    score,
    ending,
    steps: isWhole || blocks.length > 0 ? steps : null,
    answer: closing?.text,
    error: forced ?? (hasEnded ? null : failure?.error),
    evaluator_error: hasEnded && (result || crash?.inEvaluator) ? failure?.error : null,
  };
}

function readSteps(blocks: readonly Block[], path: string, log: LogReader): LoggedStep[] {
  const parser = log.actionParser();
  const trees = blocks.map(({ tree }) => tree && parseTree(tree.text));
  const screens = blocks.map(({ url, frame, tree }, at) => ({
    url,
    frame: frame && log.ref(path, frame),
    tree: tree && trees[at] && log.ref(path, tree),
  }));
  return blocks.flatMap(({ action: raw, reply }, at) => {
    if (raw === null || FORCED_STOP.test(raw)) return [];
    const step: LoggedStep = { thought: reply };
    if (raw.trim() === 'none') step.error = 'The harness could not parse the reply.';
    else {
      const told = blocks[at + 1]?.told ?? '';
      const missed = NOT_FOUND.test(told) || raw.endsWith('] is No match found');
      const ops = readOps(raw, reply ?? '', trees[at] ?? null, parser);
      step.actions = [
        { raw, ops, ...(missed && { failed: true, output: NOT_FOUND.test(told) ? told : 'No match found' }) },
      ];
    }
    return placeStep(step, screens[at], screens[at + 1]);
  });
}

function readTask(header: ReadonlyMap<string, string>): Pick<LoggedEpisode, 'facts' | 'expected_answer'> {
  const check = recordAt(parseLiteral(header.get('eval') ?? ''));
  const answers = recordAt(check, 'reference_answers');
  const sites = readSites(header);
  return {
    expected_answer:
      stringIn(check, 'reference_answer_raw_annotation') || Object.values(answers).map(textOf).join('\n') || null,
    facts: {
      instruction: header.get('intent')?.trim() ?? null,
      app: sites.toSorted().join('+') || null,
      difficulty: header.get('overall_difficulty') ?? null,
      evaluator: stringsOf(check.eval_types)?.join('+') ?? null,
      feasible: 'eval_types' in check ? answers.fuzzy_match !== 'N/A' : null,
    },
  };
}
