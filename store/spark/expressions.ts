import { z } from 'zod';
import { AGGREGATES, FUNCTIONS, readJson, writeJson } from './functions.js';
import {
  NAMES,
  NODE,
  NODES,
  type Node,
  nameType,
  quoteName,
  quoteText,
  read,
  refuse,
  STATEMENT,
  type Surroundings,
} from './syntax.js';

const OPERATORS: Record<string, string> = {
  COMPARE_EQUAL: '=',
  COMPARE_NOTEQUAL: '<>',
  COMPARE_LESSTHAN: '<',
  COMPARE_GREATERTHAN: '>',
  COMPARE_LESSTHANOREQUALTO: '<=',
  COMPARE_GREATERTHANOREQUALTO: '>=',
  COMPARE_DISTINCT_FROM: 'IS DISTINCT FROM',
  COMPARE_NOT_DISTINCT_FROM: 'IS NOT DISTINCT FROM',
};

export const ORDERS = z
  .array(
    z.strictObject({
      type: z.enum(['ORDER_DEFAULT', 'ASCENDING', 'DESCENDING']),
      null_order: z.literal('ORDER_DEFAULT'),
      expression: NODE,
    }),
  )
  .default([]);

export const CALL = {
  function_name: z.string(),
  schema: z.literal('main').optional(),
  children: NODES,
  filter: NODE.optional(),
  order_bys: z.object({ orders: ORDERS }),
  distinct: z.boolean(),
  is_operator: z.boolean(),
  export_state: z.literal(false),
};

/** One of DuckDB's expressions in Spark's SQL. */
export function printExpression(node: Node, around: Surroundings): string {
  const print = (part: Node): string => printExpression(part, around);
  switch (node.class) {
    case 'COLUMN_REF':
      return read(node, { column_names: NAMES }).column_names.map(quoteName).join('.');
    case 'CONSTANT':
      return printConstant(node);
    case 'CAST':
      return printCast(node, print);
    case 'FUNCTION':
      return printCall(node, around);
    case 'WINDOW':
      return printWindow(node, around);
    case 'OPERATOR':
    case 'CONJUNCTION':
      return printOperator(node.type, read(node, { children: NODES }).children.map(print));
    case 'COMPARISON': {
      const { left, right } = read(node, { left: NODE, right: NODE });
      return `(${print(left)} ${OPERATORS[node.type] ?? refuse(node.type)} ${print(right)})`;
    }
    case 'CASE': {
      const checks = z.array(z.strictObject({ when_expr: NODE, then_expr: NODE }));
      const { case_checks, else_expr } = read(node, { case_checks: checks, else_expr: NODE });
      const cases = case_checks.map((one) => `WHEN ${print(one.when_expr)} THEN ${print(one.then_expr)}`);
      return `CASE ${cases.join(' ')} ELSE ${print(else_expr)} END`;
    }
    case 'LAMBDA': {
      const { lhs, expr } = read(node, { lhs: NODE, expr: NODE });
      return `${print(lhs)} -> ${print(expr)}`;
    }
    case 'SUBQUERY': {
      const { subquery, child } = read(node, {
        subquery_type: z.literal(node.child ? 'ANY' : 'SCALAR'),
        comparison_type: z.literal(node.child ? 'COMPARE_EQUAL' : 'INVALID'),
        subquery: STATEMENT,
        child: NODE.optional(),
      });
      return child ? `(${print(child)} IN ${around.subquery(subquery.node)})` : around.lookUp(subquery.node);
    }
    default:
      return refuse(node.type);
  }
}

/** DuckDB puts nulls last, and Spark first. */
export function printOrder(orders: z.infer<typeof ORDERS>, around: Surroundings): string {
  const keys = orders.map(
    ({ type, expression }) =>
      `${printExpression(expression, around)} ${type === 'DESCENDING' ? 'DESC' : 'ASC'} NULLS LAST`,
  );
  return keys.length > 0 ? `ORDER BY ${keys.join(', ')}` : '';
}

function printOperator(type: string, parts: string[]): string {
  const [first, ...rest] = parts;
  const printed: Record<string, string> = {
    CONJUNCTION_AND: parts.join(' AND '),
    CONJUNCTION_OR: parts.join(' OR '),
    OPERATOR_NOT: `NOT ${first}`,
    OPERATOR_IS_NULL: `${first} IS NULL`,
    OPERATOR_IS_NOT_NULL: `${first} IS NOT NULL`,
    OPERATOR_COALESCE: `coalesce(${parts.join(', ')})`,
    COMPARE_IN: `${first} IN (${rest.join(', ')})`,
    COMPARE_NOT_IN: `${first} NOT IN (${rest.join(', ')})`,
    // Spark's brackets count from 0.
    ARRAY_EXTRACT: `try_element_at(${parts.join(', ')})`,
  };
  return `(${printed[type] ?? refuse(type)})`;
}

