import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ingest } from '../../api/ingest.js';
import { merge } from '../../api/merge.js';
import { label, select } from '../identity/support.js';
import { CHANGES, checkLabels, choose, describeContent, EPISODES, isUnique, KINDS, World } from '../identity/world.js';
import { emptyStore, storeOf } from '../support/store.js';
import { digestViews, ingestShards } from './support.js';

/** For a longer search, as in `HISTORIES=200 SEED=2 npx vitest run test/merge/property`. */
const { HISTORIES = 2, SEED = 1 } = process.env;

const EDITS = {
  rerun: CHANGES.rerun,
  repeat: CHANGES.repeat,
  add: (world, folder, _, pick) => world.change(folder, [], [world.episode(`u${pick}`, pick)]),
  remove: (world, folder, old) => world.folders.get(folder).length > 1 && world.change(folder, [old], []),
};

const step = fc.record({
  edit: fc.constantFrom(...Object.keys(EDITS)),
  next: fc.array(fc.constantFrom('ingest 0', 'ingest 1', 'merge 0', 'merge 1', 'ingest pool'), {
    minLength: 1,
    maxLength: 3,
  }),
  picks: fc.tuple(fc.nat(99), fc.nat(99), fc.nat(99)),
});

/** A store that has seen attempts come and go keeps their numbers, so those are left out. */
const listContents = (store) => digestViews(store, ['attempt']);

it.each(Object.keys(KINDS))(
  'any sequence of ingests, edits, removals and merges of %s equals one fresh ingest',
  { timeout: 3_600_000 },
  async (kind) => {
    let histories = 0;
    const history = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 5 }), async (steps) => {
      // In every other history the pool only merges.
      const mayRead = histories++ % 2 === 1;
      const [world, pool, given] = [new World(KINDS[kind]), await emptyStore(), new Map()];
      world.start('first', 0);
      const root = join(world.base, 'first');
      const shards = await ingestShards(root, 2);
      const give = async (store, pick) => {
        const episode = choose(await select(store, EPISODES), pick);
        if (!episode) return;
        const more = { attempt: episode.attempt, note: describeContent(episode), labeller: `l${given.size}` };
        given.set((await label(store, episode.run, episode.task, more)).label_id, episode);
      };
      await merge(pool, [shards[0].folder]);
      for (const [at, { edit, next, picks }] of steps.entries()) {
        // Folders that are mostly rewritten before a shard is first merged are another run.
        if (at === 1 && !world.kind.isBare) await merge(pool, [shards[1].folder]);
        for (const store of [shards[picks[0] % 2], pool]) await give(store, picks[1]);
        EDITS[edit](world, 'first', choose(world.folders.get('first'), picks[1]), picks[2]);
        for (const [action, which] of next.map((text) => text.split(' '))) {
          if (which === 'pool' && !mayRead) continue;
          await (action === 'merge' ? merge(pool, [shards[which].folder]) : ingest(shards[which] ?? pool));
        }
      }

      const folders = shards.map(({ folder }) => folder);
      for (const shard of shards) await ingest(shard);
      await merge(pool, folders);
      const { store: fresh } = await storeOf(root);
      // What the pool has read itself, a shard may never have seen, and so can't report as removed.
      if (!mayRead) expect(await listContents(pool)).toEqual(await listContents(fresh));
      expect(await merge(pool, folders)).toMatchObject({ changed: false });
      await ingest(pool);
      expect(await listContents(pool)).toEqual(await listContents(fresh));
      const { held } = await checkLabels(pool, given);
      const onDisk = new Set(world.folders.get('first').map(describeContent));
      expect(
        [...given].filter(([id, one]) => isUnique(one) && onDisk.has(describeContent(one)) && !held.get(id)),
      ).toEqual([]);
      for (const store of [pool, fresh, ...shards]) store.close();
    });
    await fc.assert(history, { numRuns: Number(HISTORIES), seed: Number(SEED), endOnFailure: true });
  },
);
