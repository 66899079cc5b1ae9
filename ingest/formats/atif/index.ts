import { basename, join } from 'node:path';
import { withoutArchiveEnding } from '../../../files/archive-names.js';
import { causeOf } from '../../../files/disk.js';
import { groupBy, unique } from '../../../model/collections.js';
import { hashText } from '../../../store/identity/content.js';
import { stringIn } from '../../actions/fields.js';
import type { Folder } from '../../folder.js';
import type { Format } from '../../format.js';
import { defineReader } from '../../jobs.js';
import type { RunDraft } from '../../run-draft.js';
import type { Scan } from '../../scan.js';
import { settingsFrom } from '../../secrets.js';
import { readByJob } from '../../source.js';
import { recordAt } from '../shared/peek.js';
import { familyOf, headsOf, imagesOf, listLinkedSessions, outlinesOf, type Session, surroundingsOf } from './family.js';
import { type Outline, outlineOf, refusalOf, versionOf } from './outline.js';

const V2_NAME = /\.atif(?:-e)?\.jsonl$/i;

const makeJob = defineReader(
  'atif',
  async (reading, head: Outline, parts: Outline[], folder: string, sessions: Session[]) =>
    (await import('./episode.js')).readAtifEpisode(
      head,
      parts,
      surroundingsOf(folder, folder, () => sessions),
      reading,
    ),
);

export const atif: Format = {
  title: 'ATIF v1 trajectories (.json)',
  finder: (scan) => ({
    visit(folder) {
      const own = folder.files.flatMap((name) => recognise(scan, join(folder.path, name)) ?? []);
      if (own.length > 0) addEpisodes(scan, folder, own);
    },
  }),
};

function recognise(scan: Scan, path: string): Outline | null {
  const version = V2_NAME.test(path) ? 2 : /\.jsonl?$/i.test(path) ? versionOf(scan.files, path) : null;
  if (version === null) return null;
  scan.claim(path);
  if (version !== 1) {
    scan.warn('unsupported_version', path, refusalOf(version));
    return null;
  }
  try {
    return outlineOf(scan.files, path);
  } catch (error) {
    scan.warn('bad_json', path, `not read: ${causeOf(error)}`);
    return null;
  }
}

function addEpisodes(scan: Scan, folder: Folder, own: readonly Outline[]): void {
  const isNamedFile = own[0]?.path === scan.path;
  // A file that was named alone is still read together with the files that it belongs with.
  const needsNeighbours = isNamedFile && own.some(({ isPart, links }) => isPart || links.length > 0);
  const all = needsNeighbours ? outlinesOf(scan.files, folder.path, scan.folder(folder.path).files) : own;
  const around = surroundingsOf(folder.path, folder.path, () => all);
  const known = new Map(all.map((outline) => [outline.path, outline]));
  const families = new Map(all.map((outline) => [outline, familyOf(scan, around, outline, known)]));
  const episodes = headsOf(families).filter((head) => !isNamedFile || families.get(head)?.has(scan.path));
  const runs = groupBy(episodes, makeRunKey);
  for (const [key, outlines] of runs) {
    let run: RunDraft | undefined;
    for (const outline of outlines) {
      run ??= describeRun(folder, key, outline, isNamedFile || runs.size > 1);
      const parts = [...(families.get(outline)?.values() ?? [])];
      const images = unique(parts.flatMap((part) => imagesOf(scan, folder.path, part)));
      scan.claim(...parts.map((part) => part.path));
      for (const image of images) scan.claim(image);
      scan.sources.push({
        run,
        path: outline.path,
        stamp: `${scan.stampOf(parts.map((part) => part.path))} ${hashText(images.join('\n'))}`,
        ...readByJob(() => makeJob(outline, parts, folder.path, listLinkedSessions(around, parts))),
      });
    }
  }
}

function makeRunKey({ agent, model, exported }: Outline): string {
  return JSON.stringify(stringIn(exported, 'name') ?? [stringIn(agent, 'name'), model]);
}

function describeRun(folder: Folder, key: string, outline: Outline, isOneOfSeveral: boolean): RunDraft {
  const { agent, model, exported } = outline;
  const run = { format: 'atif', root: folder.path, key, model };
  const name = stringIn(exported, 'name')?.trim();
  if (name) {
    const settings = settingsFrom(recordAt(exported, 'settings'));
    return { ...run, name, benchmark: stringIn(exported, 'benchmark'), settings };
  }
  const details = isOneOfSeveral ? [stringIn(agent, 'name'), model?.split('/').at(-1)] : [];
  const { temperature, reasoning_effort } = recordAt(agent, 'extra');
  return {
    ...run,
    name: [withoutArchiveEnding(basename(folder.path)), ...details].filter(Boolean).join('/') || 'atif',
    benchmark: null,
    settings: settingsFrom({ agent: agent.name, agent_version: agent.version, temperature, reasoning_effort }),
  };
}
