import { basename, join } from 'node:path';
import { count, excerpt } from '../../../model/text.js';
import type { ReadOptions } from '../../../store/registry.js';
import { numberOf, stringIn } from '../../actions/fields.js';
import type { EpisodeDraft } from '../../draft.js';
import type { Reading } from '../../reading.js';
import { maskSecretText } from '../../secrets.js';
import { listAt, recordAt } from '../shared/peek.js';
import { readSample } from './sample.js';
import { type ScoredDraft, withScores } from './scores.js';
import { type Log, samplesOf } from './stored-samples.js';

/** Reads an evaluation's latest log. If that is incomplete, the logs that it retried give the samples that it lacks. */
export async function readLog(
  log: Log,
  earlier: readonly Log[],
  options: ReadOptions,
  reading: Reading,
): Promise<EpisodeDraft[]> {
  const drafts: ScoredDraft[] = [];
  for (const stored of samplesOf(log, reading)) {
    const draft = await readSample(stored, log.path, reading);
    if (draft) drafts.push(draft);
  }
  const identify = (id: unknown, epoch: unknown): string => `${epoch ?? 1} ${id}`;
  const present = new Set(drafts.map((draft) => identify(draft.task_id, draft.attempt)));
  for (const retried of earlier) {
    const before = drafts.length;
    // A reading thread has opened only the archive of the source itself.
    await reading.files.reach(join(retried.path, 'samples'));
    for (const stored of log.header.status === 'success' ? [] : samplesOf(retried, reading)) {
      const { id, epoch, error, invalidation } = stored.fields;
      if (error || invalidation || present.has(identify(id, epoch))) continue;
      present.add(identify(id, epoch));
      // Frames must lie inside the run's own log.
      const draft = await readSample({ ...stored, places: [] }, log.path, reading);
      if (draft) drafts.push(draft);
    }
    const taken = drafts.length - before;
    const but = taken > 0 ? `, but for ${count(taken, 'finished sample')} that it lacks, read without frames` : '';
    reading.note('retried_log', retried.path, `its retry ${basename(log.path)} counts in its place${but}`);
  }
  if (drafts.length > 0) reportGaps(log, drafts.length, reading);
  return withScores(drafts, log, options, reading);
}

function reportGaps({ path, header }: Log, found: number, reading: Reading): void {
  const epochs = numberOf(recordAt(header, 'eval', 'config').epochs) ?? 1;
  const listed = listAt(recordAt(header, 'eval', 'dataset'), 'sample_ids').length * epochs;
  const planned = numberOf(recordAt(header, 'results').total_samples) || listed;
  const status = stringIn(header, 'status') ?? 'started';
  if (status === 'success' && found >= planned) return;
  const error = stringIn(recordAt(header, 'error'), 'message');
  const facts = [
    status === 'started' && 'the evaluation was interrupted, or is still running',
    status === 'cancelled' && 'the evaluation was cancelled',
    status === 'error' && `the evaluation failed${error ? ` (${excerpt(maskSecretText(error), 200)})` : ''}`,
    `the log has ${found < planned ? `${found} of ${count(planned, 'sample')}` : count(found, 'sample')}`,
  ];
  reading.warn('incomplete_log', path, facts.filter(Boolean).join('; '));
}
