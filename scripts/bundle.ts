import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build, normalizePath, type Plugin } from 'vite';
import { packagePath } from '../store/package-path.js';

/** Loading the hundreds of small files of these takes longer than most commands do, so they are bundled. */
const BUNDLED = [
  ...['@duckdb/node-api', 'yargs', 'zod', 'string-width', 'picocolors', 'cli-progress', 'jstat', 'vega', 'vega-lite'],
  ...['saxes', 'pickleparser', 'image-dimensions', '@lezer/common', '@lezer/python', 'csv-parse'],
];
const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
const external = Object.keys(dependencies).filter((name) => !BUNDLED.includes(name));

/**
 * Each file costs Node about a millisecond, and a question would load over a hundred. So each of these is one file,
 * with all that it imports and that no earlier one has.
 */
const SHARED_CHUNKS = {
  start: ['cli/program.ts'],
  store: ['store/store.ts', 'store/runs.ts'],
  answering: ['analysis/detectors/refresh.ts', 'cli/print.ts'],
  scope: ['analysis/scoped.ts', 'analysis/selection.ts', 'analysis/detectors/list.ts', 'model/secrets.ts'],
  scores: ['analysis/task-sums.ts', 'analysis/listing.ts', 'analysis/slices.ts', 'analysis/comparisons/verdict.ts'],
  tables: ['files/tables/read-table.ts', 'model/run.ts'],
  ingest: ['api/ingest.ts'],
};

/** yargs lays out a command's help whenever it runs the command, for a handler that may ask for it. None of ours does. */
const lightYargs: Plugin = {
  name: 'light-yargs',
  enforce: 'pre',
  // Our help is plain ASCII, which needs none of string-width's slow set-up.
  resolveId: (id, importer) =>
    id === 'string-width' && /node_modules.(yargs|cliui|wrap-ansi)/.test(importer ?? '') ? '\0width' : null,
  load: (id) => (id === '\0width' ? 'export default (text) => text.length;' : null),
  transform: (code, id) => (id.endsWith('yargs/build/lib/command.js') ? code.replace('.cacheHelpMessage()', '') : null),
};

/** To `import` one of Node's modules loads all of its lazy parts, such as web streams, and `require` does not. */
const requireBuiltIns: Plugin = {
  name: 'require-built-ins',
  enforce: 'pre',
  resolveId: (id, _importer, { kind }) =>
    kind === 'import-statement' && isBuiltin(id) && id !== 'node:module' ? `\0built-in/${id}` : null,
  load: (id) =>
    id.startsWith('\0built-in/')
      ? `module.exports = process.getBuiltinModule('${id.replace('\0built-in/', '')}');`
      : null,
};

/** Writes each of `input` into `dist`, under its key. */
async function bundle(input: Record<string, string>, chunks: Record<string, string[]>): Promise<void> {
  const groups = Object.entries(chunks).map(([name, files], at, all) => ({
    name,
    test: (id: string) => files.some((file) => normalizePath(packagePath(file)) === id),
    priority: all.length - at,
  }));
  await build({
    root: packagePath(),
    configFile: false,
    plugins: [lightYargs, requireBuiltIns],
    logLevel: 'warn',
    ssr: { noExternal: true, external },
    build: {
      ssr: true,
      target: 'node20',
      emptyOutDir: false,
      license: { fileName: 'licenses.md' },
      rolldownOptions: {
        input,
        output: {
          entryFileNames: '[name].js',
          chunkFileNames: 'chunks/[name]-[hash].js',
          codeSplitting: { groups },
          comments: { legal: true, annotation: false, jsdoc: false },
          // V8 reads a file that has one other character as UTF-16.
          minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
        },
      },
    },
  });
}

export async function bundleForNode(): Promise<void> {
  // A thread is bundled apart, as the shared chunks would make each one load DuckDB. The last list of licences is whole.
  await bundle({ 'reading-thread': 'api/reading-thread.ts' }, {});
  await bundle({ index: 'index.ts', 'cli/main': 'cli/main.ts', 'spark-task': 'api/spark/task.ts' }, SHARED_CHUNKS);
}
