import { decodeFile, type TextOptions } from '../files/decode.js';
import { causeOf } from '../files/disk.js';
import { parseJson, parseJsonLines } from '../files/json.js';
import type { LogFiles } from '../files/log-files.js';
import { isLfsPointer, LFS_POINTER } from '../files/media.js';
import type { Notice } from '../model/notice.js';
import { count } from '../model/text.js';

export type NoticeDetails = Partial<Pick<Notice, 'line' | 'task_id'>>;

/** A line of a JSON Lines file. `value` is null where the line could not be read. */
export interface JsonLine {
  line: number;
  value: Record<string, unknown> | null;
}

const MOST_BAD_LINES_LISTED = 20;

/** Reads log files without throwing: whatever goes wrong becomes a notice that names the file, line and cause. */
export class Reading implements TextOptions {
  readonly notices: Notice[] = [];

  constructor(
    readonly files: LogFiles,
    /** That of files that are not Unicode, where the user gave one. */
    public encoding?: string,
  ) {}

  /** A file may be read more than once. */
  readonly onWarning = (warning: Notice): void => {
    if (!this.notices.some(({ code, file }) => code === warning.code && file === warning.file))
      this.notices.push(warning);
  };

  /** Something was lost or is doubtful. The message is a phrase that follows the file's name. */
  warn(code: string, file: string, message: string, details: NoticeDetails = {}): void {
    this.notices.push({ level: 'warning', code, file, line: null, message, task_id: null, ...details });
  }

  /** Something that the audit should mention, though nothing was lost. */
  note(code: string, file: string, message: string, details: NoticeDetails = {}): void {
    this.notices.push({ level: 'note', code, file, line: null, message, task_id: null, ...details });
  }

  bytes(path: string): Buffer | null {
    return this.attempt(path, 'unreadable_file', () => this.files.bytes(path));
  }

  text(path: string): string | null {
    const text = this.attempt(path, 'unreadable_file', () => decodeFile(this.files.bytes(path), path, this));
    if (text === null || !isLfsPointer(text)) return text;
    this.warn('lfs_pointer', path, LFS_POINTER);
    return null;
  }

  /** Null when the file can't be read as JSON. */
  json(path: string): unknown {
    const text = this.text(path);
    return text === null ? null : this.attempt(path, 'bad_json', () => parseJson(text));
  }

  /** While a log `mayGrow`, a last line without its line end is being written, which is no fault. */
  jsonLines(path: string, mayGrow = false): JsonLine[] | null {
    const text = this.text(path);
    if (text === null) return null;
    const lines: JsonLine[] = [];
    let bad = 0;
    for (const parsed of parseJsonLines(text)) {
      const { line } = parsed;
      if ('record' in parsed) lines.push({ line, value: parsed.record });
      else if (mayGrow && parsed.isUnfinished) {
        this.note('partial_line', path, 'the last line is only half written', { line });
      } else {
        lines.push({ line, value: null });
        if (++bad <= MOST_BAD_LINES_LISTED) this.warn('bad_line', path, `line skipped: ${parsed.cause}`, { line });
      }
    }
    if (bad > MOST_BAD_LINES_LISTED) {
      this.warn('bad_line', path, `${count(bad - MOST_BAD_LINES_LISTED, 'more line')} could not be read`);
    }
    return lines;
  }

  private attempt<Result>(path: string, code: string, read: () => Result): Result | null {
    try {
      return read();
    } catch (error) {
      this.warn(code, path, `not read: ${causeOf(error)}`);
      return null;
    }
  }
}
