import { basename, dirname, join } from 'node:path';
import type { Ending } from '../../../../model/episode.js';
import { type Fields, numberOf, stringIn, textOf } from '../../../actions/fields.js';
import { type BuiltInSource, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LogReader, LogRun, LogSearch } from '../../../plugins/interface.js';
import { fieldsBefore, listAt, recordAt } from '../../shared/peek.js';
import { sumOf } from '../../shared/totals.js';
import { joinTexts } from '../../shared/turns.js';
import { followConversation, toEpisode } from '../conversation.js';
import { readCutJson } from '../cut-json.js';
import { readLines } from '../lines.js';
import { findFiles, HEAD_BYTES } from '../recognise.js';
import { readPositive, readTokens } from '../usage.js';
import { readEvents } from './openhands-events.js';
import { findLine, nameTask } from './sessions.js';
import { findReport, type Grade, type Grades } from './swe-bench.js';

/** They repeat episodes of `output.jsonl`. */
const COPIES = /^output\.(?:critic_attempt_\d+|swebench|with_completions)\.jsonl$/;
const FAULTS = {
  empty_generation: 'The patch is empty.',
  failed_apply_patch: 'The patch did not apply.',
  test_timeout: 'The tests timed out.',
};

const makeHistoryJob = defineLogReader('openhands-events', readHistory);
const makeOutputJob = defineLogReader('openhands', readOutput);

export function findSources(files: string[], folder: LogFolder, logs: LogSearch): BuiltInSource[] {
  const histories = new Set(findFiles(folder, logs, 'openhands-events'));
  const hasOutput = files.some((file) => basename(file) === 'output.jsonl');
  return files.flatMap((file): BuiltInSource | [] => {
    if (histories.has(file))
      return {
        run: { root: folder.path, key: 'events' },
        path: file,
        findTask: () => nameTask(file),
        job: () => makeHistoryJob(file),
      };
    if (hasOutput && COPIES.test(basename(file))) {
      logs.claim(file);
      return [];
    }
    const isUsual = /^output(?:_errors)?\.jsonl$/.test(basename(file));
    const report = findReport(logs, folder.path, [`${nameTask(file)}.report.json`, 'report.json']);
    const place = isUsual ? { root: folder.path } : { root: file };
    // A report beside several runs' files could be that of any.
    const own = isUsual || files.length === 1 ? report : null;
    return {
      run: { ...place, ...describeRun(logs, file) },
      path: file,
      uses: [...(own?.files ?? []), ...findRetries(file)],
      job: (log) => makeOutputJob(file, own?.readGrades(log)),
    };
  });
}

function findRetries(file: string): string[] {
  return basename(file) === 'output_errors.jsonl' ? [join(dirname(file), 'output.jsonl')] : [];
}

function describeRun(logs: LogSearch, file: string): Omit<LogRun, 'root'> {
  // A line can be megabytes long, and the metadata usually comes before the bulk of it.
  const start = fieldsBefore(logs.head(file, HEAD_BYTES), 'history')?.fields;
  const metadata = recordAt(start?.metadata ? start : findLine(logs, file, (line) => 'metadata' in line), 'metadata');
  const llm = recordAt(metadata.llm_config ?? metadata.llm);
  const { temperature, reasoning_effort } = llm;
  const settings = { agent: metadata.agent_class, max_steps: metadata.max_iterations, temperature, reasoning_effort };
  return { model: stringIn(llm, 'model'), settings };
}

/** One episode's events, as a list or one to a line. */
async function readHistory(log: LogReader, file: string): Promise<LoggedEpisode[]> {
  const isList = log.head(file).trimStart().startsWith('[');
  const events = isList
    ? [readCutJson(log, file, 1) ?? []].flat()
    : [...readLines(log, file)].map(({ value }) => value);
  if (events.length === 0) return [];
  return [{ ...(await toEpisode(followConversation(readEvents(events)), file)), task_id: nameTask(file) }];
}

async function readOutput(log: LogReader, file: string, grades: Grades | undefined): Promise<LoggedEpisode[]> {
  const episodes: LoggedEpisode[] = [];
  // A task that failed and was tried again is in both files.
  const [output] = findRetries(file);
  const retried = new Set(
    output && log.size(output) ? Array.from(readLines(log, output), ({ value }) => value.instance_id) : [],
  );
  for (const { line, value } of readLines(log, file)) {
    if (retried.has(value.instance_id)) continue;
    const task_id = textOf(value.instance_id);
    if (task_id === '') log.warn('bad_record', file, 'line skipped: it has no instance_id', { line });
    else
      episodes.push({
        ...(await readLine(value, file)),
        ...grades?.get(task_id),
        ...readGrade(value, log.options.score),
        task_id,
      });
  }
  return episodes;
}

async function readLine(line: Fields, file: string): Promise<Omit<LoggedEpisode, 'task_id'>> {
  const episode = await toEpisode(followConversation(readEvents(listAt(line, 'history'))), file);
  const metrics = recordAt(line, 'metrics');
  const usages = listAt(metrics, 'token_usages');
  const counted = usages.length > 0 ? usages : [metrics.accumulated_token_usage];
  const tokens = sumOf(counted.map((usage) => ({ ...readTokens(usage), cost_usd: null })));
  const error = stringIn(line, 'error') || null;
  return {
    ...episode,
    // A line without a history is not an agent that did nothing.
    steps: Array.isArray(line.history) ? episode.steps : null,
    error,
    ending: error === null ? episode.ending : readEnding(error),
    usage: { ...(tokens.input_tokens ? tokens : {}), cost_usd: readPositive(metrics.accumulated_cost) },
    facts: { instruction: stringIn(line, 'instruction') ?? episode.facts.instruction },
    expected_answer: stringIn(recordAt(line, 'test_result'), 'ground_truth'),
  };
}

function readEnding(error: string): Ending {
  if (/reached maximum iteration|MaxIterationsReached/i.test(error)) return 'step_limit';
  return /maximum budget|stuck|timeout after|ContextWindowExceeded/i.test(error) ? 'stopped' : 'crashed';
}

/** Empty for a line that was never graded. What the agent says in `finish` is no grade. */
function readGrade(line: Fields, wanted: string | undefined): Grade {
  const result = recordAt(line, 'test_result');
  const report = { ...recordAt(result, 'report'), ...recordAt(line, 'report') };
  const logged =
    (wanted === undefined ? undefined : result[wanted]) ??
    report.resolved ??
    result.resolved ??
    result.score ??
    result.reward;
  const score = typeof logged === 'boolean' ? Number(logged) : numberOf(logged);
  if (score === null) return {};
  return {
    score,
    grader_message: joinTexts(Object.entries(FAULTS).map(([flag, text]) => (report[flag] === true ? text : null))),
    evaluator_error: report.error_eval === true ? 'The evaluation failed.' : null,
  };
}
