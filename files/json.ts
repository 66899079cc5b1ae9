import { isRecord } from '../model/collections.js';
import { messageOf, TrajscopeError } from '../model/errors.js';
import { LIMITS } from '../model/limits.js';
import { count } from '../model/text.js';

/** JSON as Python writes it: a bare NaN or Infinity becomes null. Throws a `TrajscopeError` with the cause. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    try {
      value = JSON.parse(withoutNonNumbers(text));
    } catch {
      throw new TrajscopeError(`not valid JSON (${causeWithoutContent(error)})`);
    }
  }
  if (text.length > 2 * LIMITS.jsonDepth && isDeeperThan(value, LIMITS.jsonDepth)) {
    throw new TrajscopeError(`the JSON is nested more than ${LIMITS.jsonDepth} deep, which is the limit`);
  }
  return value;
}

/** A line's object, or why it has none. `isUnfinished` marks a last line that may still be being written. */
export type ParsedLine = { line: number } & (
  | { record: Record<string, unknown> }
  | { cause: string; isUnfinished: boolean }
);

/** Without the blank lines. */
export function parseJsonLines(text: string): ParsedLine[] {
  const rows = text.split(text.includes('\n') ? '\n' : '\r');
  return rows.map((row, at) => parseLine(row, at + 1, at + 1 === rows.length)).filter((parsed) => parsed !== null);
}

function parseLine(row: string, line: number, isLast: boolean): ParsedLine | null {
  const text = row.trim();
  if (text === '') return null;
  if (row.length > LIMITS.lineChars) {
    return { line, cause: `it is over the limit of ${count(LIMITS.lineChars, 'character')}`, isUnfinished: false };
  }
  try {
    const record = parseJson(text);
    return isRecord(record) ? { line, record } : { line, cause: 'it is not a JSON object', isUnfinished: false };
  } catch (error) {
    return { line, cause: messageOf(error), isUnfinished: isLast && row.startsWith('{') };
  }
}

/** V8 quotes the text around the fault, which in a settings file could be a password. */
function causeWithoutContent(error: unknown): string {
  return messageOf(error).replace(/, (\.\.\.)?".*$|^".*" is not valid JSON$/s, '') || 'unexpected text';
}

function withoutNonNumbers(text: string): string {
  const pieces: string[] = [];
  let copied = 0;
  let inString = false;
  for (const match of text.matchAll(/\\.|"|-?Infinity|NaN/gs)) {
    if (match[0] === '"') inString = !inString;
    else if (!inString && !match[0].startsWith('\\')) {
      pieces.push(text.slice(copied, match.index), 'null');
      copied = match.index + match[0].length;
    }
  }
  return pieces.join('') + text.slice(copied);
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (depth === 0) return true;
  if (Array.isArray(value)) return value.some((child) => isDeeperThan(child, depth - 1));
  for (const key in value) if (isDeeperThan(Reflect.get(value, key), depth - 1)) return true;
  return false;
}
