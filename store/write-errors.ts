import { codeOf, messageOf, TrajscopeError } from '../model/errors.js';

export function isDiskFull(error: unknown): boolean {
  return /ENOSPC|EDQUOT|EFBIG|No space left|quota exceeded|File too large/i.test(messageOf(error));
}

/** DuckDB says so in these words, under one of several kinds of error. */
export function isOutOfMemory(error: unknown): boolean {
  return /Out of Memory Error|(?:failed to (?:pin|allocate)|could not allocate) (?:block|data) of size/i.test(
    messageOf(error),
  );
}

/** The system's or DuckDB's failure to read or write, as opposed to a refusal or a bug of ours. */
function isDiskError(error: unknown): boolean {
  if (error instanceof TrajscopeError) return false;
  return codeOf(error) !== null || isDiskFull(error) || /IO Error/.test(messageOf(error));
}

export function explainFileError(path: string, error: unknown): unknown {
  if (!isDiskError(error)) return error;
  const [cause, fix] = isDiskFull(error)
    ? ['the disk is full', '; free some space and try again']
    : [messageOf(error), ''];
  return new TrajscopeError(`Cannot write ${path}: ${cause}. The file is unchanged${fix}.`);
}

export function explainStoreError(folder: string, error: unknown): unknown {
  if (!isDiskError(error)) return error;
  return new TrajscopeError(
    isDiskFull(error)
      ? `The disk that holds ${folder} is full. The store keeps its earlier data; free some space and try again.`
      : `Cannot write to the store ${folder} (${messageOf(error)}). Try another --store.`,
  );
}
