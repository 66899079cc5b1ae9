import { sum } from '../model/collections.js';
import { toWellFormedJson } from '../model/text.js';

/** The most rows that DuckDB takes in one chunk. */
export const CHUNK_ROWS = 2048;
/** A chunk ends early once it has this much text. */
const CHUNK_BYTES = 4_000_000;
/** A larger buffer goes with its chunk, which saves a copy, and does not outlast the one long log that needed it. */
const KEPT_BYTES = 4_000_000;
const MAX_INTEGER = 2 ** 31 - 1;

/** DuckDB's C API gives each text 16 bytes: its length, and then the text itself if that fits. */
export const SLOT_BYTES = 16;
export const LENGTH_BYTES = 4;

export interface ColumnSpec {
  name: string;
  type: string;
}

type Numbers = Uint8Array<ArrayBuffer> | Int32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/** One column of a chunk, laid out as DuckDB holds it. */
export interface ColumnData {
  /** A bit for each row that is not null. */
  known: Uint8Array<ArrayBuffer>;
  values?: Numbers | BigInt64Array<ArrayBuffer>;
  /** The texts that don't fit their slots, as UTF-8, with the row and the end of each. */
  texts?: { bytes: Uint8Array<ArrayBuffer>; rows: number[]; ends: number[] };
  lists?: (string[] | undefined)[];
}

/** Rows of one table as plain data, which pass cheaply between threads. */
export interface Chunk {
  rows: number;
  columns: ColumnData[];
}

const USUAL_VALUE_BYTES = 12;

/** About the memory that it takes in DuckDB. */
export function weighChunk({ rows, columns }: Chunk): number {
  return sum(columns.map(({ texts }) => (texts?.bytes.length ?? 0) + rows * USUAL_VALUE_BYTES));
}

const ALL_NULL: ColumnData = { known: new Uint8Array(CHUNK_ROWS / 8) };

abstract class Column {
  private known = new Uint8Array(CHUNK_ROWS / 8);
  private isEmpty = true;
  /** Of the texts that don't fit their slots. */
  textBytes = 0;

  /** A row keeps the first value that it is given. */
  set(row: number, value: unknown): void {
    const bits = this.known[row >> 3] ?? 0;
    const bit = 1 << (row & 7);
    if (bits & bit || !this.keep(row, value)) return;
    this.known[row >> 3] = bits | bit;
    this.isEmpty = false;
  }

  /** Gives the rows away, and starts again. */
  drain(rows: number): ColumnData {
    if (this.isEmpty) return ALL_NULL;
    const { known } = this;
    this.known = new Uint8Array(known.length);
    this.isEmpty = true;
    return { known, ...this.content(rows) };
  }

  /** False for a value that the column can't hold, which becomes null. */
  protected abstract keep(row: number, value: unknown): boolean;
  protected abstract content(rows: number): Omit<ColumnData, 'known'>;
}

class NumberColumn extends Column {
  constructor(
    private readonly values: Numbers,
    private readonly largest: number,
  ) {
    super();
  }

  protected keep(row: number, value: unknown): boolean {
    this.values[row] = Number(value);
    return Math.abs(Number(value)) <= this.largest;
  }

  protected content(rows: number): Pick<ColumnData, 'values'> {
    return { values: this.values.slice(0, rows) };
  }
}

class BigIntColumn extends Column {
  private readonly values = new BigInt64Array(CHUNK_ROWS);

  protected keep(row: number, value: unknown): boolean {
    const whole = Math.round(Number(value));
    if (Number.isSafeInteger(whole)) this.values[row] = BigInt(whole);
    return Number.isSafeInteger(whole);
  }

  protected content(rows: number): Pick<ColumnData, 'values'> {
    return { values: this.values.slice(0, rows) };
  }
}

class TextColumn extends Column {
  private readonly slots = new Uint8Array(CHUNK_ROWS * SLOT_BYTES);
  private readonly lengths = new Uint32Array(this.slots.buffer);
  private bytes = Buffer.alloc(0);
  private rows: number[] = [];
  private ends: number[] = [];

  constructor(private readonly textOf: (value: unknown) => string) {
    super();
  }

