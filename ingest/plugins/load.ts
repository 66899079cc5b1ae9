import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { groupBy, isRecord, unique } from '../../model/collections.js';
import { messageOf, TrajscopeError, UsageError } from '../../model/errors.js';
import { PLUGIN_PREFIX } from '../../store/findings.js';
import { validated } from '../../store/text-file.js';
import type { LogFormat, LoggedEpisode, LogReader, LogSource, Plugin, PluginDetector } from './interface.js';
import { episodeSchema, findingsSchema, pluginSchema, sourcesSchema } from './schema.js';

/** Its names have their prefix, and all that it gives is validated. */
export interface LoadedPlugin extends Required<Plugin> {
  /** Null for one that a program passed as an object. */
  file: string | null;
}

/** Runs the files that the user named. This is the only place where code from outside the package is loaded. */
export async function loadPlugins(given: readonly (string | Plugin)[]): Promise<LoadedPlugin[]> {
  const plugins: LoadedPlugin[] = [];
  for (const one of unique(given.map((plugin) => (typeof plugin === 'string' ? resolve(plugin) : plugin)))) {
    const file = typeof one === 'string' ? one : null;
    const plugin = typeof one === 'string' ? await importPlugin(one) : one;
    validated(pluginSchema, plugin, `The plug-in${file ? ` ${file}` : ''}`);
    const { formats = [], detectors = [] } = plugin;
    plugins.push({ file, formats: formats.map(guardFormat), detectors: detectors.map(guardDetector) });
  }
  for (const kind of ['formats', 'detectors'] as const) {
    const names = plugins.flatMap((plugin) => plugin[kind].map(({ name }) => name));
    for (const [name, same] of groupBy(names, String)) {
      if (same.length > 1) throw new UsageError(`Two of the plug-ins' ${kind} are named ${name}. Rename one.`);
    }
  }
  return plugins;
}

async function importPlugin(file: string): Promise<Plugin> {
  if (!existsSync(file)) throw new UsageError(`There is no plug-in ${file}. --plugin takes the path of a .mjs file.`);
  const module: { default?: Plugin } = await import(/* @vite-ignore */ pathToFileURL(file).href).catch((error) => {
    throw new TrajscopeError(`The plug-in ${file} could not be loaded: ${messageOf(error)}`);
  });
  if (module.default) return module.default;
  throw new TrajscopeError(`The plug-in ${file} has no default export. End it with: export default { formats: [...] }`);
}

function guardFormat(format: LogFormat): LogFormat {
  const name = PLUGIN_PREFIX + format.name;
  return {
    name,
    title: format.title ?? format.name,
    version: format.version,
    async find(folder, logs) {
      const sources = await blame(name, () => format.find(folder, logs));
      validated(sourcesSchema, sources, `what ${name} found`);
      return sources.map((source) => ({ ...source, read: (log) => read(name, source, log) }));
    },
  };
}

/** A wrong episode costs only itself. */
async function read(name: string, source: LogSource, log: LogReader): Promise<LoggedEpisode[]> {
  const episodes: unknown = await blame(name, () => source.read(log));
  if (!Array.isArray(episodes)) throw new TrajscopeError(`${name} gave no list of episodes`);
  return episodes.flatMap((episode: unknown) => {
    try {
      return validated(episodeSchema, withoutUndefined(episode), `an episode from ${name}`);
    } catch (error) {
      const task_id = isRecord(episode) && typeof episode.task_id === 'string' ? episode.task_id : null;
      log.warn('bad_record', source.path, `not read: ${messageOf(error)}`, { task_id });
      return [];
    }
  });
}

/** An undefined field would override its default. */
function withoutUndefined(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutUndefined);
  if (!isRecord(value)) return value;
  const given = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(given.map(([key, field]) => [key, withoutUndefined(field)]));
}

function guardDetector(detector: PluginDetector): PluginDetector {
  const { name, title = name, rule, version } = detector;
  return {
    name: PLUGIN_PREFIX + name,
    title,
    rule,
    version,
    // Each gets its own copy, as sorting the steps in place is an easy slip.
    check: async (episode) => validated(findingsSchema, await detector.check(structuredClone(episode)), 'what it gave'),
  };
}

async function blame<Result>(name: string, call: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await call();
  } catch (error) {
    throw new TrajscopeError(`${name} failed: ${messageOf(error)}`);
  }
}
