import type { Options } from 'yargs';
import { listFlags } from '../analysis/options.js';
import { UsageError } from '../model/errors.js';
import type { Analysis } from '../reports/analyses/declaration.js';
import { ANALYSES } from '../reports/analyses/index.js';
import { FORMATS } from '../reports/tables/table.js';
import type { GatedAnswer } from './answer.js';
import type { Command } from './command.js';
import { command } from './command.js';
import { declareFlags, readFlags } from './flags.js';
import { MAKERS } from './judge/making.js';
import { FORMAT_OPTION, withStore } from './options.js';

const GATE_FAILED = 3;

const TASK_LIST_OUTPUT: Record<string, Options> = {
  output: { alias: 'o', type: 'string', requiresArg: true, describe: "Write the harness's task list here" },
};

/** The commands of the declared analyses: those at the top, or those under one command. */
export function analysisCommands(under?: Analysis['under']): Command[] {
  return ANALYSES.filter((analysis) => analysis.under === under).map(analysisCommand);
}

/** A question on Spark must not open, migrate or fail on a store that happens to be here. */
const withoutStore: typeof withStore = async (args, work) => {
  if (args.store !== undefined)
    throw new UsageError('--spark reads its folder in place of a store. Leave out --store.');
  const [{ Store }, { layoutOf }] = await Promise.all([import('../store/store.js'), import('../store/layout.js')]);
  await work(new Store(layoutOf()));
};

function analysisCommand(analysis: Analysis): Command {
  const { name, summary, options, layout, positional, under, examples = [], listsTasks } = analysis;
  const canList = listsTasks || 'episodes' in options;
  const formats = canList ? ([...FORMATS, 'tasklist'] as const) : FORMATS;
  return command({
    name: name === under ? ['list', '$0'] : `${name}${positional ? ` [${positional}..]` : ''}`,
    describe: summary,
    options: (parser) => {
      if (positional)
        parser.positional(positional, { type: 'string', array: true, describe: 'In order: A, B and any more' });
      return parser
        .options({
          ...declareFlags({ ...layout, ...options, ...MAKERS[name]?.options }),
          ...(canList && TASK_LIST_OUTPUT),
          format: { ...FORMAT_OPTION.format, choices: formats },
        })
        .example(examples.map(([words, does]) => [['$0', under, name, words].filter(Boolean).join(' '), does]));
    },
    run: async (args) => {
      const flag = listFlags(options).find(({ option }) => option === positional)?.flag;
      const merged = positional && flag ? { ...args, [flag]: [args[positional] ?? [], args[flag] ?? []].flat() } : args;
      const [given, laidOut] = [await readFlags(options, merged), await readFlags(layout, args)];
      await (given.spark === undefined ? withStore : withoutStore)(args, async (store) => {
        const { printAnswer } = await import('./answer.js');
        const format = args.format === 'tasklist' ? 'table' : args.format;
        if ((await MAKERS[name]?.run(store, args, format)) === false) return;
        const answer = await analysis.answer(store, given);
        const result: GatedAnswer = answer.result;
        if (result.gate?.passed === false) process.exitCode = GATE_FAILED;
        const file = typeof args.output === 'string' ? args.output : undefined;
        if (file !== undefined || args.format === 'tasklist') {
          const { listAnswerTasks, printTaskList, saveTaskList } = await import('./task-list.js');
          const tasks = await listAnswerTasks(store, result, listsTasks);
          if (file !== undefined) saveTaskList(file, tasks);
          if (args.format === 'tasklist') return printTaskList(tasks, result);
        }
        await printAnswer(args.format, answer, laidOut);
      });
    },
  });
}
