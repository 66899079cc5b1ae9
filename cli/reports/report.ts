import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { SCOPE } from '../../analysis/scope.js';
import { UsageError } from '../../model/errors.js';
import { count } from '../../model/text.js';
import { INTERVALS } from '../../reports/analyses/declaration.js';
import { PRICES_OPTION } from '../../reports/figures/options.js';
import { FIGURE_FORMATS } from '../../reports/render/formats.js';
import { command } from '../command.js';
import { declareFlags, readFlags } from '../flags.js';
import { REPEATABLE, withStore } from '../options.js';
import { FOLDER_OPTION } from './options.js';

const OPTIONS = { ...INTERVALS, prices: PRICES_OPTION, ...SCOPE };

export const reportCommand = command({
  name: 'report [file]',
  describe: "The paper's tables, figures and numbers, and one page that shows them",
  options: (parser) =>
    parser
      .positional('file', { type: 'string', describe: 'A report file (default: the tables of each benchmark)' })
      .options({
        ...FOLDER_OPTION,
        title: { type: 'string', requiresArg: true, describe: "The page's heading" },
        'figure-format': { ...REPEATABLE, choices: FIGURE_FORMATS, describe: 'By default pdf and svg' },
        font: { type: 'string', requiresArg: true, describe: 'A font file for Chinese or other text in figures' },
        strict: { type: 'boolean', describe: 'Exit with 1 if anything is left out, or on a warning' },
        ...declareFlags(OPTIONS),
      })
      .example('$0 report -o paper', 'Everything that the logs support')
      .example('$0 report paper/report.json -o paper', 'Remake what that file lists, edited or not'),
  run: (args) =>
    withStore(args, async (store) => {
      const { file, output: out, title, font, figureFormat: formats } = args;
      if (file && statSync(file, { throwIfNoEntry: false })?.isDirectory()) {
        throw new UsageError(
          `${file} is a folder, not a report file. For results, run \`trajscope ingest\` on it first.`,
        );
      }
      if (file && 'run' in args) throw new UsageError('A report file names its own runs. Edit it, or leave out --run.');
      const { report } = await import('../../api/reports.js');
      const { inform } = await import('../print.js');
      // Commands end up in files that are shared, so they name no folder of this machine.
      const options = { ...(await readFlags(OPTIONS, args, basename)), file, out, title, font, formats };
      const result = await report(store, options);
      for (const { path, reason } of result.left_out) inform(`Left out ${path}: ${reason}`);
      for (const warning of result.warnings) inform(`Warning: ${warning}`);
      const made = (type: string): string =>
        count(result.made.filter((path) => path.split('/').at(-2) === `${type}s`).length, type);
      process.stdout.write(`Wrote ${made('table')} and ${made('figure')}. Open ${join(out, 'index.html')}\n`);
      if (args.strict && result.left_out.length + result.warnings.length > 0) process.exitCode = 1;
    }),
});
