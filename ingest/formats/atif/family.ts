import { join } from 'node:path';
import type { LogFiles } from '../../../files/log-files.js';
import { groupBy, unique } from '../../../model/collections.js';
import type { Scan } from '../../scan.js';
import { follow, locate, type Surroundings } from './links.js';
import { type Outline, outlineOf, versionOf } from './outline.js';

/** Those of a folder's files that are trajectories, without notices. */
export function outlinesOf(files: LogFiles, folder: string, names: readonly string[]): Outline[] {
  return names.flatMap((name) => {
    const path = join(folder, name);
    try {
      return /\.json$/i.test(name) && versionOf(files, path) === 1 ? outlineOf(files, path) : [];
    } catch {
      return [];
    }
  });
}

export type Session = Pick<Outline, 'path' | 'session_id'>;

export function surroundingsOf(root: string, folder: string, outlines: () => readonly Session[]): Surroundings {
  let sessions: Map<string | null, Session[]> | undefined;
  return {
    root,
    folder,
    withSession(id) {
      sessions ??= groupBy(outlines(), (outline) => outline.session_id);
      return sessions.get(id)?.map((outline) => outline.path) ?? [];
    },
  };
}

/** A trajectory with its continuations and subagents, by path. */
export function familyOf(
  scan: Scan,
  around: Surroundings,
  head: Outline,
  known: Map<string, Outline>,
): Map<string, Outline> {
  const family = new Map([[head.path, head]]);
  for (const { path, links } of family.values()) {
    for (const found of links.map((link) => follow(scan.files, around, path, link))) {
      if (!('path' in found)) continue;
      const part = known.get(found.path) ?? outlinesOf(scan.files, '', [found.path])[0];
      if (part) family.set(found.path, part);
    }
  }
  return family;
}

/** The files that a family's links could name by their session. */
export function listLinkedSessions(around: Surroundings, parts: readonly Outline[]): Session[] {
  const ids = unique(parts.flatMap(({ links }) => links.flatMap(({ session_id }) => session_id ?? [])));
  return ids.flatMap((session_id) => around.withSession(session_id).map((path) => ({ path, session_id })));
}

/** Those that are no other's part. Of files that name each other in a circle, the first. */
export function headsOf(families: ReadonlyMap<Outline, ReadonlyMap<string, Outline>>): Outline[] {
  const taken = new Set<string>();
  const heads = new Set<Outline>();
  for (const [outline, family] of [...families].sort((a, b) => b[1].size - a[1].size)) {
    if (taken.has(outline.path)) continue;
    heads.add(outline);
    for (const path of family.keys()) taken.add(path);
  }
  return [...families.keys()].filter((outline) => heads.has(outline));
}

export function imagesOf(scan: Scan, folder: string, { path, images }: Outline): string[] {
  const located = unique(images).map((image) => locate(scan.files, folder, path, image));
  return located.flatMap((found) => ('path' in found ? found.path : []));
}
