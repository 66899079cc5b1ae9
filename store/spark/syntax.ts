import { z } from 'zod';
import { TrajscopeError } from '../../model/errors.js';
import { excerpt } from '../../model/text.js';
import type { Queryable } from '../database.js';

/** A part of DuckDB's syntax tree. Whoever prints one first checks all of its fields, with `read`. */
export const NODE = z.looseObject({ type: z.string(), class: z.string().optional(), alias: z.string().optional() });
export const NODES = z.array(NODE).default([]);
export const NAMES = z.array(z.string()).default([]);
export const STATEMENT = z.strictObject({ node: NODE });
export type Node = z.infer<typeof NODE>;

/** What an expression needs of the query around it. Each gives Spark's SQL. */
export interface Surroundings {
  /** A query that stands alone. */
  subquery(query: Node): string;
  /** The one value that a query has for the present row. */
  lookUp(query: Node): string;
  /** The item of a list, where each makes a row. */
  unnest(list: string): string;
}

/** Fields that are empty are left out, so that only what a query uses has to be known. */
export async function parseSql(parser: Queryable, sql: string): Promise<Node> {
  const [row] = await parser.query<{ tree: string }>('SELECT json_serialize_sql($sql::VARCHAR)::VARCHAR AS tree', {
    sql,
  });
  const tree = JSON.parse(row?.tree ?? '', function dropEmpty(this: unknown, _key, value) {
    const isEmpty = value === null || value === '' || (typeof value === 'object' && Object.values(value).length === 0);
    return isEmpty && !Array.isArray(this) ? undefined : value;
  });
  const parsed = z.object({ statements: z.tuple([STATEMENT]) }).safeParse(tree);
  return parsed.data?.statements[0].node ?? refuse(excerpt(sql, 80));
}

export function refuse(what: string): never {
  throw new TrajscopeError(`This question cannot run on Spark: its SQL has ${what}, which is not translated.`);
}

/** The fields of a node. One that is not in the shape would change the meaning unseen, and so is refused. */
export function read<Shape extends z.ZodRawShape>(node: Node, shape: Shape): z.output<z.ZodObject<Shape>> {
  const { type, class: _, alias, query_location, ...fields } = node;
  const { data, error } = z.strictObject(shape).safeParse(fields);
  const [issue] = error?.issues ?? [];
  return data ?? refuse(`a ${type} with ${issue?.code === 'unrecognized_keys' ? issue.keys : issue?.path.join('.')}`);
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

/** Spark reads backslashes as escapes, and a doubled quote as two texts. */
export function quoteText(text: string): string {
  return `'${text.replace(/[\\']/g, '\\$&')}'`;
}

/** The value of a node that must be a constant text. The tree leaves out one that is empty. */
export function readText(node: Node | undefined): string {
  const text = z.object({ type: z.object({ id: z.literal('VARCHAR') }), value: z.string().default('') });
  return text.safeParse(node?.value).data?.value ?? refuse('a computed text where only a constant will do');
}

const TYPES: Record<string, string> = {
  VARCHAR: 'STRING',
  BOOLEAN: 'BOOLEAN',
  INTEGER: 'INT',
  BIGINT: 'BIGINT',
  DOUBLE: 'DOUBLE',
  JSON: 'VARIANT',
};

/** Spark's name for one of DuckDB's types, or for a shape as its `from_json` takes them. */
export function nameType(type: unknown): string {
  if (Array.isArray(type)) return `ARRAY<${nameType(type[0])}>`;
  if (typeof type === 'object' && type) {
    return `STRUCT<${Object.entries(type).map(([name, own]) => `${quoteName(name)}: ${nameType(own)}`)}>`;
  }
  const name = String(type);
  return name.endsWith('[]') ? nameType([name.slice(0, -2)]) : (TYPES[name] ?? refuse(`the type ${name}`));
}
