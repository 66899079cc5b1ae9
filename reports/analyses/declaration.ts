import { z } from 'zod';
import type { AnalysisBasis } from '../../analysis/listing.js';
import type { OptionValues, Shape } from '../../analysis/options.js';
import { checkOptions, listFlags, optionalList, spelled } from '../../analysis/options.js';
import { SCOPE } from '../../analysis/scope.js';
import type { Store } from '../../store/store.js';
import type { Draw } from '../figures/figure.js';
import { LOOK } from '../figures/options.js';
import type { Tabulate } from '../paper/tables/paper-table.js';
import type { Table } from '../tables/table.js';
import { withScope } from '../tables/table.js';

/** Code that is loaded only when it is needed, since `--help` reads every declaration. */
type Lazy<Code> = () => Promise<Code>;
type Scoping<Of extends Shape> = OptionValues<typeof SCOPE & Of>;

/** What every analysis returns at least. */
export interface Answer extends Partial<AnalysisBasis> {
  rows: readonly object[];
  /** The result in a sentence or two, which is printed last. */
  verdict?: string;
}

/** A kind of figure or of paper table, with all that it takes. */
export interface Kind {
  name: string;
  describe: string;
  options: Shape;
}

export interface DeclaredFigure extends Kind {
  draw: Draw<object>;
}

export interface DeclaredTable extends Kind {
  tabulate: Tabulate<object>;
}

interface Description {
  /** Its command, its route under `/api/analyses/`, and its kind of table in a report. */
  name: string;
  title: string;
  summary: string;
  /** Arguments after the command, and what they do. */
  examples?: [string, string][];
  /** The command that has it as a subcommand. */
  under?: 'runs' | 'labels';
  /** A list option that the command also takes as bare arguments. */
  positional?: string;
  /** Its rows are tasks or episodes, and so can be written as the harness's task list. */
  listsTasks?: boolean;
  figures?: DeclaredFigure[];
  /** Tables as papers lay them out. Without one of its own name, its tables for reading serve. */
  paperTables?: DeclaredTable[];
}

interface Declaration<Of extends Shape, Layout extends Shape, Result> extends Description {
  /** What it takes beside the scope. */
  options: Of;
  /** Options that change only its tables. */
  layout?: Layout;
  run: Lazy<(store: Store, options: Scoping<Of>) => Promise<Result>>;
  tables: Lazy<(result: NoInfer<Result>, layout: OptionValues<Layout>) => Table | Table[]>;
  /** The rows of its CSV, where those are not `rows`. */
  sheet?: Lazy<(result: NoInfer<Result>) => readonly object[]>;
}

/** An analysis as the command line, the server, the static site and reports see it. */
export interface Analysis extends Description {
  options: Shape;
  layout: Shape;
  answer(
    store: Store,
    options: object,
  ): Promise<{ result: Answer; tables(layout?: object): Promise<Table[]>; sheet(): Promise<readonly object[]> }>;
}

export interface TypedAnalysis<Options, Result> extends Analysis {
  /** Checks the options, and answers from one state of the store. */
  ask(store: Store, options?: Options): Promise<Result>;
}

export function defineAnalysis<Of extends Shape, Result extends Answer, Layout extends Shape = Record<never, never>>(
  declaration: Declaration<Of, Layout, Result>,
): TypedAnalysis<Scoping<Of>, Result> {
  const { run, tables, sheet, layout, ...description } = declaration;
  const options = { ...declaration.options, ...SCOPE };
  const describe = async (store: Store, given: object): Promise<string[]> =>
    (await (await import('../../analysis/scoped.js')).resolveScope(store, given)).description;
  const compute = async (store: Store, given: object): Promise<{ result: Result; scope?: string[] }> => {
    const checked = checkOptions<typeof SCOPE & Of>(options, given, description.name);
    if (Reflect.get(checked, 'spark') === undefined) {
      return { result: await store.withSnapshot(async () => (await run())(store, checked)) };
    }
    const { askOnSpark } = await import('../../analysis/spark.js');
    // Spark has stopped by the time that the tables are made.
    return askOnSpark(given, async (own) => ({
      result: await (await run())(own, checked),
      scope: await describe(own, checked),
    }));
  };
  const ask = async (store: Store, given: object = {}): Promise<Result> => (await compute(store, given)).result;
  const answer: Analysis['answer'] = async (store, given) => {
    const { result, scope: described } = await compute(store, given);
    return {
      result,
      tables: async (wanted = {}) => {
        const made = (await tables())(
          result,
          checkOptions<Layout>(layout ?? Object.create(null), wanted, description.name),
        );
        const scope = described ?? (await describe(store, given));
        return [made].flat().map((table, at) => (at === 0 ? withScope(table, scope) : table));
      },
      sheet: async () => (sheet ? (await sheet())(result) : result.rows),
    };
  };
  return { ...description, options, layout: layout ?? {}, ask, answer };
}

export function defineFigure<Of extends Shape>(
  name: string,
  describe: string,
  own: Of,
  load: Lazy<{ draw: Draw<Scoping<Of & typeof LOOK>> }>,
): DeclaredFigure {
  const options = { ...own, ...SCOPE, ...LOOK };
  return {
    ...{ name, describe, options },
    draw: async (store, given, page) =>
      (await load()).draw(store, checkOptions<typeof SCOPE & Of & typeof LOOK>(options, given, name), page),
  };
}

export const INTERVALS = {
  intervals: z.boolean().optional().describe('--no-intervals, or false, leaves the 95% intervals out of tables'),
};

export const SEED_SD = {
  sd: z.boolean().optional().describe("Print the mean ± SD of a system's seeds in place of the score and its interval"),
};

export const ON_SPARK = {
  spark: spelled(
    z
      .string()
      .min(1, 'name a folder')
      .optional()
      .describe('Have Spark sum the Parquet in this folder, which `ingest --spark` wrote'),
    { effect: true },
  ),
};

/** What a request or a report file may set. Neither is trusted to start a program. */
export function withoutEffects(shape: Shape): Shape {
  const refused = listFlags(shape).flatMap(({ option, effect }) => (effect ? option : []));
  return Object.fromEntries(Object.entries(shape).filter(([option]) => !refused.includes(option)));
}

export const CITING = {
  baselines: optionalList(z.string(), 'Saved baselines to show: names, all or none (default: those of these tasks)'),
};

export function defineTable<Of extends Shape>(
  name: string,
  describe: string,
  own: Of,
  load: Lazy<Tabulate<Scoping<Of & typeof INTERVALS>>>,
): DeclaredTable {
  const options = { ...own, ...INTERVALS, ...SCOPE };
  return {
    ...{ name, describe, options },
    tabulate: async (store, given) =>
      (await load())(store, checkOptions<typeof SCOPE & Of & typeof INTERVALS>(options, given, name)),
  };
}

/** The option `episodes`. `figures` says what it can name. */
export function behind(figures: string): z.ZodOptional<z.ZodUnion<readonly [z.ZodBoolean, z.ZodString]>> {
  const schema = z
    .union([z.boolean(), z.string()])
    .optional()
    .describe(`List the episodes instead: all, or those behind ${figures}`);
  return spelled(schema, { bare: true, parse: ([figure]) => figure === '' || figure });
}

export const TASK_DIMENSIONS_OPTION = optionalList(
  z.string(),
  'Task dimensions: app, category, interface, account, difficulty, skill, task.NAME and so on',
);
