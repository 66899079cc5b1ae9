import { z } from 'zod';
import { UsageError } from '../model/errors.js';
import { joinValues, splitValues } from '../model/filter.js';
import { oncePer } from '../model/once.js';
import { flagArguments } from '../model/selector.js';
import { listOf } from '../model/text.js';

/** The options of a question. Its flags, its query string and its report items all follow from this. */
export type Shape = Readonly<Record<string, z.ZodType>>;
export type OptionValues<Of extends Shape> = z.output<z.ZodObject<Of>>;

/** How an option is written as text, where that does not follow from its name and type. */
interface Spelling {
  flag?: string;
  alias?: string;
  /** A list whose values may hold commas, so that each needs the flag again. */
  whole?: boolean;
  /** The flag may stand alone, and then has the text ''. */
  bare?: boolean;
  /** The flag names a file that holds the value. Only the command line reads it. */
  file?: boolean;
  /** Only for the library and report files. */
  hidden?: boolean;
  /** With it, the analysis calls a model, writes or opens a file. The MCP server does not offer it. */
  effect?: boolean;
  parse?(texts: string[]): unknown;
  format?(value: unknown): string[];
}

/** An option as a flag, and with `_` for `-` as a parameter of a request. */
export interface Flag extends Spelling {
  option: string;
  flag: string;
  type: 'boolean' | 'number' | 'text';
  list: boolean;
  required: boolean;
  choices?: string[];
  describe: string;
}

const spellings = new WeakMap<z.core.$ZodType, Spelling>();

export function spelled<Schema extends z.ZodType>(schema: Schema, spelling: Spelling): Schema {
  spellings.set(schema, spelling);
  return schema;
}

export function optionalList<Item extends z.ZodType>(
  item: Item,
  description: string,
): z.ZodOptional<z.ZodReadonly<z.ZodArray<Item>>> {
  return z.array(item).readonly().optional().describe(description);
}

export const wholeNumber = z.int('give a whole number from 1 up').min(1, 'give a whole number from 1 up');

function unwrap(schema: z.core.$ZodType): z.core.$ZodType {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodReadonly || schema instanceof z.ZodDefault;
  return wraps ? unwrap(schema.unwrap()) : schema;
}

/** Remembered, since every selector is spelled with them. */
export const listFlags = oncePer((shape: Shape): readonly Flag[] =>
  Object.entries(shape).flatMap(([option, schema]): Flag[] => {
    const bare = unwrap(schema);
    const item = bare instanceof z.ZodArray ? unwrap(bare.element) : bare;
    const flag: Flag = {
      option,
      flag: option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`),
      type: item instanceof z.ZodBoolean ? 'boolean' : item instanceof z.ZodNumber ? 'number' : 'text',
      list: item !== bare,
      required: !schema.safeParse(undefined).success,
      choices: item instanceof z.ZodEnum ? item.options.map(String) : undefined,
      describe: schema.description ?? '',
      ...spellings.get(schema),
    };
    return flag.hidden ? [] : [flag];
  }),
);

/** The values of a flag that takes a comma list and may be repeated. A comma in a value is written `\,`. */
export function commaList(values: string | readonly string[] | undefined): string[] {
  return [values ?? []].flat().flatMap(splitValues).filter(Boolean);
}

/** The option's value from what its flag was given. `checkOptions` finds what is wrong with it. */
export function parseFlag({ parse, type, list, whole }: Flag, texts: string[]): unknown {
  if (parse) return parse(texts);
  const values = (list && !whole ? commaList(texts) : texts).map((text) => {
    if (type === 'number') return Number(text.trim() || Number.NaN);
    return type === 'boolean' ? (z.stringbool().safeParse(text).data ?? text) : text;
  });
  return list || values.length > 1 ? values : values[0];
}

/** The arguments that give these options. `files` has the names of the files that some came from. */
export function toArguments(shape: Shape, options: object, files: Partial<Record<string, string>> = {}): string[] {
  const given = listFlags(shape).filter(({ option }) => Reflect.get(options, option) !== undefined);
  return given.flatMap(({ option, flag, format, file, whole, bare }) => {
    const value: unknown = Reflect.get(options, option);
    if (value === false && bare) return [];
    if (typeof value === 'boolean') return [`--${value ? '' : 'no-'}${flag}`];
    if (file) return flagArguments(flag, [files[option] ?? flag.toUpperCase().replace('-', '_')]);
    const texts = format?.(value) ?? [value].flat().map(String);
    const isJoined = Array.isArray(value) && !whole && !format && texts.length > 0;
    return flagArguments(flag, isJoined ? [joinValues(texts)] : texts);
  });
}

/** One that is given but not in the shape. An empty list says nothing, and so is never one. */
export function findStrayOption(shape: object, given: object): string | undefined {
  const isEmpty = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0);
  return Object.entries(given).find(([option, value]) => !Object.hasOwn(shape, option) && !isEmpty(value))?.[0];
}

/** An option that `owner` does not take is an error, since ignoring it would answer another question. */
export function checkOptions<Of extends Shape>(
  shape: Of,
  given: object,
  owner: string,
  nameFlag = ({ flag }: Flag): string => `--${flag}`,
): OptionValues<Of> {
  const stray = findStrayOption(shape, given);
  if (stray) throw new UsageError(`${owner} has no option "${stray}". It takes ${listOf(Object.keys(shape))}.`);
  // A shape is checked once or twice in a process, which does not repay compiling it.
  const result = z.object(shape).safeParse(given, { jitless: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const option = String(issue?.path[0]);
  const flag = listFlags(shape).find((one) => one.option === option);
  throw new UsageError(`${flag ? nameFlag(flag) : option} is wrong: ${issue?.message}.`);
}
