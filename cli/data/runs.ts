import { listOf } from '../../model/text.js';
import type { Store } from '../../store/store.js';
import { analysisCommands } from '../analysis.js';
import { type Command, command } from '../command.js';
import { readTextOptions } from '../flags.js';
import { ENCODING_OPTION, FORMAT_OPTION, REPEATABLE, RUN_ARGUMENT, withStore } from '../options.js';

async function report(message: string): Promise<void> {
  (await import('../print.js')).inform(message);
}

/** So that questions, and those who open the database directly, find them there. */
async function saveFindings(store: Store): Promise<void> {
  await (await import('../../analysis/detectors/refresh.js')).saveFindings(store);
}

const rename = command({
  name: 'rename <run> <name>',
  describe: 'Give a run or a system another name',
  options: (parser) =>
    parser.positional('run', RUN_ARGUMENT).positional('name', { type: 'string', demandOption: true }),
  run: (args) =>
    withStore(args, async (store) => {
      const { updateRun } = await import('../../store/runs.js');
      await report(`The run is now named ${await updateRun(store, args.run, { name: args.name })}.`);
      await saveFindings(store);
    }),
});

const remove = command({
  name: 'remove <run>',
  describe: 'Take a run out of the store; its logs and labels are kept',
  options: (parser) => parser.positional('run', RUN_ARGUMENT),
  run: (args) =>
    withStore(args, async (store) => {
      const { removeRun } = await import('../../store/runs.js');
      await report(`Removed ${await removeRun(store, args.run)}. Its logs and labels are kept.`);
      await saveFindings(store);
    }),
});

const set = command({
  name: 'set <run>',
  describe: "Set a run's or a system's colour or display name, or hide it from analyses that don't name it",
  options: (parser) =>
    parser.positional('run', RUN_ARGUMENT).options({
      color: { type: 'string', requiresArg: true, describe: 'As #rrggbb' },
      'display-name': { type: 'string', describe: 'What figures and paper tables call it; "" takes it away' },
      hidden: { type: 'boolean', describe: 'Hide the run; --no-hidden shows it again' },
    }),
  run: (args) =>
    withStore(args, async (store) => {
      const { updateRun } = await import('../../store/runs.js');
      const { color, hidden, displayName } = args;
      await report(`Updated ${await updateRun(store, args.run, { color, hidden, displayName })}.`);
    }),
});

const group = command({
  name: 'group [name] [runs..]',
  describe: 'Save runs as seeds of one system, or list the saved systems',
  options: (parser) =>
    parser
      .positional('name', { type: 'string', describe: "The system's name" })
      .positional('runs', { type: 'string', array: true, describe: 'A part of a name takes every run that has it' })
      .options({
        pattern: { type: 'string', requiresArg: true, describe: "A regular expression for the seed's part of a name" },
        'by-settings': { type: 'boolean', describe: 'Group the runs that differ in no setting but the seed' },
        ...FORMAT_OPTION,
      })
      .example('$0 runs group base base-1 base-2', 'By hand')
      .example("$0 runs group --pattern 'seed\\d+'", 'base-seed1 and base-seed2 become base, and so on'),
  run: (args) =>
    withStore(args, async (store) => {
      const { groupRuns, listSavedSystems } = await import('../../analysis/save-systems.js');
      const { systemsTable } = await import('../../reports/tables/runs.js');
      const { name, runs, pattern, bySettings } = args;
      const isAsked = name !== undefined || pattern !== undefined || bySettings;
      const result = await (isAsked ? groupRuns(store, { name, runs, pattern, bySettings }) : listSavedSystems(store));
      await (await import('../print.js')).print(args.format, result, () => systemsTable(result));
    }),
});

const ungroup = command({
  name: 'ungroup <systems..>',
  describe: 'Forget saved systems; their runs stay',
  options: (parser) => parser.positional('systems', { type: 'string', array: true, demandOption: true }),
  run: (args) =>
    withStore(args, async (store) => {
      await (await import('../../analysis/save-systems.js')).ungroupRuns(store, args.systems);
      await report(`The seeds of ${listOf(args.systems)} are runs of their own again.`);
    }),
});

const baselines = command({
  name: 'baselines [file]',
  describe: 'Save scores reported elsewhere, to cite beside the runs, or list them',
  options: (parser) =>
    parser.positional('file', { type: 'string', describe: 'A table of name, slice, score and source' }).options({
      benchmark: {
        type: 'string',
        requiresArg: true,
        describe: "Whose scores they are (default: the store's only one)",
      },
      remove: { ...REPEATABLE, describe: 'Take out the baseline of this name' },
      ...ENCODING_OPTION,
      ...FORMAT_OPTION,
    }),
  run: (args) =>
    withStore(args, async (store) => {
      const { importBaselines, listBaselines, removeBaselines } = await import('../../analysis/baselines/save.js');
      const { baselinesTable } = await import('../../reports/tables/baselines.js');
      const { file, benchmark, remove } = args;
      if (remove) await removeBaselines(store, remove, benchmark);
      const options = { ...(await readTextOptions(args)), benchmark };
      const result = file === undefined ? listBaselines(store) : await importBaselines(store, file, options);
      await (await import('../print.js')).print(args.format, result, () => baselinesTable(result));
    }),
});

export const runsCommand: Command = (parser) =>
  parser.command('runs', 'List, rename, group or remove runs, and set baselines', (runs) => {
    for (const add of [...analysisCommands('runs'), rename, remove, set, group, ungroup, baselines]) add(runs);
  });
