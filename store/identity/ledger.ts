import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { EpisodeTie } from '../../model/label.js';
import type { Layout } from '../layout.js';
import { readVersionedFile, replaceFile, validated } from '../text-file.js';
import type { Content } from './content.js';
import type { Origin } from './origin.js';

const VERSION = 1;

/** An episode as it was just read. */
export interface Arrival extends Content, Origin {
  task_id: string;
  /** The attempt number that its reader proposed, or that its log states. */
  proposed: number;
  isStated: boolean;
  /** The ties that it had before, in this run or in another. */
  aliases: EpisodeTie[];
  /** Null while the database lacks it. */
  episode_id: number | null;
}

export interface KnownEpisode extends Arrival {
  attempt: number;
  /** With `actions`, the tie that release 0.1.0 would give it. Null when an earlier episode has that tie. */
  legacyAttempt: number | null;
  /** The revisions at which it came, went, came back and so on. */
  changes: number[];
}

/** Every episode that a run has had. It is a text file, so that it outlasts the database. */
export interface Ledger {
  run_id: string;
  /** Where the logs were when they were last read. */
  root: string;
  /** When the run was first ingested. Null for a run of release 0.1.0. */
  since: string | null;
  /** Counts the ingests that read something of it. */
  revision: number;
  episodes: KnownEpisode[];
}

/** Without a revision, whether it is in the run today. */
export function isPresent({ changes }: KnownEpisode, revision?: number): boolean {
  return (revision === undefined ? changes : changes.filter((at) => at <= revision)).length % 2 === 1;
}

export function listTies({ run_id }: Ledger, episode: KnownEpisode): EpisodeTie[] {
  const { task_id, attempt, fingerprint, legacyAttempt, actions, aliases } = episode;
  const legacy = legacyAttempt === null ? [] : [{ run_id, task_id, attempt: legacyAttempt, fingerprint: actions }];
  return [{ run_id, task_id, attempt, fingerprint }, ...legacy, ...aliases];
}

export function formatTie({ run_id, task_id, attempt, fingerprint }: EpisodeTie): string {
  return `${run_id}\n${task_id}\n${attempt}\n${fingerprint}`;
}

/** Lets an episode answer to more ties. False when it did already. */
export function addTies(ledger: Ledger, episode: KnownEpisode, ties: readonly EpisodeTie[]): boolean {
  const fresh = new Map(ties.map((tie) => [formatTie(tie), tie]));
  for (const tie of listTies(ledger, episode)) fresh.delete(formatTie(tie));
  // A new list, by which a later comparison sees the change.
  if (fresh.size > 0) episode.aliases = [...episode.aliases, ...fresh.values()];
  return fresh.size > 0;
}

const [text, whole] = [z.string(), z.int32()];
const tie = z.object({ run_id: text, task_id: text, attempt: whole, fingerprint: text });

/** Rows without keys, since a run can have a million. */
const row = z.tuple([
  z.tuple([text, whole, whole, z.boolean(), whole.nullable()]),
  z.tuple([text, text, text.nullable(), text.nullable(), z.number().nullable()]),
  z.tuple([text, whole, text, text]),
  z.array(whole),
  z.array(tie),
]);

const file = z.object({ root: text, since: text.nullable(), revision: whole, episodes: z.array(row) });

function toRow(known: KnownEpisode): z.infer<typeof row> {
  return [
    [known.task_id, known.attempt, known.proposed, known.isStated, known.legacyAttempt],
    [known.fingerprint, known.actions, known.thoughts, known.measures, known.score],
    [known.source, known.place, known.reader, known.files],
    known.changes,
    known.aliases,
  ];
}

function fromRow([numbers, content, origin, changes, aliases]: z.infer<typeof row>): KnownEpisode {
  const [task_id, attempt, proposed, isStated, legacyAttempt] = numbers;
  const [fingerprint, actions, thoughts, measures, score] = content;
  const [source, place, reader, files] = origin;
  // biome-ignore format: one line for each part of the row
  return {
    task_id, attempt, proposed, isStated, legacyAttempt,
    fingerprint, actions, thoughts, measures, score,
    source, place, reader, files,
    changes, aliases, episode_id: null,
  };
}

function locateLedger(layout: Layout, run_id: string): string {
  return join(layout.episodes, `${encodeURIComponent(run_id)}.json`);
}

export function readLedger(layout: Layout, run_id: string): Ledger | null {
  const path = locateLedger(layout, run_id);
  const value = readVersionedFile(path, VERSION);
  if (value.version === undefined) return null;
  const { episodes, ...head } = validated(file, value, path);
  return { run_id, ...head, episodes: episodes.map(fromRow) };
}

export function writeLedger(layout: Layout, { run_id, episodes, ...head }: Ledger): void {
  mkdirSync(layout.episodes, { recursive: true });
  const start = JSON.stringify({ version: VERSION, ...head }).slice(0, -1);
  const rows = episodes.map((known) => JSON.stringify(toRow(known))).join(',\n');
  replaceFile(locateLedger(layout, run_id), `${start},"episodes":[\n${rows}\n]}\n`);
}
