import { existsSync } from 'node:fs';
import { messageOf, TrajscopeError } from '../../model/errors.js';
import { oncePer } from '../../model/once.js';
import { readSignatures, USER_KEY } from '../../store/findings.js';
import type { Layout } from '../../store/layout.js';
import { Store } from '../../store/store.js';
import { Transaction } from '../../store/transaction.js';
import { isDiskFull } from '../../store/write-errors.js';
import { outdated, recompute } from './recompute.js';
import { dropUserVerdicts } from './stored.js';

type Change = (transaction: Transaction) => Promise<void>;
type Signatures = ReadonlyMap<string, string>;

async function isCurrent(store: Store, signatures: Signatures): Promise<boolean> {
  const user = existsSync(store.layout.settings) ? await import('./user/update.js') : null;
  return outdated(signatures).length === 0 && signatures.get(USER_KEY) === user?.userSignature(store);
}

/** Two changes in turn, so that the user's queries see the new built-in findings and none of their own old ones. */
const STAGES: ((store: Store, signatures: Signatures) => Promise<Change | undefined>)[] = [
  async (_store, signatures) => {
    if (outdated(signatures).length > 0) return (transaction) => recompute(transaction);
    return signatures.has(USER_KEY) ? dropUserVerdicts : undefined;
  },
  async (store) =>
    existsSync(store.layout.settings) ? (await import('./user/update.js')).runUserDetectors(store) : undefined,
];

/** What a stage has to change in the database of `layout`. That is closed again before anything is written. */
async function plan(layout: Layout, stage: (typeof STAGES)[number]): Promise<Change | undefined> {
  const store = new Store(layout);
  try {
    const signatures = await readSignatures(store);
    return (await isCurrent(store, signatures)) ? undefined : await stage(store, signatures);
  } finally {
    store.close();
  }
}

/** For whoever has just written to the store: saves the findings of the detectors that are out of date. */
export async function saveFindings(store: Store): Promise<void> {
  if (store.isEmpty || (await isCurrent(store, await store.readSaved(readSignatures)))) return;
  for (const stage of STAGES) {
    // Each write looks again, as another process may have done the work while this one waited for the lock.
    await store.write(async ({ transaction }) => (await plan(store.layout, stage))?.(await transaction()));
  }
}

async function renewCopy(layout: Layout): Promise<void> {
  for (const stage of STAGES) {
    const change = await plan(layout, stage);
    if (change) await Transaction.inPlace(layout, change);
  }
}

/** False if the findings were up to date. */
async function renew(store: Store): Promise<boolean> {
  if (await isCurrent(store, await readSignatures(store))) return false;
  await store.copies.add(renewCopy).catch((error: unknown) => {
    if (!isDiskFull(error)) throw error;
    throw new TrajscopeError(
      `The findings are out of date, and the temporary folder has no room to compute them (${messageOf(error).split('\n')[0]}). Run \`trajscope ingest\`, which saves them.`,
    );
  });
  return true;
}

const checksOf = oncePer((_store: Store) => ({ currentAt: '', running: new Map<string, Promise<boolean>>() }));

/**
 * For a question: from here on it reads up-to-date findings, in a private copy if the store's are not. It takes no lock,
 * and costs one small query when no detector has changed.
 */
export async function refreshFindings(store: Store): Promise<void> {
  // This is the rest of the migration, which the store can't do itself.
  if (store.isFreshlyMigrated) await saveFindings(store);
  store.isFreshlyMigrated = false;
  const known = checksOf(store);
  const state = `${store.stamp()}|${store.copies.current?.layout.work}`;
  if (store.isEmpty || known.currentAt === state) return;
  const check = known.running.get(state) ?? renew(store).finally(() => known.running.delete(state));
  known.running.set(state, check);
  if (!(await check)) known.currentAt = state;
}