function printConstant(node: Node): string {
  const { value: constant } = read(node, {
    value: z.object({
      type: z.object({ id: z.string(), type_info: z.object({ scale: z.number().default(0) }).optional() }),
      is_null: z.boolean(),
      value: z.union([z.string(), z.boolean(), z.int()]).default(''),
    }),
  });
  const { type, is_null, value } = constant;
  if (is_null) return 'NULL';
  if (type.id === 'VARCHAR') return quoteText(String(value));
  if (type.id === 'DECIMAL') return `${value}E-${type.type_info?.scale}D`;
  return ['BOOLEAN', 'INTEGER', 'BIGINT'].includes(type.id) ? String(value) : refuse(`a constant ${type.id}`);
}

const TYPE = z.object({
  id: z.string(),
  type_info: z.object({ name: z.string().optional(), child_type: z.unknown().optional() }).optional(),
});

function readType(given: unknown): string {
  const { id, type_info } = TYPE.parse(given);
  return id === 'LIST' ? `${readType(type_info?.child_type)}[]` : (type_info?.name ?? id);
}

/** Java reads 3d and 0x1p3 as numbers, and only DuckDB reads 1_000. */
const NUMBER = quoteText(
  String.raw`(?i)^\s*[+-]?((\d+(_\d+)*\.?|\.\d)(\d+(_\d+)*)?(e[+-]?\d+(_\d+)*)?|inf(inity)?|nan)\s*\z`,
);

function printCast(node: Node, print: (part: Node) => string): string {
  const { child, cast_type, try_cast } = read(node, { child: NODE, cast_type: TYPE, try_cast: z.boolean() });
  const type = readType(cast_type);
  if (try_cast && type !== 'DOUBLE') refuse(`try_cast to ${type}`);
  if (type === 'VARCHAR' && child.function_name === 'to_json')
    return writeJson(read(child, CALL).children.map(print).join());
  const value = print(child);
  const cast = `CAST(${value} AS ${nameType(type)})`;
  if (try_cast) return `try_cast(replace(regexp_extract(${value}, ${NUMBER}, 0), '_', '') AS DOUBLE)`;
  if (type === 'JSON[]') return `transform(${value}, _text -> ${readJson('_text')})`;
  if (type === 'JSON') return readJson(value);
  // DuckDB rounds a fraction where Spark cuts it off, writes it in other digits, and keeps the quotes of JSON.
  const isRisky = ['INTEGER', 'BIGINT', 'VARCHAR'].includes(type) && child.class !== 'CONSTANT';
  const refusal = quoteText(`A cast to ${type} would differ from DuckDB's`);
  return isRisky ? `if(typeof(${value}) IN ('double', 'variant'), raise_error(${refusal}), ${cast})` : cast;
}

function printCall(node: Node, around: Surroundings): string {
  const print = (part: Node): string => printExpression(part, around);
  const { function_name: name, children, filter, distinct, order_bys } = read(node, CALL);
  const printed = children.map(print);
  if (name === 'unnest' && printed.length === 1) return around.unnest(printed.join());
  const aggregate = AGGREGATES.get(name);
  if (!aggregate) return FUNCTIONS.get(name)?.(printed, children) ?? refuse(`the function ${name}`);
  const order = order_bys.orders.map((key) =>
    key.type === 'DESCENDING' ? refuse(`${name} in descending order`) : print(key.expression),
  );
  return aggregate({ printed, distinct, order, filter: filter ? `FILTER (WHERE ${print(filter)})` : '' });
}

function printWindow(node: Node, around: Surroundings): string {
  const print = (part: Node): string => printExpression(part, around);
  const { function_name, children, partitions, orders, filter_expr } = read(node, {
    // Each of these skips nulls, which can then stand for the rows that a filter leaves out.
    function_name: z.enum(['avg', 'count', 'max', 'min', 'sum', 'row_number']),
    children: NODES,
    partitions: NODES,
    orders: ORDERS,
    filter_expr: NODE.optional(),
    start: z.literal('UNBOUNDED_PRECEDING'),
    end: z.literal('CURRENT_ROW_RANGE'),
    exclude_clause: z.literal('NO_OTHER'),
    ignore_nulls: z.literal(false),
    distinct: z.literal(false),
  });
  const value = children.map(print).join(', ') || (function_name === 'count' ? '1' : '');
  const partition = partitions.length > 0 ? `PARTITION BY ${partitions.map(print).join(', ')}` : '';
  const filtered = filter_expr ? `if(${print(filter_expr)}, ${value}, NULL)` : value;
  return `${function_name}(${filtered}) OVER (${partition} ${printOrder(orders, around)})`;
}
