import { execFileSync, spawnSync } from 'node:child_process';
import { packagePath } from '../store/package-path.js';

export const CLI = packagePath('dist', 'cli', 'main.js');

/** Extra certificates are parsed at every start, which would flatter all ratios to a bare start. */
export const ENV = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export const PRINT_PEAK = `data:text/javascript,process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

export const readPeak = (stderr: string): number => Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;

export interface Measured {
  seconds: number;
  output: string;
  peakMegabytes: number;
}

/** Times a whole Node process. */
export function measure(args: readonly string[], withMemory = false): Measured {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...(withMemory ? ['--import', PRINT_PEAK] : []), ...args],
    {
      env: ENV,
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    },
  );
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  const peakMegabytes = readPeak(stderr);
  return { seconds: (performance.now() - start) / 1000, output: stdout.trim(), peakMegabytes };
}

const PYTHON = process.env.PYTHON ?? 'python3';

export function hasPandas(): boolean {
  return spawnSync(PYTHON, ['-c', 'import pandas']).status === 0;
}

/** The seconds of a whole Python process. */
export function measurePython(args: readonly string[]): number {
  const start = performance.now();
  execFileSync(PYTHON, args);
  return (performance.now() - start) / 1000;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}
