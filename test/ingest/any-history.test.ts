import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ingest, ingestWithFocus } from '../../api/ingest.js';
import { merge } from '../../api/merge.js';
import { OutOfFocusError } from '../../ingest/ingest.js';
import { formatTie, listTies, readLedger } from '../../store/identity/ledger.js';
import { readRegistry } from '../../store/registry.js';
import { removeRun, updateRun } from '../../store/runs.js';
import { CHANGES, choose, KINDS, World } from '../identity/world.js';
import { digestViews } from '../merge/support.js';
import { storeOf } from '../support/store.js';

/** For a longer search, as in `HISTORIES=200 SEED=2 npx vitest run test/ingest/any-history`. */
const { HISTORIES = 3, SEED = 1 } = process.env;

const EDITS = {
  rerun: CHANGES.rerun,
  repeat: CHANGES.repeat,
  reorder: CHANGES.reorder,
  add: (world, folder, _, pick) => world.change(folder, [], [world.episode(`u${pick}`, pick)]),
  remove: (world, folder, old) => world.folders.get(folder).length > 1 && world.change(folder, [old], []),
};

const nameOfRun = async (store) => (await store.query('SELECT run FROM runs'))[0].run;

const WRITES = {
  ingest: (store, root) => ingest(store, [root]),
  focus: (store, root, path) =>
    ingestWithFocus(store, [root], {}, [path]).catch((error) => expect(error).toBeInstanceOf(OutOfFocusError)),
  async rename(store) {
    const name = await nameOfRun(store);
    await updateRun(store, await updateRun(store, name, { name: 'other' }), { name });
  },
  async removeRun(store, root) {
    await removeRun(store, await nameOfRun(store));
    await ingest(store, [root]);
  },
  async rebuild(store, root) {
    rmSync(store.layout.database);
    await ingest(store, [root]);
  },
  async merge(store, root) {
    await ingest(store, [root]);
    await merge(store, [(await storeOf(root)).store.folder]);
  },
};

const step = fc.record({
  edit: fc.constantFrom(...Object.keys(EDITS)),
  write: fc.constantFrom('ingest', 'focus', ...Object.keys(WRITES)),
  picks: fc.tuple(fc.nat(99), fc.nat(99)),
});

/** A write renews only the ties that differ, and the table must still have exactly those of the ledgers. */
async function expectTiesWhole(store) {
  const { id } = readRegistry(store.layout).runs[0];
  const ledger = readLedger(store.layout, id);
  const stored = await store.query(
    `SELECT t.*, e.attempt AS leads_to FROM private.tie t LEFT JOIN private.episode e USING (episode_id) WHERE holder = '${id}'`,
  );
  const ties = ledger.episodes.flatMap((known) =>
    listTies(ledger, known).map((tie) => `${formatTie(tie)} ${known.changes.length % 2 ? known.attempt : null}`),
  );
  expect(stored.map((tie) => `${formatTie(tie)} ${tie.leads_to}`).sort()).toEqual(ties.sort());
}

it.each(Object.keys(KINDS))(
  'any sequence of edits to %s and of writes gives the views of one fresh ingest',
  { timeout: 3_600_000 },
  async (kind) => {
    const history = fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 7 }), async (steps) => {
      const world = new World(KINDS[kind]);
      world.start('first', 0);
      const root = join(world.base, 'first');
      const { store } = await storeOf(root);
      for (const { edit, write, picks } of steps) {
        const before = structuredClone(world.folders.get('first'));
        EDITS[edit](world, 'first', choose(world.folders.get('first'), picks[0]), picks[1]);
        const isNew = (episode) => !before.some((old) => JSON.stringify(old) === JSON.stringify(episode));
        const changed = world.folders.get('first').find(isNew) ?? choose(before, picks[0]);
        await WRITES[write](store, root, join(root, world.kind.path(changed)));
        await expectTiesWhole(store);
      }
      await ingest(store, [root]);
      const { store: fresh } = await storeOf(root);
      // An attempt keeps its number when an earlier one goes, so that what was written about it stays true.
      expect(await digestViews(store, ['attempt'])).toEqual(await digestViews(fresh, ['attempt']));
      for (const one of [store, fresh]) one.close();
    });
    await fc.assert(history, { numRuns: Number(HISTORIES), seed: Number(SEED), endOnFailure: true });
  },
);