  protected keep(row: number, value: unknown): boolean {
    const text = this.textOf(value);
    if (this.fillSlot(row, text)) return true;
    const start = this.textBytes;
    const mostNeeded = start + (text.length > KEPT_BYTES ? Buffer.byteLength(text) : text.length * 3);
    if (mostNeeded > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(mostNeeded, this.bytes.length * 2));
      this.bytes.copy(larger, 0, 0, start);
      this.bytes = larger;
    }
    this.rows.push(row);
    this.textBytes += this.bytes.write(text, start);
    this.ends.push(this.textBytes);
    return true;
  }

  protected content(rows: number): Pick<ColumnData, 'values' | 'texts'> {
    const values = this.slots.slice(0, rows * SLOT_BYTES);
    const used = new Uint8Array(this.bytes.buffer, 0, this.textBytes);
    const isKept = this.bytes.length <= KEPT_BYTES;
    const bytes = isKept ? used.slice() : used;
    if (!isKept) this.bytes = Buffer.alloc(0);
    const texts = { bytes, rows: this.rows, ends: this.ends };
    this.slots.fill(0);
    this.rows = [];
    this.ends = [];
    this.textBytes = 0;
    return { values, texts };
  }

  /** False unless the text is short and ASCII. */
  private fillSlot(row: number, text: string): boolean {
    if (text.length > SLOT_BYTES - LENGTH_BYTES) return false;
    const slot = row * SLOT_BYTES;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f) return false;
      this.slots[slot + LENGTH_BYTES + at] = code;
    }
    this.lengths[slot / LENGTH_BYTES] = text.length;
    return true;
  }
}

class ListColumn extends Column {
  private readonly lists: (string[] | undefined)[] = [];

  protected keep(row: number, value: unknown): boolean {
    if (Array.isArray(value)) this.lists[row] = value.map(String);
    return Array.isArray(value);
  }

  protected content(): Pick<ColumnData, 'lists'> {
    return { lists: this.lists.splice(0) };
  }
}

const COLUMNS: Record<string, () => Column> = {
  BOOLEAN: () => new NumberColumn(new Uint8Array(CHUNK_ROWS), 1),
  INTEGER: () => new NumberColumn(new Int32Array(CHUNK_ROWS), MAX_INTEGER),
  DOUBLE: () => new NumberColumn(new Float64Array(CHUNK_ROWS), Number.MAX_VALUE),
  BIGINT: () => new BigIntColumn(),
  VARCHAR: () => new TextColumn((value) => (typeof value === 'string' ? value : String(value))),
  JSON: () => new TextColumn(toWellFormedJson),
  'VARCHAR[]': () => new ListColumn(),
};

/** Finds the columns of objects' fields. Rows have them in the same order, which saves looking each up by its name. */
class FieldColumns {
  private readonly names: string[] = [];
  private readonly found: (Column | undefined)[] = [];

  constructor(private readonly columns: ReadonlyMap<string, Column>) {}

  /** Returns the bytes of text that it added. */
  fill(row: number, fields: object): number {
    let at = -1;
    let bytes = 0;
    // Most fields are null, and V8 reads them several times faster in a for-in than by the columns' names.
    for (const name in fields) {
      if (this.names[++at] !== name) [this.names[at], this.found[at]] = [name, this.columns.get(name)];
      const value: unknown = fields[name as keyof typeof fields];
      const column = this.found[at];
      if (value === null || value === undefined || !column) continue;
      bytes -= column.textBytes;
      column.set(row, value);
      bytes += column.textBytes;
    }
    return bytes;
  }
}

/**
 * Turns objects into chunks, taking each column from the field of its name. A call into DuckDB for each value would take
 * most of an ingest.
 */
export class ChunkBuilder {
  private rows = 0;
  private textBytes = 0;
  private readonly columns = new Map<string, Column>();
  private readonly fields = new FieldColumns(this.columns);
  private readonly extraFields = new FieldColumns(this.columns);

  constructor(
    specs: readonly ColumnSpec[],
    private readonly onChunk: (chunk: Chunk) => void,
  ) {
    for (const { name, type } of specs) {
      const column = COLUMNS[type]?.();
      if (!column) throw new Error(`No way to append a ${type}`);
      this.columns.set(name, column);
    }
  }

  /** About the size of the chunk that is being filled. */
  get bytes(): number {
    return this.textBytes + this.rows * this.columns.size * USUAL_VALUE_BYTES;
  }

  /** A field of `extra` stands in for one that `row` lacks, which saves copying the row. */
  append(row: object, extra?: object): void {
    this.textBytes += this.fields.fill(this.rows, row);
    if (extra) this.textBytes += this.extraFields.fill(this.rows, extra);
    if (++this.rows === CHUNK_ROWS || this.textBytes > CHUNK_BYTES) this.drain();
  }

  /** Ends the chunk that is being filled. */
  drain(): void {
    const { rows } = this;
    if (rows === 0) return;
    this.rows = 0;
    this.textBytes = 0;
    this.onChunk({ rows, columns: [...this.columns.values()].map((column) => column.drain(rows)) });
  }
}
