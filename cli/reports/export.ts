import { SCOPE } from '../../analysis/scope.js';
import { count } from '../../model/text.js';
import { EXPORT_FORMATS } from '../../reports/exports/formats.js';
import { MESSAGES } from '../../reports/exports/messages/options.js';
import { command } from '../command.js';
import { declareFlags, readFlags } from '../flags.js';
import { withStore } from '../options.js';
import { FOLDER_OPTION } from './options.js';

const OPTIONS = { ...MESSAGES, ...SCOPE };

export const exportCommand = command({
  name: 'export',
  describe: 'Write the data as Parquet, Arrow, CSV, ATIF or chat messages, or the viewer as a static site',
  options: (parser) =>
    parser
      .options({
        to: { choices: EXPORT_FORMATS, demandOption: true, describe: 'The format' },
        ...FOLDER_OPTION,
        ...declareFlags(OPTIONS),
      })
      .example('$0 export --to parquet -o data', 'Every view, partitioned by run')
      .example('$0 export --to messages -o sft --shortest --drop-wasted', 'The best pass of each task, for fine-tuning')
      .example('$0 export --to site -o site --where outcome=fail', 'The failures, for a file server'),
  run: (args) =>
    withStore(args, async (store) => {
      const { exportStore } = await import('../../api/reports.js');
      const { informNotes } = await import('../print.js');
      const options = { ...(await readFlags(OPTIONS, args)), to: args.to, out: args.output };
      const result = await exportStore(store, options);
      informNotes(result.notes);
      const counts = Object.entries(result.counts).map(([name, size]) => count(size, name.slice(0, -1), name));
      process.stdout.write(`Wrote ${counts.join(', ')} to ${args.output}\n`);
    }),
});
