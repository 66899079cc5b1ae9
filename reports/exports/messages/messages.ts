import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { refreshFindings } from '../../../analysis/detectors/refresh.js';
import type { Scope } from '../../../analysis/scope.js';
import { select } from '../../../analysis/selection.js';
import { groupBy } from '../../../model/collections.js';
import type { Episode } from '../../../model/episode.js';
import { TrajscopeError, UsageError } from '../../../model/errors.js';
import type { Finding } from '../../../model/finding.js';
import { count } from '../../../model/text.js';
import { trackProgress } from '../../../store/progress.js';
import type { Store } from '../../../store/store.js';
import { readInBatches } from '../atif.js';
import { withoutLocalPaths } from '../atif-trajectory.js';
import { writeCard } from './card.js';
import { chooseEpisodes, warnOfContamination } from './choose.js';
import { listOwnSteps, NO_FRAMES, withoutFrames, writeConversation } from './conversation.js';
import { FrameWriter } from './frames.js';
import { type Converted, describeLine, toJsonLine } from './line.js';
import type { MessagesOptions } from './options.js';
import { collectTools } from './tools.js';
import { dropWastedSteps } from './wasted.js';

const MASKING = 'Keys and passwords of known forms are masked in the text. One that an agent typed bare is not';

/** Writes `messages.jsonl`, or `pairs.jsonl`, with a data set card beside it. */
export async function exportMessages(
  store: Store,
  out: string,
  options: Scope & MessagesOptions,
): Promise<{ counts: Record<string, number>; notes: string[] }> {
  const { pairs, frames, dropWasted, layout = pairs ? 'trl' : 'openai' } = options;
  if (pairs && layout === 'openai') {
    throw new UsageError(
      "OpenAI's preference layout holds one reply, not a whole episode. Use --pairs with --layout trl.",
    );
  }
  const { runs, entries, notes, description } = await select(store, options);
  const lines = await chooseEpisodes(store, entries, options, notes);
  const roots = new Map(runs.flatMap(({ seeds }) => seeds.map(({ run_id, root }) => [run_id, root])));
  const findings = dropWasted ? await readFindings(store) : new Map<number, Finding[]>();
  const advance = trackProgress(store, 'Exporting', lines.flat().length);
  const listTools = await collectTools(readInBatches(store, lines.flat()));
  const writer = new FrameWriter(store, out, layout);
  const file = pairs ? 'pairs.jsonl' : 'messages.jsonl';
  const tally = { lines: 0, dropped: 0, delegated: 0 };

  const convert = async (episode: Episode, isRejected: boolean): Promise<Converted> => {
    const root = roots.get(episode.run_id) ?? '';
    const own = listOwnSteps(episode).map((step) => ({
      ...step,
      error: step.error && withoutLocalPaths(step.error, root),
    }));
    const kept = isRejected ? own : dropWastedSteps(own, findings.get(episode.episode_id) ?? []);
    // TRL takes a pair's images only in its prompt.
    const steps = pairs ? kept.map((step, at) => (at === 0 && !isRejected ? step : withoutFrames(step))) : kept;
    const images: string[] = [];
    const showFrame = frames ? writer.open(root, images) : NO_FRAMES;
    tally.dropped += own.length - kept.length;
    tally.delegated += episode.steps.length - own.length;
    const messages = await writeConversation(episode.instruction ?? '', steps, layout, showFrame);
    return { episode, messages, images, dropped: own.length - kept.length };
  };

  let sample: object | undefined;
  let held: Converted[] = [];
  for await (const episode of readInBatches(store, lines.flat())) {
    held.push(await convert(episode, held.length > 0));
    advance();
    const [first, rejected] = held;
    if (!first || (pairs && !rejected)) continue;
    const tools = listTools(held.map((one) => one.episode.run_id));
    if (held.every(({ messages }) => messages.length > 0)) {
      sample = {
        ...describeLine(first, rejected),
        // TRL reads tools from text, which spares `datasets` a guess at their shape.
        tools: layout === 'trl' ? JSON.stringify(tools) : tools,
        ...(frames && layout === 'trl' && { images: first.images }),
        ...(dropWasted && { dropped_steps: first.dropped }),
      };
      await appendFile(join(out, file), toJsonLine(sample));
      tally.lines++;
    }
    held = [];
  }
  if (!sample) throw new TrajscopeError(['No selected episode can be written as messages.', ...notes].join(' '));
  const all = [
    warnOfContamination(lines.flat()),
    `${MASKING}${frames ? ', nor is anything in a frame' : ''}.`,
    ...notes,
    lines.length > tally.lines &&
      `Left out: ${count(lines.length - tally.lines, 'episode')} with no reply by the agent.`,
    dropWasted && `Dropped ${count(tally.dropped, 'wasted step')}. The shortened episodes were not run again.`,
    tally.delegated > 0 && `Left out: ${count(tally.delegated, 'step')} of subagents.`,
    frames && writer.shown + writer.lost.length === 0 && 'These episodes have no frames.',
    writer.lost.length > 0 && `${count(writer.lost.length, 'frame')} could not be read. ${writer.lost[0]}`,
  ].filter((note) => typeof note === 'string');
  await writeFile(join(out, 'README.md'), writeCard(file, sample, [...all.slice(0, 2), ...description]));
  return {
    counts: { [pairs ? 'pairs' : 'conversations']: tally.lines, ...(frames && { frames: writer.shown }) },
    notes: all,
  };
}

async function readFindings(store: Store): Promise<Map<number, Finding[]>> {
  await refreshFindings(store);
  const rows = await store.query<Finding & { episode_id: number }>(
    'SELECT episode_id, detector, step, last_step, evidence FROM findings',
  );
  return groupBy(rows, (row) => row.episode_id);
}
