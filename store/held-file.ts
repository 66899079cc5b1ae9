import { closeSync, fstatSync, openSync, type Stats, statSync } from 'node:fs';
import { TrajscopeError } from '../model/errors.js';
import { Database } from './database.js';

const formatStamp = ({ ino, size, mtimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}`;

/** Changes whenever the file is replaced or written to. Empty when there is no file. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? formatStamp(stats) : '';
}

const held = new Map<string, HeldFile>();

/**
 * One state of the database, for all that read it in this process. DuckDB's lock keeps writers from using the file again
 * once it has been replaced, but the system drops a process's locks on a file when it closes any one handle of it. So
 * none is closed before the last reader is done, unless another is opened at once.
 */
export class HeldFile {
  readonly stamp: string;
  private users = 0;
  private readonly finished: Database[] = [];

  private constructor(
    private readonly path: string,
    readonly descriptor: number,
  ) {
    this.stamp = formatStamp(fstatSync(descriptor));
  }

  /** The file that is at `path` now. Release it when done. */
  static hold(path: string): HeldFile {
    const file = held.get(`${stampOf(path)} ${path}`) ?? new HeldFile(path, openSync(path, 'r'));
    held.set(`${file.stamp} ${path}`, file);
    file.users++;
    return file;
  }

  /** Opens the file that is at `path` now, read-only. Hand the database to `release`, in place of closing it. */
  static async open(path: string, options: Record<string, string>): Promise<{ file: HeldFile; database: Database }> {
    for (;;) {
      const file = HeldFile.hold(path);
      file.closeFinished();
      const database = await Database.open(path, { ...options, access_mode: 'READ_ONLY' }).catch((error: unknown) => {
        file.release();
        throw error;
      });
      if (stampOf(path) === file.stamp) return { file, database };
      // It was replaced meanwhile, so DuckDB may have opened either.
      database.close();
      file.release();
    }
  }

  /** Call it after reading. Where a file system's locks don't work, this is what prevents a wrong answer. */
  checkUnchanged(): void {
    if (formatStamp(fstatSync(this.descriptor)) === this.stamp) return;
    throw new TrajscopeError(`${this.path} was changed while it was being read. Ask again.`);
  }

  release(database?: Database): void {
    if (database) this.finished.push(database);
    if (--this.users > 0) return;
    held.delete(`${this.stamp} ${this.path}`);
    this.closeFinished();
    closeSync(this.descriptor);
  }

  private closeFinished(): void {
    for (const database of this.finished.splice(0)) database.close();
  }
}

/** Runs `work` on the newest state of the database, in a read-only instance with settings of its own. */
export async function withReadOnly<Result>(
  path: string,
  options: Record<string, string>,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const { file, database } = await HeldFile.open(path, options);
  try {
    const result = await work(database);
    file.checkUnchanged();
    return result;
  } finally {
    file.release(database);
  }
}
