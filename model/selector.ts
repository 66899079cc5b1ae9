import { clauseFor } from './filter.js';

/** Command-line arguments with which `trajscope episodes` lists exactly the episodes that a number counted. */
export type Selector = string[];

export interface Selecting<Field extends string = never> {
  /** The episodes that the row counted. */
  selector: Selector;
  /** Those behind its single counts, by field. A count of 0 has none. */
  selectors?: Partial<Record<Field, Selector>>;
}

/** A value that starts with a dash would be read as another flag. */
export function flagArguments(flag: string, values: readonly string[]): string[] {
  // A loop, since `flatMap` is several times slower and every count of every row has a selector.
  const words: string[] = [];
  for (const value of values) {
    if (value.startsWith('-')) words.push(`--${flag}=${value}`);
    else words.push(`--${flag}`, value);
  }
  return words;
}

export function narrow(selector: readonly string[], ...clauses: string[]): Selector {
  return selector.concat(flagArguments('where', clauses));
}

/** The values that a selector gives each flag. */
export function readSelector(selector: readonly string[]): Record<string, string[]> {
  const flags: Record<string, string[]> = {};
  for (let at = 0; at < selector.length; at++) {
    const [, flag = '', value = selector[++at] ?? ''] = /^--([\w-]+)(?:=(.*))?$/s.exec(selector[at] ?? '') ?? [];
    flags[flag] = [...new Set([...(flags[flag] ?? []), value])];
  }
  return flags;
}

/** A selector for each of a row's counts that is not 0, from the clauses that narrow `whole` to it. */
export function selectCounts<Field extends string>(
  whole: readonly string[],
  counts: Readonly<Record<NoInfer<Field>, number | null>>,
  clauses: Readonly<Record<Field, readonly string[]>>,
): Partial<Record<Field, Selector>> {
  const selectors: Partial<Record<Field, Selector>> = {};
  for (const field in clauses) if (counts[field]) selectors[field] = narrow(whole, ...clauses[field]);
  return selectors;
}

export function selectEpisode({ run, task_id, attempt }: { run: string; task_id: string; attempt: number }): Selector {
  return narrow(flagArguments('run', [run]), clauseFor('task_id', task_id), clauseFor('attempt', attempt));
}
