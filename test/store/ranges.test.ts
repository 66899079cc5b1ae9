import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Database } from '../../store/database.js';
import { readRanges } from '../../store/own-rows.js';

const database = await Database.open(':memory:', {});
await database.run('CREATE SCHEMA private');
afterAll(() => database.close());

/** Of `ids`, those that the ranges of a run with the episodes `own` admit. */
async function admit(own, ids) {
  await database.run(
    `CREATE OR REPLACE TABLE private.episode AS SELECT 'a' AS run_id, unnest([${own}]::INTEGER[]) AS episode_id`,
  );
  const rows = await database.query(
    `FROM (SELECT unnest([${ids}]::INTEGER[]) AS episode_id) WHERE ${await readRanges(database, ['a'])}`,
  );
  return rows.map(({ episode_id }) => episode_id);
}

test("a run's ranges admit all of its episodes, however they are scattered", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.integer({ min: 1, max: 200_000 }), { maxLength: 30 }), async (ids) => {
      expect(await admit(ids, ids)).toEqual(ids);
    }),
    { seed: 1, numRuns: 50 },
  ));

test('an episode that was run again much later does not bring in all between', async () => {
  expect(await admit([10, 11, 900_000], [9, 10, 12, 500_000, 900_000, 900_001])).toEqual([10, 900_000]);
  expect(await admit([], [0, 1])).toEqual([]);
});
