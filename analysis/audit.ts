import { compareText, sum } from '../model/collections.js';
import type { Selecting } from '../model/selector.js';
import { selectCounts } from '../model/selector.js';
import type { Store } from '../store/store.js';
import { type Coverage, lacks, readCoverage } from './audit/coverage.js';
import { type AuditItem, labelItems, storedItems } from './audit/items.js';
import { runItems } from './audit/run-items.js';
import { loadCatalogues } from './catalogue.js';
import type { EpisodeSummary } from './episode-summaries.js';
import { rangesOf } from './ranges.js';
import type { Denominator, Scope } from './scope.js';
import type { Basis } from './scoped.js';
import { basisOf, NO_CATALOGUE } from './scoped.js';
import { startedClauses, summarise } from './scores.js';
import { select } from './selection.js';

export type { AuditItem };

type Selected = 'scored' | 'unscored' | 'crashed' | 'unfinished' | 'fractional_scores';

/** `selector` has the run's episodes. Fields count episodes unless they say otherwise. */
export interface AuditRow extends Selecting<Selected> {
  run: string;
  /** The tasks of its catalogue or of the task list; null when there is neither. */
  expected: number | null;
  /** Tasks with an episode, tasks with a score, and tasks with no episode that are expected or have an empty folder. */
  started: number;
  scored: number;
  never_started: number;
  episodes: number;
  unscored: number;
  score_scored: number | null;
  score_attempted: number | null;
  score_tasks: number | null;
  crashed: number;
  unfinished: number;
  evaluator_exceptions: number;
  fractional_scores: number;
  out_of_range_scores: number;
  /** Episodes in which no step has this. Frames and trees are expected only with GUI steps. */
  without_frames: number;
  without_trees: number;
  without_thoughts: number;
  /** Counts of ops and of actions. */
  unknown_ops: number;
  invalid_actions: number;
  /** Tasks that the run's catalogue lacks; null when it has none. */
  not_in_catalogue: number | null;
  warnings: number;
}

export interface Audit extends Basis {
  rows: AuditRow[];
  /** Warnings first, then by kind, run and file. */
  notices: AuditItem[];
}

/** Everything missing, odd or unreadable, for each run and with its file. */
export async function audit(store: Store, scope: Scope = {}): Promise<Audit> {
  const selection = await select(store, { ...scope, denominator: 'tasks' });
  const coverage = await readCoverage(store, await rangesOf(selection));
  const stored = await storedItems(selection, scope);
  const catalogueOf = await loadCatalogues(selection);
  const notices = [...stored, ...(await labelItems(selection))];

  const rows = selection.runs.map((run): AuditRow => {
    const { entries, seeds } = run;
    const episodes = entries.filter((entry) => entry.started);
    const catalogue = new Set(catalogueOf(run).map((task) => task.task_id));
    const own = stored.filter((item) => seeds.some((seed) => seed.run === item.run));
    const items = seeds.flatMap((seed) => {
      const isOwn = (of: { run: string | null }): boolean => of.run === seed.run;
      return runItems(seed, entries.filter(isOwn), catalogue, coverage, own.filter(isOwn));
    });
    for (const item of items) notices.push(item);

    const all = [...own, ...items];
    const itemsOf = (code: string): AuditItem[] => all.filter((item) => item.code === code);
    const tasksIn = (some: readonly { task_id: string | null }[]): number =>
      new Set(some.map((item) => item.task_id)).size;
    const having = (test: (entry: EpisodeSummary, covered: Coverage | undefined) => boolean): number =>
      episodes.filter((entry) => test(entry, coverage.get(entry.episode_id))).length;
    const total = (field: 'unknown_ops' | 'invalid_actions'): number =>
      sum(episodes.map((entry) => coverage.get(entry.episode_id)?.[field] ?? 0));
    const scoreUnder = (denominator: Denominator): number | null =>
      summarise(entries, { ...selection, denominator }).score;
    const expected = new Set(scope.taskList ?? catalogue);
    const row = {
      run: run.run,
      expected: expected.size === 0 ? null : tasksIn(entries.filter((entry) => expected.has(entry.task_id))),
      started: tasksIn(episodes),
      scored: tasksIn(episodes.filter((entry) => entry.score !== null)),
      never_started: tasksIn([
        ...entries.filter((entry) => !entry.started),
        ...own.filter(({ code }) => code === 'never_started'),
      ]),
      episodes: episodes.length,
      unscored: having((entry) => entry.score === null),
      score_scored: scoreUnder('scored'),
      score_attempted: scoreUnder('attempted'),
      score_tasks: expected.size === 0 ? null : scoreUnder('tasks'),
      crashed: itemsOf('crashed').length,
      unfinished: itemsOf('unfinished').length,
      evaluator_exceptions: having((entry) => entry.evaluator_error !== null),
      fractional_scores: having(({ score }) => score !== null && score > 0 && score < 1),
      out_of_range_scores: itemsOf('score_out_of_range').length,
      without_frames: having((entry, covered) => lacks(entry, covered, 'frames')),
      without_trees: having((entry, covered) => lacks(entry, covered, 'trees')),
      without_thoughts: having((entry, covered) => lacks(entry, covered, 'thoughts')),
      unknown_ops: total('unknown_ops'),
      invalid_actions: total('invalid_actions'),
      not_in_catalogue: catalogue.size === 0 ? null : tasksIn(itemsOf('not_in_catalogue')),
      warnings: all.filter((item) => item.level === 'warning').length,
    };
    const selector = selection.selector(run, ...startedClauses(selection));
    const selectors = selectCounts(selector, row, {
      scored: ['outcome!=unscored'],
      unscored: ['outcome=unscored'],
      crashed: ['ending=crashed'],
      unfinished: ['ending=unfinished'],
      fractional_scores: ['score>0', 'score<1'],
    });
    return { ...row, selector, selectors };
  });

  notices.sort(
    (a, b) =>
      compareText(b.level, a.level) ||
      compareText(a.code, b.code) ||
      compareText(a.run ?? '', b.run ?? '') ||
      compareText(a.file, b.file) ||
      (a.line ?? 0) - (b.line ?? 0),
  );
  const basis = basisOf(selection);
  return { rows, notices, ...basis, notes: basis.notes.filter((note) => !note.includes(NO_CATALOGUE)) };
}
