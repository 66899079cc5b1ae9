import { messageOf } from '../../model/errors.js';
import { exportShard } from './export-shard.js';

// The program of a task in the job's second stage. Its arguments are a `ShardOrder` in JSON and a folder.
const [order = '', folder = ''] = process.argv.slice(2);
try {
  console.log(JSON.stringify(await exportShard(JSON.parse(order), folder)));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
