import { userInfo } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { compareNaturally, compareText } from '../../model/collections.js';
import { UsageError } from '../../model/errors.js';
import { contradicts, type Label, type LabelRow } from '../../model/label.js';
import { describeNotice, type Notice } from '../../model/notice.js';
import { count } from '../../model/text.js';
import { changeLabels, damagedLabelLines, hashLabel, identified } from '../../store/labels.js';
import { type LocatedLabel, locateLabels } from '../../store/labels-view.js';
import { readRegistry } from '../../store/registry.js';
import type { Store } from '../../store/store.js';
import { findEpisodes, pickTie } from '../../store/ties.js';
import { type EpisodeQuery, getEpisode, stepOf } from '../episode.js';
import type { Scope } from '../scope.js';
import { resolveScope } from '../scoped.js';
import type { Selection } from '../selection.js';
import { checkedLabel, getTaxonomy } from './taxonomy.js';

export interface NewLabel extends EpisodeQuery {
  /** `MODE` or `MODE/SUBTYPE` of the taxonomy, or `none`. */
  label: string;
  /** Without one, the label is on the whole episode. */
  step?: number | null;
  /** Left out, an earlier note of the same label stays. */
  note?: string | null;
  /** By default `TRAJSCOPE_LABELLER`, else the login name. */
  labeller?: string;
  /** The fingerprint of the episode that was looked at. The label is refused if a rerun has replaced it since. */
  fingerprint?: string;
  /** The episode came from a random sample. Once true, it stays so. */
  sampled?: boolean;
}

export function labellerOf(given?: string): string {
  const name = given?.trim() || process.env.TRAJSCOPE_LABELLER?.trim();
  if (name) return name.normalize('NFC');
  try {
    return userInfo().username;
  } catch {
    throw new UsageError('Say who is labelling, with --labeller NAME or TRAJSCOPE_LABELLER.');
  }
}

/** Labels an episode or a step. The same label from the same labeller again only changes its note. */
export async function addLabel(store: Store, given: NewLabel): Promise<LabelRow> {
  const label = checkedLabel(getTaxonomy(store), given.label);
  const episode = await getEpisode(store, given);
  const { run, run_id, task_id, attempt, fingerprint } = episode;
  if (given.fingerprint !== undefined && given.fingerprint !== fingerprint) {
    const [seen] = await findEpisodes(store, [{ run_id, task_id, attempt, fingerprint: given.fingerprint }]);
    if (seen?.episode_id !== episode.episode_id) {
      throw new UsageError('A rerun has replaced this episode since it was opened. Open it again to label it.');
    }
  }
  const fresh = identified({
    ...{ run_id, task_id, attempt, fingerprint },
    step: given.step === undefined || given.step === null ? null : stepOf(episode, given.step).step,
    label,
    note: given.note?.trim() || null,
    labeller: labellerOf(given.labeller),
    created_at: new Date().toISOString(),
  });
  const located = await locateLabels(store, store.layout);
  return changeLabels(store.layout, (labels) => {
    const listed = listAsToday(labels, located);
    const earlier = labels.get(
      listed.find((other) => other.task_id === task_id && hashLabel(other) === fresh.label_id)?.label_id ?? '',
    );
    const rival = earlier ? undefined : listed.find((other) => contradicts(other, fresh));
    if (rival) throw new UsageError(describeContradiction(rival));
    const note = earlier && given.note === undefined ? earlier.note : fresh.note;
    const saved = { ...(earlier ?? fresh), note, ...(given.sampled && { sampled: true }) };
    if (!isDeepStrictEqual(saved, earlier)) labels.set(saved.label_id, saved);
    return makeRow({ ...saved, ...pickTie(fresh) }, run, false);
  });
}

/** The labels with their episodes' ties of today. One that was added since they were located has them already. */
export function listAsToday(labels: ReadonlyMap<string, Label>, located: readonly LocatedLabel[]): Label[] {
  const today = new Map(located.map((label) => [label.label_id, pickTie(label)]));
  return [...labels.values()].map((label) => ({ ...label, ...today.get(label.label_id) }));
}

export function describeContradiction({ labeller, label, label_id }: Label): string {
  return `${labeller} has labelled this episode ${label}, and "none" can't stand beside a failure. Remove that label (${label_id}) first.`;
}

/** Removes labels by their ids: all of them, or none if one is unknown. */
export function removeLabels(store: Store, ids: readonly string[]): Promise<void> {
  return changeLabels(store.layout, (labels) => {
    for (const id of new Set(ids)) {
      if (!labels.delete(id)) throw new UsageError(`No label has the id "${id}". \`trajscope labels\` lists them.`);
    }
  });
}

export interface LabelListOptions extends Scope {
  /** Only the labels of this task id, and of this attempt. */
  task?: string;
  attempt?: number;
  labellers?: readonly string[];
  /** True for orphaned labels only, and false for none of them. */
  orphaned?: boolean;
}

export interface LabelList {
  rows: LabelRow[];
  notes: string[];
}

