import { basename } from 'node:path';
import { groupBy, isRecord } from '../../../../model/collections.js';
import type { Check } from '../../../../model/episode.js';
import { decoded, type Fields, numberOf, stringIn, textOf } from '../../../actions/fields.js';
import { type BuiltInSource, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LogReader, LogSearch } from '../../../plugins/interface.js';
import type { WrittenCall } from '../../shared/calls-in-text.js';
import { listAt, recordAt } from '../../shared/peek.js';
import { joinTexts } from '../../shared/turns.js';
import { followConversation, toEpisode } from '../conversation.js';
import { readCutJson } from '../cut-json.js';
import { type Message, readMessages } from '../messages.js';
import { HEAD_BYTES } from '../recognise.js';
import { withWrittenCalls } from '../written-calls.js';
import { describeCall, describeTask, findEnding } from './simulated-user.js';

const LAUNCH_NAME = /^(tool-calling|act|react|few-shot)-(.+)-(\d+\.\d+)_range_.*?_user-(.+)-\w+_\d+\.json$/;
const PUBLISHED_NAME = /^(.+)-(?:airline|retail)\.json$/;

const makeJob = defineLogReader('tau-bench', readResults);

export function findSources(files: string[], _: LogFolder, logs: LogSearch): BuiltInSource[] {
  return files.map((file) => {
    const [, strategy, launched, temperature, user_model] = LAUNCH_NAME.exec(basename(file)) ?? [];
    // Tasks are numbered from 0 in each domain, and only the policy says which it is.
    const domain = /# (\w{1,40}) agent policy/i.exec(logs.head(file, 16 * HEAD_BYTES))?.[1]?.toLowerCase() ?? null;
    const run = {
      root: file,
      model: launched ?? PUBLISHED_NAME.exec(basename(file))?.[1],
      benchmark: domain ? `tau-bench-${domain}` : 'tau-bench',
      settings: { strategy, temperature: numberOf(temperature), user_model },
    };
    return { run, path: file, job: () => makeJob(file, domain) };
  });
}

async function readResults(log: LogReader, file: string, app: string | null): Promise<LoggedEpisode[]> {
  const results = [readCutJson(log, file, 1) ?? []].flat().map((result) => recordAt(result));
  const episodes: LoggedEpisode[] = [];
  for (const [task_id, trials] of groupBy(results, (result) => textOf(result.task_id))) {
    if (task_id === '') log.warn('bad_record', file, 'an episode was not read: it has no task_id');
    // Some forks number trials through the whole file.
    const ranked = task_id === '' ? [] : trials.toSorted((a, b) => (numberOf(a.trial) ?? 0) - (numberOf(b.trial) ?? 0));
    for (const [at, result] of ranked.entries())
      episodes.push({ ...(await readResult(result, file, app)), task_id, attempt: at + 1 });
  }
  return episodes;
}

async function readResult(result: Fields, file: string, app: string | null): Promise<Omit<LoggedEpisode, 'task_id'>> {
  const info = recordAt(result, 'info');
  const task = recordAt(info, 'task');
  const messages = withWrittenCalls(readMessages(listAt(result, 'traj')), findWrittenAction).map(flagErrors);
  const { steps, facts } = await toEpisode(followConversation(messages), file);
  const error = stringIn(info, 'error');
  const checks = readChecks(recordAt(info, 'reward_info', 'info'));
  const wanted = listAt(task, 'actions').map((action) => describeCall(recordAt(action).name, recordAt(action).kwargs));
  const score = numberOf(result.reward);
  // The check of the outputs replaces that of the database in the log, though both count.
  const isDatabaseWrong = score === 0 && checks.length > 0 && checks.every((check) => check.score === 1);
  if (isDatabaseWrong) checks.push(checkDatabase(0));
  return {
    score,
    steps,
    error,
    ending: error !== null ? 'crashed' : info.reward_info === null ? 'step_limit' : findEnding(steps),
    facts: { app, instruction: describeTask(stringIn(task, 'instruction'), facts.instruction) },
    checks,
    grader_message: joinTexts(checks.map(({ note }) => note)),
    expected_answer: joinTexts([
      ...wanted,
      ...listAt(task, 'outputs').map((output) => `Tell the user: ${textOf(output)}`),
    ]),
  };
}

function readChecks({ r_actions, outputs }: Fields): Check[] {
  const told = Object.entries(recordAt(outputs)).map(([output, isTold]) => ({
    name: `output ${output}`,
    score: Number(isTold === true),
    note: isTold === true ? null : `The user was never told "${output}".`,
  }));
  return r_actions === undefined ? told : [checkDatabase(Number(Boolean(r_actions))), ...told];
}

function checkDatabase(score: number): Check {
  return { name: 'database', score, note: score ? null : 'The database did not end as the expected actions leave it.' };
}

/** The `act` and `react` strategies end each reply with `Action:` and JSON, also to speak to the user. */
function findWrittenAction(reply: string): WrittenCall[] {
  const action = decoded(reply.split('Action:').at(-1));
  const name = isRecord(action) ? stringIn(action, 'name') : null;
  return name === null || name === 'respond' ? [] : [{ name, args: recordAt(action).arguments ?? {} }];
}

function flagErrors(message: Message): Message {
  const results = message.results.map((result) => {
    const text = result.text?.replace(/^API output: /, '') ?? '';
    return { ...result, text, failed: /^(?:Error|Unknown action)/.test(text) };
  });
  return { ...message, results };
}
