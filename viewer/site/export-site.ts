import type { EpisodeSummary } from '../../analysis/episode-summaries.js';
import { listFlags } from '../../analysis/options.js';
import { loadRuns } from '../../analysis/run-list.js';
import type { Scope } from '../../analysis/scope.js';
import { resolveScope } from '../../analysis/scoped.js';
import { select } from '../../analysis/selection.js';
import { codeOf, messageOf, TrajscopeError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { count } from '../../model/text.js';
import { ANALYSES } from '../../reports/analyses/index.js';
import { withoutLinks } from '../../reports/tables/table.js';
import { trackProgress } from '../../store/progress.js';
import type { Store } from '../../store/store.js';
import { cohortsOf, OVERVIEW_CHARTS } from '../overview.js';
import type { AnalysisPage } from '../server/analyses.js';
import { describeAnalysis, layOutAnalysis } from '../server/analyses.js';
import { catalogOf } from '../server/catalog.js';
import { chartOf } from '../server/charts.js';
import { writeEvidence } from '../server/episode/evidence.js';
import type { MediaFile } from '../server/episode/media-ids.js';
import { replayOf } from '../server/episode/replay.js';
import { thumbnailOf } from '../server/episode/thumbnails.js';
import { type Scores, scoresOf } from '../server/runs.js';
import { siteList } from './episode-list.js';
import { SiteFolder } from './site-folder.js';

export interface SiteOptions extends Scope {
  /** A new or empty folder. */
  out: string;
  /** Counts episodes. */
  onProgress?(done: number, total: number): void;
}

export interface SiteSummary {
  episodes: number;
  frames: number;
  notes: string[];
}

/** Those that need no option. Lists are left out, as are labellers and the audit's files, which are not for the public. */
const SITE_ANALYSES = ANALYSES.filter(
  ({ name, under, listsTasks, options }) =>
    !under &&
    !listsTasks &&
    !['audit', 'causes', 'themes'].includes(name) &&
    listFlags(options).every(({ required }) => !required),
);
const CHART_WIDTH = 600;
const FILES_AT_ONCE = 8;

/** Writes the overview, the list and the replays of the selected episodes as files that any web server can serve. */
export async function exportSite(store: Store, options: SiteOptions): Promise<SiteSummary> {
  const { out, onProgress, files: _, displayNames: __, ...given } = options;
  const selection = await select(store, given);
  const episodes = selection.entries.filter((entry) => entry.started);
  if (episodes.length === 0) throw new TrajscopeError(['No episode is selected.', ...selection.notes].join(' '));
  const present = selection.runs.filter(({ entries }) => entries.some((entry) => entry.started));
  const scope = { ...given, runs: present.map(({ run }) => run) };
  const site = new SiteFolder(out, [store.folder, ...(await loadRuns(store)).map(({ root }) => root)]);
  // The overview and the evidence are two more steps.
  const advance = trackProgress(store, 'Exporting', episodes.length + 2);
  await site.begin(selection.passAt);
  await site.json('episodes', {}, await siteList(store, scope, await writeOverview(store, site, scope)));
  advance();

  const written: (MediaFile | Error)[] = [];
  for (const [done, episode] of episodes.entries()) {
    onProgress?.(done, episodes.length);
    const files = await writeReplay(store, site, episode);
    for (let from = 0; from < files.length; from += FILES_AT_ONCE) {
      const batch = files.slice(from, from + FILES_AT_ONCE);
      written.push(...(await Promise.all(batch.map((file) => writeMedia(store, site, file)))));
    }
    advance();
  }
  await writeEvidence(
    store,
    episodes.map(({ episode_id }) => episode_id),
    (route, address, data) => site.json(route, address, data),
  );
  onProgress?.(episodes.length, episodes.length);
  advance();
  const unread = written.filter((file) => file instanceof Error);
  const lacking = unread
    .slice(0, 1)
    .map(
      ({ message }) =>
        `The site lacks ${count(unread.length, 'frame or tree', 'frames or trees')}. The first: ${message}`,
    );
  return {
    episodes: episodes.length,
    frames: written.filter((file) => !(file instanceof Error) && file.kind === 'frame').length,
    notes: [...selection.notes, ...lacking],
  };
}

/** Returns the clauses that its charts link to. */
async function writeOverview(store: Store, site: SiteFolder, scope: Scope & { runs: string[] }): Promise<string[]> {
  const catalog = await catalogOf(store, scope);
  const scores = await scoresOf(store, scope);
  const filtered = (await resolveScope(store, scope)).description;
  await site.json('catalog', {}, { ...catalog, runs: catalog.runs.map(({ root, ...run }) => run), dimensions: [] });
  const rows = scores.rows.map((row) => ({ ...row, hidden: false }));
  await site.json('runs', {}, { ...scores, rows, notes: [...filtered, ...scores.notes] } satisfies Scores);
  await site.json('analyses', {}, { rows: SITE_ANALYSES.map(describeAnalysis) });
  const clauses: string[] = [];
  for (const { benchmark, runs } of cohortsOf(catalog.runs)) {
    for (const { name } of SITE_ANALYSES) {
      const page = await layOutForSite(store, name, { ...scope, runs: runs.map(({ run }) => run) });
      await site.json(`analyses/${name}/tables`, { benchmark }, page);
    }
    for (const { kind, by } of OVERVIEW_CHARTS) {
      for (const theme of ['light', 'dark'] as const) {
        const options = {
          ...scope,
          runs: runs.map(({ run }) => run),
          kind,
          by: by ? [by] : [],
          theme,
          size: CHART_WIDTH,
        };
        const chart = await chartOf(store, options);
        await site.json('figure', { benchmark, kind, by, theme }, chart);
        if ('marks' in chart) clauses.push(...chart.marks.flatMap((mark) => mark.where));
      }
    }
  }
  return clauses;
}

/** A site can list only the selections that it was exported with, so these tables have no links. */
async function layOutForSite(store: Store, name: string, scope: Scope): Promise<AnalysisPage> {
  try {
    const { tables, verdict } = await layOutAnalysis(store, name, scope, {});
    return { tables: tables.map(withoutLinks), verdict };
  } catch (error) {
    if (error instanceof TrajscopeError) return { tables: [], verdict: error.message };
    throw error;
  }
}

/** Returns its frames and trees. */
async function writeReplay(store: Store, site: SiteFolder, entry: EpisodeSummary): Promise<MediaFile[]> {
  const { run, task_id: task, attempt } = entry;
  const { replay, files } = await replayOf(store, { run, task, attempt });
  await site.json('episode', { run, task, attempt }, { ...replay, video: null });
  return files.filter(({ kind }) => kind !== 'video');
}

/** A log's file that can't be read is reported, and the export goes on. A failure to write stops it. */
async function writeMedia(store: Store, site: SiteFolder, file: MediaFile): Promise<MediaFile | Error> {
  const { id, kind, root, ref } = file;
  try {
    if (kind === 'tree') await site.json(`trees/${id}`, {}, await store.media.tree(root, ref));
    else {
      await site.image(`thumbnails/${id}`, await thumbnailOf(store, file));
      const { bytes } = await store.media.frame(root, ref);
      const { default: sharp } = await import('sharp');
      // At full size, since coordinates are pixels of the frame.
      const frame = sharp(bytes, { limitInputPixels: LIMITS.imagePixels }).webp({ quality: 82, effort: 2 });
      await site.image(`frames/${id}`, await frame.toBuffer());
    }
    return file;
  } catch (error) {
    if (codeOf(error) !== null) throw error;
    return new Error(messageOf(error));
  }
}
