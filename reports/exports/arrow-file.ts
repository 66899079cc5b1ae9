import { closeSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AsyncByteQueue, RecordBatchFileWriter } from 'apache-arrow';
import type { Database } from '../../store/database.js';
import { dataOf, recordBatchOf } from './arrow.js';
import { chunkData } from './arrow-chunk.js';
import type { Share } from './selected-views.js';

/** Writes each piece at once, where Arrow's own sinks would queue the whole file in memory. */
class FileSink extends AsyncByteQueue {
  constructor(private readonly descriptor: number) {
    super();
  }

  override write(bytes: Uint8Array): void {
    writeFileSync(this.descriptor, bytes);
  }
}

/** An Arrow IPC file, with a batch for each chunk that DuckDB gives. */
export async function writeArrow(database: Database, view: Share, folder: string): Promise<number> {
  const descriptor = openSync(join(folder, `${view.name}.arrow`), 'w');
  try {
    const { schema } = recordBatchOf(view.columns.map(({ name, type }) => ({ name, data: dataOf(type, []) })));
    const writer = new RecordBatchFileWriter();
    writer.reset(new FileSink(descriptor), schema);
    let rows = 0;
    for await (const { query } of view.parts) {
      for await (const chunk of await database.connection.stream(query)) {
        writer.write(
          recordBatchOf(view.columns.map(({ name, type }, at) => ({ name, data: chunkData(chunk, at, type) }))),
        );
        rows += chunk.rowCount;
        // The garbage collector does not see a chunk's size, and would free it far too late.
        chunk.reset();
      }
    }
    writer.finish();
    return rows;
  } finally {
    closeSync(descriptor);
  }
}
