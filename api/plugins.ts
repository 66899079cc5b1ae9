import { runPluginDetector } from '../analysis/detectors/plugins.js';
import { dropUserVerdicts } from '../analysis/detectors/stored.js';
import type { Format } from '../ingest/format.js';
import { type AbsentRun, holdAbsentRuns } from '../ingest/plugins/absent.js';
import { adoptFormat } from '../ingest/plugins/adopt.js';
import type { LoadedPlugin } from '../ingest/plugins/load.js';
import type { Notice } from '../model/notice.js';
import { listOf } from '../model/text.js';
import { PLUGIN_PREFIX } from '../store/findings.js';
import {
  digestRuns,
  hasPluginDetectors,
  listSources,
  type PluginNotes,
  readPluginNotes,
  readPluginSignatures,
  replacePluginVerdicts,
  writePluginNotes,
  writePluginSignature,
} from '../store/plugins.js';
import { readRegistry } from '../store/registry.js';
import type { Store, Write } from '../store/store.js';

/** The plug-ins' formats, after a guard for the runs of those that were not passed. */
export async function listPluginFormats(store: Store, plugins: readonly LoadedPlugin[]): Promise<Format[]> {
  const formats = plugins.flatMap((plugin) => plugin.formats);
  const absent: AbsentRun[] = [];
  for (const { id, name, root, format, removed } of readRegistry(store.layout).runs) {
    if (removed || !format.startsWith(PLUGIN_PREFIX) || formats.some((loaded) => loaded.name === format)) continue;
    const sources = store.isEmpty ? [] : await listSources(store, id);
    const noted = readPluginNotes(store.layout).formats.find((part) => part.name === format);
    absent.push({ name, root, sources: sources.map(({ source }) => source), advice: advise(format, noted?.file) });
  }
  return [...(absent.length > 0 ? [holdAbsentRuns(absent)] : []), ...formats.map(adoptFormat)];
}

/** Notes the plug-ins, and runs their detectors on the runs that have changed. Gives the warnings. */
export async function applyPlugins(store: Store, plugins: readonly LoadedPlugin[]): Promise<Notice[]> {
  if (plugins.length === 0 && !(await hasPluginDetectors(store, store.layout))) return [];
  return store.write((write) => {
    const before = readPluginNotes(store.layout);
    const notes = notePlugins(before, plugins);
    if (JSON.stringify(notes) !== JSON.stringify(before)) writePluginNotes(store.layout, notes);
    return updateFindings(store, write, notes, plugins);
  });
}

function notePlugins(before: PluginNotes, plugins: readonly LoadedPlugin[]): PluginNotes {
  const formats = plugins.flatMap(({ file, formats }) => formats.map(({ name }) => ({ name, file })));
  const detectors = plugins.flatMap(({ file, detectors }) =>
    detectors.map(({ name, title = name, rule = "A plug-in's rule." }) => ({ name, file, title, rule })),
  );
  const renew = <Part extends { name: string }>(earlier: Part[], loaded: Part[]): Part[] => [
    ...new Map([...earlier, ...loaded].map((part) => [part.name, part])).values(),
  ];
  // A detector that its own file has ceased to export was renamed or withdrawn.
  const lasting = before.detectors.filter(
    ({ name, file }) =>
      detectors.some((loaded) => loaded.name === name) || file === null || plugins.every((one) => one.file !== file),
  );
  return { formats: renew(before.formats, formats), detectors: renew(lasting, detectors) };
}

async function updateFindings(
  store: Store,
  write: Write,
  notes: PluginNotes,
  plugins: readonly LoadedPlugin[],
): Promise<Notice[]> {
  const stored = await readPluginSignatures(store);
  const runs = notes.detectors.length > 0 ? await digestRuns(store) : [];
  const warnings: Notice[] = [];
  const save = async (name: string, signatures: Record<string, string> | null): Promise<void> => {
    await writePluginSignature(await write.transaction(), name, signatures);
    // The user's queries may read these findings.
    await dropUserVerdicts(await write.transaction());
  };
  for (const name of stored.keys()) if (!notes.detectors.some((noted) => noted.name === name)) await save(name, null);
  for (const { name, file } of notes.detectors) {
    const place = { level: 'warning', file: file ?? store.folder, line: null, task_id: null } as const;
    const detector = plugins.flatMap((plugin) => plugin.detectors).find((loaded) => loaded.name === name);
    const signatures = stored.get(name) ?? {};
    const sign = (digest: string): string => `${digest} ${detector?.version ?? ''}`;
    const stale = runs.filter(({ run_id, digest }) =>
      detector ? signatures[run_id] !== sign(digest) : !signatures[run_id]?.startsWith(digest),
    );
    if (stale.length === 0) continue;
    if (!detector) {
      const names = listOf(stale.map(({ run }) => run));
      const message = `${name} keeps its findings, but has not checked what is new in ${names}. ${advise(name, file)}`;
      warnings.push({ ...place, code: 'missing_plugin', message });
      continue;
    }
    for (const { run_id, digest } of stale) {
      const { findings, problem } = await runPluginDetector(store, detector, run_id);
      await replacePluginVerdicts(await write.transaction(), { detector: name, run_id }, findings);
      // A detector that failed is tried again, and so fails aloud, until it is fixed.
      signatures[run_id] = problem ? '' : sign(digest);
      if (problem) warnings.push({ ...place, code: 'bad_detector', ...problem });
    }
    await save(name, signatures);
  }
  return warnings;
}

function advise(name: string, file: string | null | undefined): string {
  return file ? `Pass --plugin ${file}` : `Pass the plug-in that has ${name}`;
}
