import { z } from 'zod';
import type { Shape } from '../../analysis/options.js';
import { checkOptions, findStrayOption, listFlags, wholeNumber } from '../../analysis/options.js';
import type { Scope } from '../../analysis/scope.js';
import { SCOPE } from '../../analysis/scope.js';
import { groupBy, unique } from '../../model/collections.js';
import { TrajscopeError, UsageError } from '../../model/errors.js';
import { count, listOf } from '../../model/text.js';
import type { Analysis, DeclaredFigure, DeclaredTable, Kind } from './declaration.js';
import { defineTable, withoutEffects } from './declaration.js';
import * as list from './list.js';

export const ANALYSES: readonly Analysis[] = Object.values(list);

export const FIGURES: readonly DeclaredFigure[] = ANALYSES.flatMap(({ figures = [] }) => figures);

const PAPER_TABLES = ANALYSES.flatMap(({ paperTables = [] }) => paperTables);

/** Every analysis is a kind of table, unless a paper's table has its name. */
export const TABLES: readonly DeclaredTable[] = [
  ...PAPER_TABLES,
  ...ANALYSES.filter((analysis) => !PAPER_TABLES.some(({ name }) => name === analysis.name)).map(asTable),
];

function asTable(analysis: Analysis): DeclaredTable {
  const { episodes: _, limit: __, ...own } = withoutEffects(analysis.options);
  const part = wholeNumber.optional().describe("Which of an analysis's tables (default: the first)");
  return defineTable(analysis.name, analysis.summary, { ...own, part }, async () => async (store, given) => {
    const { part = 1, intervals: _, ...options } = given;
    const { result, tables } = await analysis.answer(store, options);
    const all = await tables();
    const table = all[part - 1];
    if (!table)
      throw new TrajscopeError(`${analysis.name} has ${count(all.length, 'table')} here, and so no part ${part}.`);
    const caption = [`${table.title}.`, ...table.notes.filter((note) => !result.notes?.includes(note))].join(' ');
    return { table: { ...table, notes: [] }, rows: result.rows, caption, notes: result.notes ?? [] };
  });
}

export function findKind<Of extends { name: string }>(type: string, kinds: readonly Of[], name: string): Of {
  const kind = kinds.find((one) => one.name === name);
  if (kind) return kind;
  throw new UsageError(`There is no ${type} "${name}". Use one of: ${kinds.map((one) => one.name).join(', ')}.`);
}

export function refuseFlag(type: string, kinds: readonly Kind[], kind: Kind, flag: string): UsageError {
  const takers = kinds.filter(({ options }) => listFlags(options).some((one) => one.flag === flag));
  return new UsageError(
    `The ${kind.name} ${type} has no --${flag}. It is for ${listOf(takers.map(({ name }) => name))}.`,
  );
}

export function checkKindOptions(type: string, kinds: readonly Kind[], kind: Kind, given: object): Scope {
  const stray = findStrayOption(kind.options, given);
  const others = stray ? kinds.flatMap(({ options }) => listFlags(options)) : [];
  const flag = others.find(({ option }) => option === stray)?.flag;
  if (flag) throw refuseFlag(type, kinds, kind, flag);
  return checkOptions({ ...kind.options, ...SCOPE }, given, `The ${kind.name} ${type}`);
}

/** The options of all kinds, as one command or one schema takes them. Each kind checks its own. */
export function mergeOptions(kinds: readonly Kind[]): Shape {
  const named = groupBy(
    kinds.flatMap(({ options }) => Object.entries(options)),
    ([name]) => name,
  );
  return Object.fromEntries(
    [...named].map(([name, all]) => {
      const schemas = unique(all.map(([, schema]) => schema));
      return [name, (schemas.length === 1 && schemas[0] ? schemas[0] : z.union(schemas)).optional()];
    }),
  );
}
