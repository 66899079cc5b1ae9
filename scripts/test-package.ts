import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { packagePath } from '../store/package-path.js';
import { withViewer } from './start-viewer.js';

// Installs the package in an empty folder and uses it as a user would. With --git, from the last commit.
const folder = mkdtempSync(join(tmpdir(), 'trajscope-package-'));
const installed = join(folder, 'node_modules', 'trajscope');
const command = join(installed, 'dist', 'cli', 'main.js');
const env = { ...process.env, TRAJSCOPE_STORE: '' };

const node = (args: string[], cwd = folder): string =>
  execFileSync(process.execPath, args, { cwd, env, encoding: 'utf8' });
const npm = (args: string[], cwd = folder): string => node([process.env.npm_execpath ?? 'npm', ...args], cwd);

function tarball(): string {
  npm(['run', 'build'], packagePath());
  const listing = npm(['pack', '--ignore-scripts', '--json', '--pack-destination', folder], packagePath());
  const [{ filename, files }]: [{ filename: string; files: { path: string }[] }] = JSON.parse(
    listing.slice(listing.search(/^\[/m)),
  );
  const needed =
    /^(dist\/|docs\/|spark\/driver\.py$|fixtures\/demo\/|fixtures\/(README\.md|demo-verdicts\.json)$|README\.md$|LICENSE$|package\.json$)/;
  assert.deepEqual(
    files.filter(({ path }) => !needed.test(path)),
    [],
  );
  // Nothing here starts Spark, so nothing else would miss these.
  for (const name of ['spark/driver.py', 'dist/spark-task.js'])
    assert(
      files.some(({ path }) => path === name),
      name,
    );
  return join(folder, filename);
}

function checkViewer(name: string): Promise<void> {
  return withViewer([command, name], { cwd: folder, env }, async (page, url) => {
    await page.goto(url);
    await page.getByText('scripted-pointer').first().waitFor();
  });
}

const PROGRAM = `
import { type BreakdownRow, breakdown, openStore } from 'trajscope';
const store = await openStore();
const rows: BreakdownRow[] = (await breakdown(store, { by: ['account'] })).rows;
// @ts-expect-error The types must be real ones, which know the denominators.
await breakdown(store, { denominator: 'all' }).catch(() => null);
console.log(rows.length);
store.close();
`;

const PLUGIN = `
import type { Plugin } from 'trajscope';
// @ts-expect-error A format needs a version.
export const wrong: Plugin = { formats: [{ name: 'x', find: () => [] }] };
export default { detectors: [{ name: 'x', version: 1, check: ({ steps }) => (steps.length > 0 ? [] : null) }] } satisfies Plugin;
`;

/** With the plug-in that the manual shows, so that the manual is tested too. */
function checkPlugin(): void {
  const manual = readFileSync(join(installed, 'docs', 'formats', 'plugins.md'), 'utf8');
  writeFileSync(join(folder, 'tally.mjs'), /```js\n(.*?)```/s.exec(manual)?.[1] ?? '');
  mkdirSync(join(folder, 'tallies'));
  writeFileSync(join(folder, 'tallies', 'a.tally'), '1\npyautogui.click(0, 0)\n');
  const run = (...args: string[]): string => node([command, ...args, '--store', 'plugged', '--format', 'json']);
  run('ingest', 'tallies', '--plugin', './tally.mjs');
  assert.match(run('ingest'), /Pass --plugin .*tally\.mjs/);
  assert.deepEqual(JSON.parse(run('sql', 'SELECT task_id, detector, step FROM findings')).rows, [
    { task_id: 'a', detector: 'plugin:corner', step: 1 },
  ]);
}

async function checkMcp(): Promise<void> {
  const client = new Client({ name: 'test', version: '1' });
  const args = [command, 'mcp', '--labeller', 'agent'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: folder }));
  const call = async (name: string, given: Record<string, unknown>): Promise<Record<string, unknown>[]> => {
    const {
      content: [first],
      isError,
    } = await client.callTool({ name, arguments: given });
    assert(first?.type === 'text' && !isError, JSON.stringify(first));
    return JSON.parse(/^\{.*\}$/ms.exec(first.text)?.[0] ?? '').rows;
  };
  try {
    const [row] = await call('breakdown', { runs: ['scripted-pointer'] });
    const [first] = await call('episodes', { selector: row?.selector, where: ['step_count>1'] });
    const episode = { run: first?.run, task: first?.task_id };
    const { content } = await client.callTool({ name: 'frame', arguments: { ...episode, step: 2 } });
    assert.equal(content[1]?.type, 'image');
    await call('add_label', { ...episode, label: 'planning' });
    assert.deepEqual(await call('sql', { query: 'SELECT labeller, by_model FROM labels' }), [
      { labeller: 'model:agent', by_model: true },
    ]);
  } finally {
    await client.close();
  }
}

try {
  assert.doesNotMatch(
    readFileSync(packagePath('package-lock.json'), 'utf8'),
    /"resolved"/,
    'the lock file names a registry',
  );
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  const source = process.argv.includes('--git') ? `git+${pathToFileURL(packagePath())}` : tarball();
  npm(['install', '--no-audit', '--no-fund', '--prefer-offline', source, '@types/node@20']);

  assert.match(npm(['exec', '--no', '--', 'trajscope', 'ingest', join(installed, 'fixtures', 'demo')]), /^3 runs/);
  node([command, 'figure', 'breakdown', '--by', 'app', '-o', 'figure.pdf']);
  assert.match(readFileSync(join(folder, 'figure.pdf'), 'latin1'), /^%PDF.*FontFile2/s);
  await checkViewer('demo');
  await checkViewer('view');

  checkPlugin();
  await checkMcp();

  writeFileSync(join(folder, 'use.ts'), PROGRAM);
  writeFileSync(join(folder, 'plugin.ts'), PLUGIN);
  node([
    packagePath('node_modules', 'typescript', 'bin', 'tsc'),
    'use.ts',
    'plugin.ts',
    '--strict',
    '--module',
    'nodenext',
    '--types',
    'node',
    '--skipLibCheck',
  ]);
  assert.equal(node(['use.js']), '6\n');
  console.log(
    'The installed package runs the demo, an ingest, the viewer, a PDF figure, a plug-in, the MCP server and a typed import.',
  );
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
