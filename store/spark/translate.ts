import { z } from 'zod';
import { unique } from '../../model/collections.js';
import { CALL, ORDERS, printExpression, printOrder } from './expressions.js';
import { type Column, FromClause, type Relation } from './from-clause.js';
import { readJson } from './functions.js';
import { NAMES, NODE, NODES, type Node, quoteName, read, readText, refuse, STATEMENT } from './syntax.js';

/** Finds a table by its name in DuckDB, such as `episodes` or `private.task`. */
export type Tables = (name: string) => Relation;

interface Item {
  sql: string;
  name: string;
}

const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

const QUERY = {
  cte_map: z
    .strictObject({
      map: z.array(
        z.object({ key: z.string(), value: z.strictObject({ query: STATEMENT, materialized: z.string() }) }),
      ),
    })
    .default({ map: [] }),
  modifiers: NODES,
};

/**
 * One of DuckDB's queries in Spark's SQL, so that both engines answer from one definition. Whatever is not known to mean
 * the same there is refused.
 */
export function translate(node: Node, given: Tables): Relation {
  const tables = QUERY.cte_map.parse(node.cte_map).map.reduce((earlier: Tables, { key, value }): Tables => {
    const relation = translate(value.query.node, earlier);
    return (name) => (isSameName(name, key) ? relation : earlier(name));
  }, given);
  return node.type === 'SELECT_NODE' ? translateSelect(node, tables) : translateSet(node, tables);
}

function translateSet(node: Node, tables: Tables): Relation {
  const { setop_type, setop_all, left, right } = read(node, {
    ...QUERY,
    modifiers: z.undefined().optional(),
    setop_type: z.enum(['UNION', 'UNION_BY_NAME', 'EXCEPT']),
    setop_all: z.boolean(),
    left: NODE,
    right: NODE,
  });
  const sides = [left, right].map((side) => translate(side, tables));
  const isByName = setop_type === 'UNION_BY_NAME';
  const columns = unique(sides.slice(0, isByName ? 2 : 1).flatMap((side) => side.columns));
  const align = (side: Relation): string =>
    `SELECT ${columns.map((name) => `${side.columns.includes(name) ? '' : 'NULL AS '}${quoteName(name)}`).join(', ')} FROM (${side.sql})`;
  const operator = `${isByName ? 'UNION' : setop_type}${setop_all ? ' ALL' : ''}`;
  return { sql: sides.map((side) => `(${isByName ? align(side) : side.sql})`).join(` ${operator} `), columns };
}

function translateSelect(node: Node, tables: Tables): Relation {
  const select = read(node, {
    ...QUERY,
    select_list: NODES,
    from_table: NODE,
    where_clause: NODE.optional(),
    group_expressions: NODES,
    group_sets: z.array(z.unknown()).max(1).optional(),
    aggregate_handling: z.enum(['STANDARD_HANDLING', 'FORCE_AGGREGATES']),
    having: NODE.optional(),
  });
  const from = new FromClause((query) => translate(query, tables));
  const print = (part: Node): string => printExpression(part, from);
  const [first] = select.select_list;
  if (
    select.from_table.type === 'EMPTY' &&
    first?.function_name === 'unnest' &&
    read(first, CALL).children.length === 2
  ) {
    return translateInlineTable(first, print);
  }
  Object.assign(from, translateTable(select.from_table, tables, from));
  from.where = select.where_clause && print(select.where_clause);
  const items = select.select_list.flatMap((item, at): Item[] => {
    if (item.class === 'STAR') return expandStar(item, from);
    const own = item.class === 'COLUMN_REF' ? NAMES.parse(item.column_names).at(-1) : undefined;
    return [{ sql: print(item), name: item.alias ?? own ?? `_${at}` }];
  });
  const groups = select.aggregate_handling === 'FORCE_AGGREGATES' ? ['ALL'] : select.group_expressions.map(print);
  // DuckDB unnests after these, and here it would come first.
  if (from.isUnnested && (groups.length > 0 || items.some(({ sql }) => sql.includes(') OVER ('))))
    refuse('an unnest beside a sum');
  const having = select.having && print(select.having);
  const modifiers = select.modifiers.map((modifier) => printModifier(modifier, from));
  const clauses = [
    modifiers.includes('DISTINCT') ? 'SELECT DISTINCT' : 'SELECT',
    items
      .map(({ sql, name }) => (sql.endsWith(`.${quoteName(name)}`) ? sql : `${sql} AS ${quoteName(name)}`))
      .join(', '),
    from.sql && `FROM ${from.sql}`,
    from.where && `WHERE ${from.where}`,
    groups.length > 0 && `GROUP BY ${groups.join(', ')}`,
    having && `HAVING ${having}`,
    ...modifiers.filter((modifier) => modifier !== 'DISTINCT'),
  ];
  return { sql: clauses.filter(Boolean).join(' '), columns: items.map(({ name }) => name) };
}

