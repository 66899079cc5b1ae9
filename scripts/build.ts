import { chmodSync, rmSync } from 'node:fs';
import { build } from 'vite';
import { packagePath } from '../store/package-path.js';
import { bundleForNode } from './bundle.js';
import { runNode } from './run.js';

rmSync(packagePath('dist'), { recursive: true, force: true });
runNode([packagePath('node_modules', 'typescript', 'bin', 'tsc'), '--emitDeclarationOnly']);
await build({
  root: packagePath('viewer', 'app'),
  configFile: packagePath('vite.config.ts'),
  logLevel: 'warn',
  build: { license: { fileName: 'licenses.md' } },
});
await bundleForNode();
chmodSync(packagePath('dist', 'cli', 'main.js'), 0o755);
