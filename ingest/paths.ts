import { dirname, join, relative, sep } from 'node:path';
import type { Ref } from '../model/ref.js';

/** `path` as a reference from a run's root. */
export function refTo(root: string, path: string): Ref {
  const way = path.startsWith(root + sep) ? path.slice(root.length + 1) : relative(root, path);
  return sep === '/' ? way : way.replaceAll(sep, '/');
}

/** The reverse of `refTo`. Normalising is spared where it would change nothing, as a run has many sources. */
export function pathFrom(root: string, ref: Ref): string {
  return sep === '/' && /^\w/.test(ref) && !ref.includes('//') ? entryPath(root, ref) : join(root, ref);
}

/** As `join` for one listed name, without the normalising that takes much of a scan's time. */
export function entryPath(folder: string, name: string): string {
  return folder.endsWith(sep) ? folder + name : folder + sep + name;
}

/** As `isInside` for paths that were built from the same folder, and many times quicker. */
export function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep);
}

/** The path itself, then each folder above it. */
export function upwardsFrom(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...upwardsFrom(parent)];
}
