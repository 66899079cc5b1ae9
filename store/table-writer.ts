import { type DuckDBAppender, DuckDBDataChunk, DuckDBListVector, DuckDBVector, listValue } from '@duckdb/node-api';
import duckdb, { type Vector } from '@duckdb/node-bindings';
import { CHUNK_ROWS, type Chunk, ChunkBuilder, type ColumnData, type ColumnSpec, weighChunk } from './columns.js';
import type { Database } from './database.js';

/** DuckDB's appender would hold 204,800 rows of any size, outside its memory limit. */
const BYTES_PER_FLUSH = 8_000_000;

/** Appends objects, or chunks that were built elsewhere, to a private table. */
export class TableWriter {
  private readonly builder: ChunkBuilder;
  private readonly target: DuckDBDataChunk;
  private unflushedBytes = 0;
  private latest = { rows: 0, bytes: 0 };

  private constructor(
    private readonly appender: DuckDBAppender,
    readonly columns: readonly ColumnSpec[],
  ) {
    this.builder = new ChunkBuilder(columns, (chunk) => this.appendChunk(chunk));
    this.target = DuckDBDataChunk.create(columns.map((_, index) => appender.columnType(index)));
  }

  static async open(database: Database, table: string): Promise<TableWriter> {
    const columns = await database.columnsOf(`private.${table}`);
    return new TableWriter(await database.connection.createAppender(table, 'private'), columns);
  }

  /** A field of `extra` stands in for one that `row` lacks. */
  append(row: object, extra?: object): void {
    this.builder.append(row, extra);
  }

  appendChunk({ rows, columns }: Chunk): void {
    this.target.reset();
    this.target.rowCount = rows;
    for (const [index, column] of columns.entries()) {
      fill(duckdb.data_chunk_get_vector(this.target.chunk, index), column, rows);
    }
    this.appender.appendDataChunk(this.target);
    const bytes = weighChunk({ rows, columns });
    if (this.latest.rows >= CHUNK_ROWS) this.startWeighing();
    this.latest = { rows: this.latest.rows + rows, bytes: this.latest.bytes + bytes };
    this.unflushedBytes += bytes;
    if (this.unflushedBytes > BYTES_PER_FLUSH) this.flushAppender();
  }

  /** Of its latest rows, which are about a full chunk's at most. */
  get latestBytes(): number {
    return this.latest.bytes;
  }

  startWeighing(): void {
    this.latest = { rows: 0, bytes: 0 };
  }

  flush(): void {
    this.builder.drain();
    this.flushAppender();
  }

  close(): void {
    this.appender.closeSync();
  }

  private flushAppender(): void {
    this.unflushedBytes = 0;
    this.appender.flushSync();
  }
}

function fill(vector: Vector, { known, values, texts, lists }: ColumnData, rows: number): void {
  if (values) duckdb.copy_data_to_vector(vector, 0, values.buffer, 0, values.byteLength);
  texts?.rows.forEach((row, at) => {
    duckdb.vector_assign_string_element_len(vector, row, texts.bytes.subarray(texts.ends[at - 1], texts.ends[at]));
  });
  if (lists) {
    const list = DuckDBVector.create(vector, rows);
    if (!(list instanceof DuckDBListVector)) throw new Error('The column holds no lists');
    for (let row = 0; row < rows; row++) list.setItem(row, listValue(lists[row] ?? []));
    list.flush();
  }
  duckdb.vector_ensure_validity_writable(vector);
  duckdb.copy_data_to_vector_validity(vector, 0, known.buffer, 0, known.length);
}
