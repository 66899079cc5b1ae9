import { basename, join } from 'node:path';
import type { Ending } from '../../../../model/episode.js';
import { type Fields, numberOf, stringIn, textOf } from '../../../actions/fields.js';
import { type BuiltInSource, defineLogReader } from '../../../plugins/built-in.js';
import type { LogFolder, LoggedEpisode, LogReader, LogSearch } from '../../../plugins/interface.js';
import { fieldsBefore, listAt, recordAt } from '../../shared/peek.js';
import { joinTexts } from '../../shared/turns.js';
import { followConversation, toEpisode } from '../conversation.js';
import { readCutJson } from '../cut-json.js';
import { type Message, makeMessage, readMessage } from '../messages.js';
import { HEAD_BYTES } from '../recognise.js';
import { readCount, readPositive } from '../usage.js';
import { describeCall, describeTask, findEnding } from './simulated-user.js';
import { describeGrade, readChecks } from './tau2-checks.js';

const STOPS = new Map<unknown, Ending>([
  ['max_steps', 'step_limit'],
  ['timeout', 'stopped'],
  ['too_many_errors', 'stopped'],
  ['context_window_exceeded', 'stopped'],
]);

const makeJob = defineLogReader('tau2-bench', readRun);

export function findSources(files: string[], folder: LogFolder, logs: LogSearch): BuiltInSource[] {
  return files.map((file) => {
    const start = fieldsBefore(logs.head(file, HEAD_BYTES), 'tasks')?.fields.info;
    const info = recordAt(start ?? recordAt(logs.json(file)).info);
    const [agent, user] = [recordAt(info, 'agent_info'), recordAt(info, 'user_info')];
    const domain = stringIn(recordAt(info, 'environment_info'), 'domain_name');
    const isInFolder = basename(file) === 'results.json';
    const simulations = isInFolder ? join(folder.path, 'simulations') : null;
    const run = {
      root: file,
      name: isInFolder ? folder.name : undefined,
      model: stringIn(agent, 'llm'),
      benchmark: domain ? `tau2-bench-${domain}` : 'tau2-bench',
      // Its max_steps counts the turns of the user and the tools too, so it is no budget of model calls.
      settings: {
        ...recordAt(agent, 'llm_args'),
        agent: agent.implementation,
        user: user.implementation,
        user_model: user.llm,
        max_turns: info.max_steps,
      },
    };
    return {
      run,
      path: file,
      uses: simulations ? [simulations] : [],
      job: () => makeJob(file, simulations, domain),
    };
  });
}

async function readRun(
  log: LogReader,
  file: string,
  folder: string | null,
  app: string | null,
): Promise<LoggedEpisode[]> {
  const results = recordAt(readCutJson(log, file, 2));
  const tasks = new Map(listAt(results, 'tasks').map((task) => [textOf(recordAt(task).id), recordAt(task)]));
  const listed = listAt(results, 'simulations');
  const apart = folder && listed.length === 0 ? log.list(folder).files.filter((name) => name.endsWith('.json')) : [];
  const episodes: LoggedEpisode[] = [];
  for (const logged of [...listed, ...apart.flatMap((name) => log.json(join(folder ?? '', name)) ?? [])]) {
    const simulation = recordAt(logged);
    const task_id = textOf(simulation.task_id);
    if (task_id === '') log.warn('bad_record', file, 'a simulation was not read: it has no task_id');
    else episodes.push({ ...(await readSimulation(simulation, tasks.get(task_id) ?? {}, file, app)), task_id });
  }
  return episodes;
}

async function readSimulation(
  simulation: Fields,
  task: Fields,
  file: string,
  app: string | null,
): Promise<Omit<LoggedEpisode, 'task_id'>> {
  const logged = listAt(simulation, 'messages').flatMap((one) =>
    listAt(one, 'tool_messages').length > 0 ? listAt(one, 'tool_messages') : one,
  );
  const messages = logged.map((message, at) => readTurn(recordAt(message), at));
  const { steps, facts } = await toEpisode(followConversation(messages), file);
  const reason = stringIn(simulation, 'termination_reason');
  const isStop = reason === 'user_stop' || reason === 'agent_stop';
  const reward = recordAt(simulation, 'reward_info');
  const checks = readChecks(reward);
  const wanted = listAt(recordAt(task, 'evaluation_criteria'), 'actions').map((action) => recordAt(action));
  const { instructions } = recordAt(task, 'user_scenario');
  const brief =
    typeof instructions === 'string'
      ? instructions
      : joinTexts(
          ['reason_for_call', 'known_info', 'unknown_info', 'task_instructions'].map((key) =>
            stringIn(recordAt(instructions), key),
          ),
          '\n\n',
        );
  return {
    attempt: (readCount(simulation.trial) ?? 0) + 1,
    // The harness leaves these out of its own figures.
    score: reason === 'infrastructure_error' ? null : numberOf(reward.reward),
    // A voice run has ticks in place of messages.
    steps: Array.isArray(simulation.messages) ? steps : null,
    ending: reason === null ? 'unfinished' : isStop ? findEnding(steps) : (STOPS.get(reason) ?? 'crashed'),
    error: isStop ? null : reason,
    usage: { cost_usd: readPositive(simulation.agent_cost), seconds: readPositive(simulation.duration) },
    facts: {
      app,
      instruction:
        facts.instruction === null ? (stringIn(task, 'ticket') ?? brief) : describeTask(brief, facts.instruction),
    },
    checks,
    grader_message: describeGrade(reward, checks),
    expected_answer: joinTexts(
      wanted.map(
        (action) => `${action.requestor === 'user' ? 'The user: ' : ''}${describeCall(action.name, action.arguments)}`,
      ),
    ),
  };
}

/** The opening greeting is the harness's, and the user's own tool calls are a part of what the user did. */
function readTurn(logged: Fields, at: number): Message {
  const message = readMessage(logged);
  const { role, text, calls, results, time } = message;
  if (at === 0 && role === 'assistant' && calls.length === 0 && !logged.usage && !message.usage?.cost_usd)
    return makeMessage('other');
  if (role === 'tool' && logged.requestor === 'user')
    return makeMessage('user', { text: `[result] ${results[0]?.text}`, time });
  if (role !== 'user') return message;
  return makeMessage('user', {
    text: joinTexts([text, ...calls.map(({ name, args }) => `[call] ${describeCall(name, args)}`)]),
    time,
  });
}