function printModifier(node: Node, from: FromClause): string {
  if (node.type === 'ORDER_MODIFIER') return printOrder(read(node, { orders: ORDERS }).orders, from);
  if (node.type === 'LIMIT_MODIFIER') return `LIMIT ${printExpression(read(node, { limit: NODE }).limit, from)}`;
  read(node, {});
  return node.type === 'DISTINCT_MODIFIER' ? 'DISTINCT' : refuse(node.type);
}

/** What `inlineTable` writes. */
function translateInlineTable(unnest: Node, print: (part: Node) => string): Relation {
  const [rows, depth] = read(unnest, CALL).children;
  if (rows?.function_name !== 'from_json' || depth?.alias !== 'max_depth' || print(depth) !== '2')
    refuse('a deep unnest');
  const [shape] = JSON.parse(readText(read(rows, CALL).children[1]));
  return { sql: `SELECT inline(${print(rows)})`, columns: Object.keys(shape) };
}

function expandStar(node: Node, from: FromClause): Item[] {
  const { relation_name, exclude_list, replace_list } = read(node, {
    relation_name: z.string().optional(),
    exclude_list: NAMES,
    replace_list: z.array(z.strictObject({ key: z.string(), value: NODE })).default([]),
    columns: z.literal(false),
  });
  return from.columns
    .filter(({ table, isRepeat }) => (relation_name ? isSameName(table, relation_name) : !isRepeat))
    .filter(({ name }) => !exclude_list.some((excluded) => isSameName(excluded, name)))
    .map(({ table, name }) => {
      const replacement = replace_list.find(({ key }) => isSameName(key, name))?.value;
      return { sql: replacement ? printExpression(replacement, from) : `${quoteName(table)}.${quoteName(name)}`, name };
    });
}

type Table = Pick<FromClause, 'sql' | 'columns' | 'alias'>;

function translateTable(node: Node, tables: Tables, from: FromClause): Table {
  const named = ({ sql, columns }: Relation, alias = `_rows_${from.columns.length}`): Table => ({
    sql: sql && `(${sql}) ${quoteName(alias)}`,
    columns: columns.map((name) => ({ table: alias, name })),
    alias,
  });
  switch (node.type) {
    case 'EMPTY':
      return named({ sql: '', columns: [] });
    case 'SUBQUERY':
      return named(translate(read(node, { subquery: STATEMENT }).subquery.node, tables), node.alias);
    case 'BASE_TABLE': {
      const { schema_name, table_name } = read(node, { schema_name: z.string().optional(), table_name: z.string() });
      return named(tables(schema_name ? `${schema_name}.${table_name}` : table_name), node.alias ?? table_name);
    }
    case 'JOIN':
      return translateJoin(node, tables, from);
    default:
      return refuse(node.type);
  }
}

function translateJoin(node: Node, tables: Tables, from: FromClause): Table {
  const join = read(node, {
    left: NODE,
    right: NODE,
    join_type: z.enum(['INNER', 'LEFT', 'SEMI', 'ANTI']),
    ref_type: z.enum(['REGULAR', 'CROSS']),
    condition: NODE.optional(),
    using_columns: NAMES,
    delim_flipped: z.literal(false),
  });
  const left = translateTable(join.left, tables, from);
  if (join.ref_type === 'CROSS' && join.right.type === 'TABLE_FUNCTION') return joinFields(left, join.right, from);
  from.columns = left.columns;
  const right = translateTable(join.right, tables, from);
  const isRepeat = ({ name }: Column): boolean => join.using_columns.some((used) => isSameName(used, name));
  from.columns = [...left.columns, ...right.columns.map((column) => ({ ...column, isRepeat: isRepeat(column) }))];
  const on = join.condition ? `ON ${printExpression(join.condition, from)}` : '';
  const using = join.using_columns.length > 0 ? `USING (${join.using_columns.map(quoteName).join(', ')})` : '';
  return {
    sql: `${left.sql} ${join.ref_type === 'CROSS' ? 'CROSS' : join.join_type} JOIN ${right.sql} ${on}${using}`,
    columns: ['SEMI', 'ANTI'].includes(join.join_type) ? left.columns : from.columns,
    alias: undefined,
  };
}

/** `json_each`, over an object in each row. */
function joinFields(left: Table, node: Node, from: FromClause): Table {
  const { function: call } = read(node, { function: NODE, with_ordinality: z.literal('WITHOUT_ORDINALITY') });
  const { children } = read(call, { ...CALL, function_name: z.literal('json_each'), children: z.tuple([NODE]) });
  const fields = `CAST(${readJson(printExpression(children[0], from))} AS MAP<STRING, VARIANT>)`;
  const table = node.alias ?? 'json_each';
  return {
    sql: `${left.sql} LATERAL VIEW explode(${fields}) ${quoteName(table)} AS key, value`,
    columns: [...left.columns, { table, name: 'key' }, { table, name: 'value' }],
    alias: undefined,
  };
}
