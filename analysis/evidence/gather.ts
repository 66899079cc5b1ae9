import { groupBy, unique } from '../../model/collections.js';
import type { Episode } from '../../model/episode.js';
import { TrajscopeError } from '../../model/errors.js';
import type { Finding } from '../../model/finding.js';
import type { Run } from '../../model/run.js';
import { maskSecrets } from '../../model/secrets.js';
import { type Task, type TaskGuide, taskKey } from '../../model/task.js';
import { amongEpisodes, readEpisodes } from '../../store/episode-reader.js';
import { OWN_ROWS } from '../../store/own-rows.js';
import { literal } from '../../store/sql-text.js';
import type { Store } from '../../store/store.js';
import { refreshFindings } from '../detectors/refresh.js';
import { listSuspicions } from '../failures/suspects/suspects.js';
import { chooseClosest, listCandidates, listOthers, readAttempts } from './attempts.js';
import { describeEvaluator } from './evaluator.js';
import type { EpisodeEvidence, Passing, Reference } from './types.js';

type Guide = Pick<Task, 'benchmark' | 'task_id'> & TaskGuide & { twin_instruction: string | null };

const BATCH = 200;

const selectIds = (ids: readonly number[]): string => `SELECT unnest('[${ids}]'::INTEGER[])`;
const selectTasks = (ids: readonly number[]): string =>
  `SELECT task_id FROM episodes WHERE episode_id IN (${selectIds(ids)})`;

/**
 * The evidence of each episode, in the order given. What episodes share is read once. Call it within one snapshot.
 * With `onlyThese`, no episode outside the list counts as another attempt.
 */
export async function* gatherEvidence(
  store: Store,
  episodeIds: readonly number[],
  { onlyThese = false } = {},
): AsyncGenerator<EpisodeEvidence> {
  await refreshFindings(store);
  const tasks = selectTasks(episodeIds);
  const [runs, attempts, guides, suspicions] = await Promise.all([
    store.query<Run>('FROM runs'),
    readAttempts(store, onlyThese ? `episode_id IN (${selectIds(episodeIds)})` : `task_id IN (${tasks})`),
    readGuides(store, tasks),
    store
      .query<Pick<Run, 'run_id'>>(
        `SELECT DISTINCT run_id FROM ${OWN_ROWS.episodes} WHERE episode_id IN (${selectIds(episodeIds)}) ORDER BY run_id`,
      )
      .then((own) =>
        listSuspicions(
          store,
          own.map(({ run_id }) => run_id),
        ),
      ),
  ]);
  for (let from = 0; from < episodeIds.length; from += BATCH) {
    const ids = episodeIds.slice(from, from + BATCH);
    const episodes = await readById(store, ids);
    const wanted = [...episodes.values()].flatMap((episode) => {
      const all = attempts.get(taskKey(episode));
      return all ? listCandidates(episode, all) : [];
    });
    const passes = await readById(store, unique(wanted));
    const findings = await readFindings(store, ids);
    for (const id of ids) {
      const episode = episodes.get(id);
      const all = episode && attempts.get(taskKey(episode));
      const run = runs.find(({ run_id }) => run_id === episode?.run_id);
      if (!episode || !all || !run) throw new TrajscopeError('An ingest has changed the episodes. Try again.');
      const guide = guides.get(taskKey(episode));
      const candidates = listCandidates(episode, all).flatMap((other) => passes.get(other) ?? []);
      yield maskSecrets({
        episode: { ...episode, root: run.root, model: run.model, findings: findings.get(id) ?? [] },
        evaluator: describeEvaluator(episode.evaluator, guide?.evaluator_config),
        reference: chooseReference(episode, guide),
        attempts: listOthers(episode, all),
        passing: chooseClosest(episode, candidates),
        suspects: suspicions.flatMap(({ kind, title, evidence: general, episodes }) => {
          const own = episodes.get(id);
          return own ? { kind, title, step: own.step, evidence: [own.evidence, general].join(' ').trim() } : [];
        }),
      });
    }
  }
}

export async function findClosestPassing(store: Store, id: number): Promise<Passing | null> {
  const [episode] = await readEpisodes(store, [id]);
  const all = episode && (await readAttempts(store, `task_id = ${literal(episode.task_id)}`)).get(taskKey(episode));
  if (!episode || !all) return null;
  const ids = listCandidates(episode, all);
  const passes = await readById(store, ids);
  return chooseClosest(
    episode,
    ids.flatMap((other) => passes.get(other) ?? []),
  );
}

async function readById(store: Store, ids: readonly number[]): Promise<Map<number, Episode>> {
  return new Map((await readEpisodes(store, ids)).map((episode) => [episode.episode_id, episode]));
}

async function readFindings(store: Store, ids: readonly number[]): Promise<Map<number, Finding[]>> {
  const rows = await store.query<{ episode_id: number; finding: Finding }>(
    `SELECT episode_id, struct_pack(detector, step, last_step, evidence) AS finding FROM findings
     WHERE ${amongEpisodes(ids)} ORDER BY step, detector`,
  );
  return new Map([...groupBy(rows, (row) => row.episode_id)].map(([id, own]) => [id, own.map((row) => row.finding)]));
}

async function readGuides(store: Store, tasks: string): Promise<Map<string, Guide>> {
  const rows = await store.query<Guide>(
    `SELECT t.benchmark, t.task_id, t.evaluator_config, t.reference_text, twin.instruction AS twin_instruction
     FROM tasks t LEFT JOIN (FROM tasks WHERE style = 'verbose') twin
       ON twin.task_id = t.counterpart AND twin.benchmark = t.benchmark
     WHERE t.task_id IN (${tasks})`,
  );
  return new Map(rows.map((row) => [taskKey(row), row]));
}

function chooseReference({ reference_steps: count }: Episode, guide: Guide | undefined): Reference | null {
  if (guide?.reference_text?.length) return { source: 'person', steps: guide.reference_text, count };
  const lines = guide?.twin_instruction?.split('\n').filter((line) => line.trim());
  if (lines) return { source: 'twin', steps: lines, count };
  return count === null ? null : { source: 'person', steps: [], count };
}
