import { causeOf } from '../files/disk.js';
import type { LogFiles } from '../files/log-files.js';
import { MediaReader } from '../files/media.js';
import type { Episode } from '../model/episode.js';
import type { Verdict } from '../model/finding.js';
import { LIMITS } from '../model/limits.js';
import type { Notice } from '../model/notice.js';
import { count } from '../model/text.js';
import { EpisodeChunker, type EpisodeChunks, type EpisodeColumns } from '../store/episode-chunks.js';
import { type Content, describeContent } from '../store/identity/content.js';
import type { RunRecord } from '../store/run-records.js';
import { isInShard } from '../store/shard.js';
import { type EpisodeDraft, finishEpisode } from './draft.js';
import { fitScores } from './formats/shared/score-scale.js';
import type { ChangedSource } from './plan.js';
import { isTelling, type Probes, probeOf, wantsProbe } from './probes.js';
import { Reading } from './reading.js';
import { nameTargets } from './targets.js';

export type BatchSource = Pick<ChangedSource, 'source' | 'path' | 'read' | 'job' | 'scoreMax' | 'encoding' | 'keeps'>;

/** A batch is handed on in parts of about this size, since a small file may unpack to a large log. */
const BYTES_PER_PART = 4_000_000;

/** Some sources of one run. */
export interface Batch {
  record: RunRecord;
  probes: Probes;
  sources: readonly BatchSource[];
}

export interface BatchTools {
  files: LogFiles;
  columns: EpisodeColumns;
  /** The episode has only the task facts of its own log: catalogues are merged in later. */
  verdictsOn(episode: Episode): Verdict[];
}

/** What the run's ledger needs of it. */
export interface ReadEpisode extends Pick<Episode, 'task_id' | 'attempt'> {
  content: Content;
  isStated: boolean;
}

export interface ReadSource {
  episodes: ReadEpisode[];
  notices: Notice[];
  /** Null where the run has enough of them. */
  probe: string | null;
}

/** The next few of a batch's sources, as plain data. */
export interface ReadPart {
  sources: ReadSource[];
  chunks: EpisodeChunks;
  /** About the memory that it takes. */
  bytes: number;
}

/** All the work on sources that needs neither the database nor any other batch. A thread keeps one for all its batches. */
export class BatchReader {
  private readonly chunker: EpisodeChunker;

  constructor(private readonly tools: BatchTools) {
    this.chunker = new EpisodeChunker(tools.columns);
  }

  async *read(batch: Batch): AsyncGenerator<ReadPart> {
    const own = { ...batch, probes: { ...batch.probes } };
    const media = new MediaReader(this.tools.files);
    let sources: ReadSource[] = [];
    for (const source of batch.sources) {
      sources.push(await this.readSource(source, own, media));
      const { bytes } = this.chunker;
      if (bytes < BYTES_PER_PART && source !== batch.sources.at(-1)) continue;
      yield { sources, chunks: this.chunker.finish(), bytes };
      sources = [];
    }
  }

  private async readSource(
    { source, path, read, scoreMax, encoding, keeps }: BatchSource,
    { record: { run, run_id, root, own_benchmark: benchmark }, probes }: Batch,
    media: MediaReader,
  ): Promise<ReadSource> {
    const isKept = (task_id: string): boolean => keeps !== false && isInShard(keeps, task_id);
    const reading = new Reading(this.tools.files, encoding);
    const drafts = await readSafely(read, path, reading);
    const probe = wantsProbe(probes, source, isTelling(drafts)) ? probeOf(drafts) : null;
    if (probe !== null) probes[source] = probe;
    const episodes: ReadEpisode[] = [];
    for (const draft of fitScores(drafts, scoreMax, path, reading)) {
      if (!isKept(draft.task_id)) continue;
      const episode = finishEpisode(draft, {
        episode_id: 0,
        run,
        run_id,
        benchmark,
        source,
        attempt: draft.attempt ?? 1,
      });
      await nameTargets(episode, root, media, reading);
      const thoughts = episode.steps.map(({ thought }) => thought).filter((thought) => thought !== null);
      const content = describeContent(episode, episode.fingerprint, thoughts);
      this.chunker.add(episode, content, this.tools.verdictsOn(episode));
      const { task_id, attempt } = episode;
      episodes.push({ task_id, attempt, content, isStated: draft.attemptStated ?? false });
    }
    const onlyTask = findOnlyTask(drafts);
    const notices = reading.notices
      .map((notice) => ({ ...notice, task_id: notice.task_id ?? onlyTask }))
      .filter(({ task_id }) => task_id === null || isKept(task_id));
    return { episodes, notices, probe };
  }
}

function findOnlyTask(drafts: readonly EpisodeDraft[]): string | null {
  const task_id = drafts[0]?.task_id ?? null;
  return drafts.every((draft) => draft.task_id === task_id) ? task_id : null;
}

async function readSafely(read: BatchSource['read'], path: string, reading: Reading): Promise<EpisodeDraft[]> {
  try {
    return (await read(reading)).map((draft) => {
      if ((draft.steps?.length ?? 0) <= LIMITS.steps) return draft;
      const message = `only the score was kept: the episode is over the limit of ${count(LIMITS.steps, 'step')}`;
      reading.warn('too_large', path, message, { task_id: draft.task_id });
      return { ...draft, steps: null };
    });
  } catch (error) {
    reading.warn('unreadable_file', path, `not read: ${causeOf(error)}`);
    return [];
  }
}
