import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CLI, measure } from './process.js';

const LINE_CHARS = 60_000_000;
const LOG_COUNTS = [15, 30];

function writeLogs(run: string, count: number, isPacked: boolean): void {
  for (let task = 0; task < count; task++) {
    const response = ''.padEnd(LINE_CHARS, `step ${task} of a long reply `);
    const line = `${JSON.stringify({ step_num: 1, action: 'DONE', response })}\n`;
    const folder = join(run, 'os', `task-${task}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, isPacked ? 'traj.jsonl.gz' : 'traj.jsonl'), isPacked ? gzipSync(line) : line);
    writeFileSync(join(folder, 'result.txt'), '1\n');
  }
}

/** The peak memory of a first ingest of scripted logs of one very long line each, which must not grow with their number. */
export function measureLongLines(folder: string): [what: string, figure: string][] {
  const root = join(folder, 'long-lines');
  return [false, true].flatMap((isPacked) =>
    LOG_COUNTS.map((count): [string, string] => {
      try {
        writeLogs(join(root, 'run'), count, isPacked);
        // Each thread holds one log whole, so their number is fixed.
        const args = ['ingest', join(root, 'run'), '--threads', '2', '--store', join(root, 'store')];
        const { peakMegabytes } = measure([CLI, ...args], true);
        const logs = `${count} ${isPacked ? 'gzipped ' : ''}logs with a line of ${LINE_CHARS / 1e6}M characters`;
        return [`peak memory for ${logs}`, `${peakMegabytes.toFixed(0)} MB`];
      } finally {
        rmSync(root, { recursive: true, force: true });
      }
    }),
  );
}
