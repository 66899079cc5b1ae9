import { basename } from 'node:path';
import { withoutArchiveEnding } from '../../files/archive-names.js';
import { benchmarkName } from '../../model/run.js';
import { hashText } from '../../store/identity/content.js';
import type { Format } from '../format.js';
import { entryPath } from '../paths.js';
import type { RunDraft } from '../run-draft.js';
import type { Scan } from '../scan.js';
import { settingsFrom } from '../secrets.js';
import { readByJob, type Source } from '../source.js';
import type { BuiltInFormat, BuiltInSource } from './built-in.js';
import { draftEpisode } from './drafts.js';
import type { LogFormat, LogRun, LogSource } from './interface.js';
import { makeReader, makeSearch } from './logs.js';

const MEDIA = /\.(png|jpe?g|webp|gif|mp4|webm)$/i;
const MOST_FOLDERS_DEEP = 8;

/** Makes a format that was written against the public interface one that a scan can use. */
export function adoptFormat(format: LogFormat | BuiltInFormat): Format {
  return {
    title: format.title ?? format.name,
    version: format.version,
    finder(scan) {
      const search = makeSearch(scan);
      const add = (sources: readonly (LogSource | BuiltInSource)[]): void => {
        for (const source of sources) {
          const run = describeRun(format.name, source.run, scan);
          const paths = [source.path, ...(source.uses ?? [])];
          for (const path of paths) scan.claim(path);
          scan.sources.push({
            run,
            path: source.path,
            stamp: hashText(paths.map((path) => stampAll(scan, path)).join(' ')),
            ...adoptReading(source, scan),
          });
        }
      };
      return {
        visit({ path, name, files, folders }) {
          const found = format.find({ path, name, files, folders }, search);
          return found instanceof Promise ? found.then(add) : add(found);
        },
      };
    },
  };
}

function adoptReading(source: LogSource | BuiltInSource, scan: Scan): Pick<Source, 'read' | 'job' | 'findTask'> {
  const { root } = source.run;
  if ('read' in source) {
    return {
      async read(reading) {
        const log = makeReader(scan, reading, root);
        return (await source.read(log)).map((episode) => draftEpisode(episode, log));
      },
    };
  }
  const { findTask, job } = source;
  return { findTask, ...readByJob((reading) => job(makeReader(scan, reading, root))(root, scan.options)) };
}

function describeRun(format: string, { root, key, name, model, benchmark, settings }: LogRun, scan: Scan): RunDraft {
  const stem = scan.files.isFolder(root)
    ? withoutArchiveEnding(basename(root))
    : basename(root).replace(/\.[a-z]+$/i, '');
  return {
    format,
    root,
    key,
    name: name?.trim() || stem || format,
    model: model ?? null,
    benchmark: benchmark ? benchmarkName(benchmark) : null,
    settings: settingsFrom(settings ?? {}),
  };
}

/** A folder's images are most of its files, and the store only names them. */
function stampAll(scan: Scan, path: string, depth = 0): string {
  if (!scan.files.isFolder(path)) return scan.stampOf([path]);
  const { files, folders } = scan.folder(path);
  const read = files.filter((name) => !MEDIA.test(name)).map((name) => entryPath(path, name));
  const below =
    depth < MOST_FOLDERS_DEEP ? folders.map((name) => stampAll(scan, entryPath(path, name), depth + 1)) : [];
  return [scan.stampOfNames([...files, ...folders]), scan.stampOf(read), ...below].join(' ');
}
