import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { EpisodeSummary } from '../../analysis/episode-summaries.js';
import type { Scope } from '../../analysis/scope.js';
import { select } from '../../analysis/selection.js';
import { groupBy, unique } from '../../model/collections.js';
import type { Episode } from '../../model/episode.js';
import { messageOf } from '../../model/errors.js';
import type { Ref } from '../../model/ref.js';
import type { Run } from '../../model/run.js';
import { count } from '../../model/text.js';
import { readEpisodes } from '../../store/episode-reader.js';
import { trackProgress } from '../../store/progress.js';
import type { Store } from '../../store/store.js';
import { type ImageSource, trajectoryOf } from './atif-trajectory.js';

export interface AtifExport {
  episodes: number;
  frames: number;
  notes: string[];
}

const EPISODES_PER_READ = 100;
const LONGEST_NAME = 80;

/** Writes `<run>/<task>.json` for each chosen episode, with its frames in `<run>/images/<task>/`. */
export async function exportAtif(store: Store, scope: Scope, out: string): Promise<AtifExport> {
  const { runs, entries, notes } = await select(store, scope);
  const started = entries.filter((entry) => entry.started);
  const entriesOf = groupBy(started, (entry) => entry.run_id);
  const written = { episodes: 0, frames: 0 };
  const lost: string[] = [];
  const folders = new Set<string>();
  const advance = trackProgress(store, 'Exporting', started.length);
  for (const run of runs.filter(({ run_id }) => entriesOf.has(run_id))) {
    const folder = join(out, freeFileName(run.run, folders));
    const stems = new Set<string>();
    await mkdir(folder, { recursive: true });
    for await (const episode of readInBatches(store, entriesOf.get(run.run_id) ?? [])) {
      const stem = freeFileName(episode.task_id + (episode.attempt > 1 ? `.attempt-${episode.attempt}` : ''), stems);
      const images = await copyFrames(store, run, episode, { folder, stem }, lost);
      await writeFile(join(folder, `${stem}.json`), `${JSON.stringify(trajectoryOf(run, episode, images), null, 2)}\n`);
      advance();
      written.episodes++;
      written.frames += images.size;
    }
  }
  const losses = lost.length > 0 ? [`${count(lost.length, 'frame')} could not be copied. ${lost[0]}`] : [];
  return { ...written, notes: [...notes, ...losses] };
}

export async function* readInBatches(store: Store, entries: readonly EpisodeSummary[]): AsyncGenerator<Episode> {
  for (let from = 0; from < entries.length; from += EPISODES_PER_READ) {
    const ids = entries.slice(from, from + EPISODES_PER_READ).map(({ episode_id }) => episode_id);
    const episodes = await store.read((database) => readEpisodes(database, ids));
    yield* episodes.sort((a, b) => ids.indexOf(a.episode_id) - ids.indexOf(b.episode_id));
  }
}

async function copyFrames(
  store: Store,
  run: Run,
  { steps }: Episode,
  { folder, stem }: { folder: string; stem: string },
  lost: string[],
): Promise<Map<Ref, ImageSource>> {
  const refs = steps.flatMap((step) => [
    step.frame_seen,
    ...step.actions.flatMap((a) => [a.frame_before, a.frame_after]),
  ]);
  const images = new Map<Ref, ImageSource>();
  for (const ref of unique(refs).filter((frame) => frame !== null)) {
    const frame = await store.media.frame(run.root, ref).catch((error: unknown) => void lost.push(messageOf(error)));
    if (!frame) continue;
    if (images.size === 0) await mkdir(join(folder, 'images', stem), { recursive: true });
    const name = `${images.size + 1}.${frame.type.replace('image/', '')}`;
    await writeFile(join(folder, 'images', stem, name), frame.bytes);
    images.set(ref, { media_type: frame.type, path: `images/${stem}/${name}` });
  }
  return images;
}

/** A name that every file system takes and that an ingest does not pass over, unique in any letter case. */
function freeFileName(wanted: string, taken: Set<string>): string {
  const plain = wanted
    .replace(/[^\w.-]+/g, '_')
    .slice(0, LONGEST_NAME)
    .replace(/^[.-]|\.$/g, '_')
    .replace(/^(?=(?:con|prn|aux|nul|com\d|lpt\d|node_modules|__macosx|__pycache__|result|config)(?:\.|$)|$)/i, '_');
  let name = plain;
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${plain}-${number}`;
  taken.add(name.toLowerCase());
  return name;
}
