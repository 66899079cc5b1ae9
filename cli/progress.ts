import { SingleBar } from 'cli-progress';
import { watchProgress } from '../store/progress.js';
import type { Store } from '../store/store.js';

export const BAR_STYLE = { clearOnComplete: true, barCompleteChar: '█', barIncompleteChar: '░' };

/** Shows the store's long work as a bar on standard error, which goes when that work is done. The result clears it too. */
export function showProgress(store: Store, stream: NodeJS.WritableStream = process.stderr): () => void {
  const bar = new SingleBar({
    format: '{title} {bar} {value}/{total}',
    ...BAR_STYLE,
    linewrap: true,
    stream,
  });
  // Work within other work, such as a report's comparison, takes the bar until it is done.
  const open = new Map<string, [total: number, done: number]>();
  let shown: string | undefined;
  watchProgress(store, (title, done, total) => {
    if (done < total) open.set(title, [total, done]);
    else open.delete(title);
    const [latest, counts] = [...open].at(-1) ?? [];
    if (latest !== shown) {
      bar.stop();
      if (counts) bar.start(...counts, { title: latest });
    } else if (counts) bar.update(counts[1]);
    shown = latest;
  });
  return () => bar.stop();
}
