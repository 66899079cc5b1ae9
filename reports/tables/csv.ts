import { stringify } from 'csv-stringify/sync';

/** Text that already has quotes before a formula gets one more, so that taking one off always gives the text back. */
export const FORMULA = /^'*[=+\-@\t\r]/;

/** Selectors are lists for programs, and would crowd a spreadsheet. */
function listFields(rows: readonly object[]): string[] {
  const names = new Set<string>();
  for (const row of rows) for (const name of Object.keys(row)) names.add(name);
  return [...names].filter((name) => name !== 'selector' && name !== 'selectors');
}

/** A result's rows at full precision. Text that a spreadsheet would run as a formula gets a quote before it. */
export function renderCsv(rows: readonly object[], columns = listFields(rows)): string {
  const textOf = (value: unknown): string => {
    if (value === null || value === undefined) return '';
    if (typeof value === 'object') return JSON.stringify(value);
    return typeof value === 'string' && FORMULA.test(value) ? `'${value}` : String(value);
  };
  if (columns.length === 0) return '';
  return stringify(
    [columns, ...rows.map((row) => columns.map((name) => Reflect.get(row, name)))].map((row) => row.map(textOf)),
    // Readers skip a blank line, which is what a lone empty value would be.
    { quoted_empty: columns.length === 1 || undefined },
  );
}

/** A CSV file has no place for a note, so what narrowed its rows goes into a last column. */
export function renderScopedCsv(rows: readonly object[], scope: string): string {
  return renderCsv(scope ? rows.map((row) => ({ ...row, scope })) : rows);
}
