import { basename, join } from 'node:path';
import { withViewer } from '../scripts/start-viewer.js';
import { writeEpisode } from './generate.js';
import { CLI, ENV, quantile } from './process.js';

const EPISODES = 7;
const TIMEOUT = { timeout: 120_000 };

export interface Watched {
  results: string;
  store: string;
  run: string;
  /** A folder of that run, which stands for an app of its own and has an episode already. */
  app: string;
  pauseSeconds: number;
}

/** Seconds from the writing of an episode until the Episodes page of `view --watch` lists it. */
export function measureWatch({
  results,
  store,
  run,
  app,
  pauseSeconds,
}: Watched): Promise<{ median: number; longest: number }> {
  return withViewer([CLI, 'view', results, '--watch', '--store', store], { env: ENV }, async (page, url) => {
    await page.goto(`${url}#/episodes?run=${run}&where=app%3D${basename(app)}`);
    await page.locator('main tr').getByText(basename(app)).first().waitFor(TIMEOUT);
    const times: number[] = [];
    for (let added = 1; added <= EPISODES; added++) {
      // The pauses differ, so that some episodes arrive during a poll, as they do in use.
      await page.waitForTimeout(1000 * pauseSeconds * (1 + added / EPISODES));
      const start = performance.now();
      writeEpisode(join(app, `watched-${added}`), 100 + added);
      // Playwright's own waits look at ever longer intervals.
      await page.evaluate(`(async () => {
        const end = Date.now() + ${TIMEOUT.timeout};
        while (!document.querySelector('main').textContent.includes('watched-${added}')) {
          if (Date.now() > end) throw new Error('The episode never appeared');
          await new Promise((next) => setTimeout(next, 10));
        }
      })()`);
      times.push((performance.now() - start) / 1000);
    }
    return { median: quantile(times, 0.5), longest: Math.max(...times) };
  });
}
