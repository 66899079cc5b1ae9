import { type Node, nameType, quoteText, readText, refuse } from './syntax.js';

/** A call in Spark's SQL, from its arguments as they are printed and as they were parsed. */
type Translation = (printed: string[], nodes: readonly Node[]) => string;

const call =
  (name: string): Translation =>
  (printed) =>
    `${name}(${printed.join(', ')})`;
const infix =
  (operator: string): Translation =>
  (printed) =>
    printed.length === 2 ? `(${printed.join(` ${operator} `)})` : refuse(`a lone ${operator}`);

/** DuckDB's JSON is Spark's VARIANT. Spark's `to_json` takes no bare text or number, but writes anything within a list. */
export const writeJson = (value: string): string =>
  `nullif(regexp_extract(to_json(array(${value})), '(?s)^.(.*).\\\\z'), 'null')`;

/** Both engines take a text for JSON where they need JSON. */
export const readJson = (value: string): string =>
  `if(typeof(${value}) = 'variant', CAST(${value} AS VARIANT), parse_json(CAST(${value} AS STRING)))`;

/** DuckDB's `->>`, with the whole value or a JSON pointer to one field. */
function extractText([json = '']: string[], [, pointer]: readonly Node[]): string {
  const path = readText(pointer);
  if (path === '$') return `CAST(${readJson(json)} AS STRING)`;
  if (!/^\/[^/]*$/.test(path)) refuse(`the JSON path ${path}`);
  const field = quoteText(path.slice(1).replaceAll('~1', '/').replaceAll('~0', '~'));
  return `try_element_at(CAST(${readJson(json)} AS MAP<STRING, STRING>), ${field})`;
}

export function packStruct(printed: readonly string[], nodes: readonly Node[]): string {
  const nameOf = ({ alias, column_names }: Node): string => alias ?? String([column_names].flat().at(-1));
  return `named_struct(${nodes.map((node, at) => `${quoteText(nameOf(node))}, ${printed[at]}`).join(', ')})`;
}

/** By DuckDB's name. Most differ from Spark's function of that name in what they make of a null. */
export const FUNCTIONS = new Map(
  Object.entries<Translation>({
    '+': infix('+'),
    '-': infix('-'),
    '*': infix('*'),
    '||': infix('||'),
    '->>': extractText,
    chr: ([code]) => (/^\d{1,2}$/.test(code ?? '') ? `chr(${code})` : refuse(`chr(${code})`)),
    concat: (parts) => `concat_ws('', ${parts.map((part) => `CAST(${part} AS STRING)`).join(', ')})`,
    flatten: ([lists]) => `flatten(array_compact(${lists}))`,
    from_json: ([json], [, shape]) =>
      `from_json(${json}, ${quoteText(nameType(JSON.parse(readText(shape))))}, map('mode', 'FAILFAST'))`,
    isnan: ([number]) => `if(${number} IS NULL, NULL, isnan(${number}))`,
    json_array: (items) =>
      `parse_json(concat('[', concat_ws(',', ${items.map((item) => `coalesce(${writeJson(item)}, 'null')`).join(', ')}), ']'))`,
    len: call('size'),
    list_append: ([list, item]) => `concat(coalesce(${list}, array()), array(${item}))`,
    list_contains: ([list, item]) => `array_contains(array_compact(${list}), ${item})`,
    list_distinct: ([list]) => `array_distinct(array_compact(${list}))`,
    list_has_any: ([one, other]) => `arrays_overlap(array_compact(${one}), array_compact(${other}))`,
    list_sort: (printed) => (printed.length === 1 ? `array_sort(${printed})` : refuse('list_sort with an order')),
    list_transform: call('transform'),
    list_value: call('array'),
    nullif: call('nullif'),
    starts_with: call('startswith'),
    string_split: ([text], [, separator]) =>
      `split(${text}, ${quoteText(readText(separator).replace(/[^\p{L}\p{N}]/gu, '\\$&') || refuse('an empty separator'))})`,
    struct_pack: packStruct,
    to_json: ([value = '']) => `parse_json(${writeJson(value)})`,
  }),
);

/** What stands between an aggregate's brackets and after them. */
export interface Aggregation {
  printed: string[];
  distinct: boolean;
  /** `FILTER (WHERE …)`, or nothing. */
  filter: string;
  /** The keys of its own ascending order. */
  order: string[];
}

const aggregate =
  (name: string, ...more: string[]) =>
  ({ printed, distinct, filter, order }: Aggregation): string =>
    order.length > 0
      ? refuse(`${name} in an order`)
      : `${name}(${distinct ? 'DISTINCT ' : ''}${[...printed, ...more].join(', ')}) ${filter}`;

/** Spark's own list drops nulls, has no order, and is empty where DuckDB's is null. */
function collectList({ printed: [item], distinct, filter, order }: Aggregation): string {
  const place = order.length > 0 ? `, 'place', struct(${order.map((key) => `${key} IS NULL, ${key}`).join(', ')})` : '';
  const rows = `collect_list(${distinct ? 'DISTINCT ' : ''}named_struct('item', ${item}${place})) ${filter}`;
  const sorted = place
    ? `array_sort(${rows}, (_a, _b) -> CASE WHEN _a.place < _b.place THEN -1 WHEN _a.place > _b.place THEN 1 ELSE 0 END)`
    : rows;
  return `if(count(*) ${filter} = 0, NULL, transform(${sorted}, _row -> _row.item))`;
}

export const AGGREGATES = new Map(
  Object.entries<(aggregation: Aggregation) => string>({
    any_value: aggregate('any_value', 'true'),
    arg_min_null: aggregate('min_by'),
    avg: aggregate('avg'),
    bool_and: aggregate('bool_and'),
    bool_or: aggregate('bool_or'),
    count: aggregate('count'),
    count_if: (given) => aggregate('sum')({ ...given, printed: [`CAST(${given.printed} AS INT)`] }),
    count_star: aggregate('count', '*'),
    list: collectList,
    max: aggregate('max'),
    min: aggregate('min'),
    sum: aggregate('sum'),
  }),
);