/** The labels, those of hidden and removed runs included. Under `where`, the labels of the episodes that it selects. */
export async function listLabels(store: Store, options: LabelListOptions = {}): Promise<LabelList> {
  const { task, attempt, labellers, orphaned } = options;
  const named = Boolean(options.runs?.length);
  const runs = named ? options.runs : (await store.query<{ run_id: string }>('FROM runs')).map((run) => run.run_id);
  const scoped = await resolveScope(store, { ...options, runs, denominator: 'attempted' });
  const runIds = new Set(scoped.runs.flatMap(({ seeds }) => seeds.map((run) => run.run_id)));
  const byEpisode = Boolean(options.where?.length || options.taskList);
  const episodes = byEpisode
    ? await store.query<{ episode_id: number }>(`SELECT episode_id FROM (${scoped.sql})`)
    : null;
  const selected = episodes ? new Set(episodes.map(({ episode_id }) => episode_id)) : undefined;
  const rows = (await readRows(store, selected)).filter(
    (row) =>
      (byEpisode || !named || runIds.has(row.run_id)) &&
      (task === undefined || row.task_id === task) &&
      (attempt === undefined || row.attempt === attempt) &&
      (!labellers?.length || labellers.includes(row.labeller)) &&
      (orphaned === undefined || row.orphaned === orphaned),
  );
  return { rows, notes: [...scoped.notes, ...orphanNote(rows), ...damageNotes(store)] };
}

/** The labels of the selected episodes, and what is left out, for analyses of them. People's only, unless `models`. */
export async function labelsIn(
  selection: Selection,
  labellers?: readonly string[],
  { models = false } = {},
): Promise<LabelList> {
  const { store, entries, runs } = selection;
  const all = await readRows(store);
  const unknown = labellers?.find((name) => !all.some((row) => row.labeller === name));
  if (unknown !== undefined) throw new UsageError(`"${unknown}" has given no label. \`trajscope labels\` lists them.`);
  const isOwn = (row: LabelRow): boolean => !labellers?.length || labellers.includes(row.labeller);
  const selected = await readRows(store, new Set(entries.map((entry) => entry.episode_id)));
  const ofRuns = all.filter(
    (row) => isOwn(row) && runs.some(({ seeds }) => seeds.some((run) => run.run_id === row.run_id)),
  );
  const own = selected.filter(isOwn);
  return {
    rows: own.filter((row) => models || !row.by_model),
    notes: [...selection.notes, ...(models ? [] : noteModelLabels(own)), ...orphanNote(ofRuns), ...damageNotes(store)],
  };
}

/** For an analysis that takes labels as the truth, and so leaves out those of models. */
export function noteModelLabels(labels: readonly Label[]): string[] {
  const given = labels.filter((label) => label.by_model).length;
  return given > 0 ? [`Left out: ${count(given, 'label')} that a model gave.`] : [];
}

/** For the audit: damaged lines of the labels file, and orphaned labels. */
export async function labelNotices(store: Store): Promise<(Notice & { run: string | null })[]> {
  const orphans = (await readRows(store)).filter((row) => row.orphaned);
  return [
    ...damagedLabelLines(store.layout).map((notice) => ({ ...notice, run: null })),
    ...orphans.map(({ run, task_id, label, labeller, label_id }) => ({
      level: 'warning' as const,
      code: 'orphaned_label',
      file: store.layout.labels,
      line: null,
      message: `The label ${label} by ${labeller} (${label_id}) is orphaned: its episode was overwritten or removed.`,
      task_id,
      run,
    })),
  ];
}

async function readRows(store: Store, episodes?: ReadonlySet<number | null>): Promise<LabelRow[]> {
  const labels = await locateLabels(store, store.layout);
  if (labels.length === 0) return [];
  const names = new Map(readRegistry(store.layout).runs.map(({ id, name }) => [id, name]));
  return labels
    .filter(({ episode_id }) => !episodes || (episode_id !== null && episodes.has(episode_id)))
    .map((label) => makeRow(label, names.get(label.run_id) ?? label.run_id, label.episode_id === null))
    .sort(
      (a, b) =>
        compareText(a.run, b.run) ||
        compareText(a.task_id, b.task_id) ||
        a.attempt - b.attempt ||
        (a.step ?? 0) - (b.step ?? 0) ||
        compareText(a.label, b.label) ||
        compareNaturally(a.labeller, b.labeller),
    );
}

function makeRow(from: Label, run: string, orphaned: boolean): LabelRow {
  const { task_id, attempt, step, label, note, labeller, created_at, label_id, run_id, fingerprint } = from;
  return {
    run,
    task_id,
    attempt,
    step,
    label,
    note,
    labeller,
    created_at,
    orphaned,
    label_id,
    run_id,
    fingerprint,
    sampled: from.sampled ?? false,
    by_model: from.by_model ?? false,
  };
}

function orphanNote(rows: readonly LabelRow[]): string[] {
  const orphans = rows.filter((row) => row.orphaned).length;
  if (orphans === 0) return [];
  return [
    `${count(orphans, 'label is', 'labels are')} orphaned (the episode was overwritten or removed): kept, not counted.`,
  ];
}

function damageNotes(store: Store): string[] {
  const [first, ...others] = damagedLabelLines(store.layout);
  if (!first) return [];
  return [describeNotice(first), ...(others.length > 0 ? [`\`trajscope audit\` lists ${others.length} more.`] : [])];
}
