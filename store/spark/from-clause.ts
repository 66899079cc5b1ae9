import { z } from 'zod';
import { printExpression } from './expressions.js';
import { NODE, NODES, type Node, quoteName, refuse, type Surroundings } from './syntax.js';

/** A query in Spark's SQL, with the names of its columns. */
export interface Relation {
  sql: string;
  columns: string[];
}

export interface Column {
  table: string;
  name: string;
  /** The right side's copy of a column in USING, which `*` leaves out. */
  isRepeat?: boolean;
}

/** `SELECT aggregate FROM table WHERE its key = the outer row's` */
const LOOKUP = z.looseObject({
  select_list: z.tuple([NODE]),
  where_clause: z.object({ type: z.literal('COMPARE_EQUAL'), left: NODE, right: NODE }),
  ...{
    group_expressions: z.undefined().optional(),
    modifiers: z.undefined().optional(),
    having: z.undefined().optional(),
  },
});

/** As it is for a row that a join finds nothing for. */
function isNullOfNoRows(node: Node | undefined): boolean {
  if (node?.class === 'CAST') return isNullOfNoRows(NODE.parse(node.child));
  if (node?.function_name === 'list_sort') return isNullOfNoRows(NODES.parse(node.children)[0]);
  return node?.class === 'FUNCTION' && ['any_value', 'list'].includes(String(node.function_name));
}

/**
 * The rows that one SELECT reads. Spark allows a subquery or an unnest in few places, so each becomes a column of these
 * rows, which the expression then names.
 */
export class FromClause implements Surroundings {
  sql = '';
  columns: Column[] = [];
  /** The name of its one table. A join has none, and can be given no columns. */
  alias: string | undefined;
  where: string | undefined;
  isUnnested = false;
  private readonly added = new Map<string, string>();

  constructor(private readonly translate: (query: Node) => Relation) {}

  subquery(query: Node): string {
    return `(${this.translate(query).sql})`;
  }

  /** Spark's own planning of correlated subqueries fails where one table is looked up twice, so this writes the join. */
  lookUp(query: Node): string {
    const { select_list, where_clause } = LOOKUP.safeParse(query).data ?? refuse('a subquery that is no lookup by key');
    const [[value], { left: key, right: wanted }] = [select_list, where_clause];
    if (!isNullOfNoRows(value)) refuse('a lookup that has a value for no rows');
    const { where_clause: _, ...rest } = query;
    const found = this.subquery({
      ...rest,
      select_list: [
        { ...key, alias: '_key' },
        { ...value, alias: '_value' },
      ],
      group_expressions: [key],
    });
    return this.addColumn(
      '_found._value',
      `LEFT JOIN ${found} _found ON _found._key = ${printExpression(wanted, this)}`,
    );
  }

  unnest(list: string): string {
    if (this.isUnnested) refuse('two unnests side by side');
    this.isUnnested = true;
    // The list may come from a window, which must see only the rows that pass.
    if (this.where) this.sql = `(SELECT * FROM ${this.sql} WHERE ${this.where}) ${this.name}`;
    this.where = undefined;
    return this.addColumn(`explode(${this.sql ? this.addColumn(list) : list})`);
  }

  private get name(): string {
    return quoteName(this.alias ?? refuse('a lookup or an unnest over a join'));
  }

  private addColumn(value: string, join = ''): string {
    const known = this.added.get(value + join);
    if (known) return known;
    const column = `_added_${this.added.size}`;
    const rows = this.sql ? `${this.name}.*, ${value} AS ${column} FROM ${this.sql}` : `${value} AS ${column}`;
    this.sql = `(SELECT ${rows} ${join}) ${this.name}`;
    this.added.set(value + join, column);
    return column;
  }
}
