import { extend } from '../../model/collections.js';
import { type Arrival, addTies, formatTie, isPresent, type KnownEpisode, type Ledger, listTies } from './ledger.js';
import { pairEpisodes, type Relation } from './pairing.js';

export interface Reread {
  arrivals: readonly Arrival[];
  /** Whether an episode's source was read again or found missing. If it is not among the arrivals, it has gone. */
  isOutdated(episode: KnownEpisode): boolean;
  relation: Relation;
  /** Release 0.1.0 numbered a table's attempts by their rows, whatever the table said. */
  isTable: boolean;
}

/** Enters what was read into a run's ledger, and gives each episode its attempt number. Returns those that were read. */
export function settleEpisodes(ledger: Ledger, { arrivals, isOutdated, relation, isTable }: Reread): KnownEpisode[] {
  const revision = ++ledger.revision;
  const present = ledger.episodes.filter((known) => isPresent(known));
  const outdated = present.filter(isOutdated);
  const tasks = new Set([...arrivals, ...outdated].map(({ task_id }) => task_id));
  // Those of other tasks have no say in the numbering.
  const kept = present.filter((known) => tasks.has(known.task_id) && !isOutdated(known));
  const lasting = pairEpisodes(outdated, arrivals, relation);
  const gone = ledger.episodes.filter((known) => !isPresent(known)).reverse();
  const others = arrivals.filter((arrival) => !lasting.has(arrival));
  const returning = pairEpisodes(gone, others, 'other');
  const earlierTies = new Map(
    [...outdated, ...kept, ...returning.values()].map((known) => [known, listTies(ledger, known)]),
  );

  const survivors = new Set(lasting.values());
  const leaving = outdated.filter((known) => !survivors.has(known));
  for (const known of [...leaving, ...returning.values()]) known.changes.push(revision);
  for (const known of leaving) known.episode_id = null;

  // A rerun takes the number of the episode that it overwrote.
  const overwritten = new Map(leaving.map((known) => [formatPlace(known), known.attempt]));
  const fresh: KnownEpisode[] = [];
  const read = arrivals.map((arrival) => {
    const known = lasting.get(arrival) ?? returning.get(arrival);
    if (known) return Object.assign(known, arrival, known.actions !== arrival.actions && { legacyAttempt: null });
    const attempt = overwritten.get(formatPlace(arrival)) ?? arrival.proposed;
    const added = extend(arrival, { attempt, legacyAttempt: null, changes: [revision] });
    fresh.push(added);
    ledger.episodes.push(added);
    return added;
  });

  numberAttempts([...kept, ...survivors, ...returning.values(), ...fresh]);
  for (const [known, ties] of earlierTies) if (isPresent(known)) addTies(ledger, known, ties);
  giveLegacyTies(ledger, read, isTable);
  return read;
}

export function formatPlace({ task_id, source, place }: Arrival): string {
  return `${task_id}\n${source}\n${place}`;
}

/** A number that a log states wins. Otherwise the earlier in the list keeps its number, and the later gets the next. */
function numberAttempts(episodes: readonly KnownEpisode[]): void {
  const taken = new Set<string>();
  const take = (known: KnownEpisode, attempt: number): boolean => {
    const key = `${attempt} ${known.task_id}`;
    if (taken.has(key)) return false;
    taken.add(key);
    known.attempt = attempt;
    return true;
  };
  const unnumbered = episodes
    .filter((known) => !(known.isStated && take(known, known.proposed)))
    .filter((known) => !take(known, known.attempt));
  for (const known of unnumbered) for (let attempt = known.proposed; !take(known, attempt); ) attempt++;
}

/** The tie of release 0.1.0 ignores the score, so it is the first episode's alone, and never its rerun's. */
export function giveLegacyTies(ledger: Ledger, episodes: readonly KnownEpisode[], isTable: boolean): void {
  const tasks = new Set(episodes.map(({ task_id }) => task_id));
  const rivals = ledger.episodes.filter(({ task_id, aliases }) => tasks.has(task_id) || aliases.length > 0);
  const given = new Set(rivals.flatMap((known) => listTies(ledger, known).slice(1).map(formatTie)));
  for (const known of episodes) {
    const attempt = isTable ? known.place : known.attempt;
    const tie = formatTie({ run_id: ledger.run_id, task_id: known.task_id, attempt, fingerprint: known.actions });
    if (known.legacyAttempt !== null || given.has(tie)) continue;
    known.legacyAttempt = attempt;
    given.add(tie);
  }
}
