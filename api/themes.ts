import { saveFindings } from '../analysis/detectors/refresh.js';
import { checkOptions } from '../analysis/options.js';
import { findSkills } from '../analysis/skills/extract.js';
import type { PipelineHooks } from '../analysis/themes/asker.js';
import { findThemes } from '../analysis/themes/make.js';
import {
  EXTRACT_SKILLS,
  type ExtractSkillsOptions,
  MAKE_THEMES,
  type MakeThemesOptions,
} from '../analysis/themes/options.js';
import type { Making } from '../analysis/themes/pipeline.js';
import { renameTopics } from '../analysis/themes/rename.js';
import { rebuildTasks } from '../ingest/merge-tasks.js';
import type { Store } from '../store/store.js';
import type { Rename } from '../store/topics.js';

export type { ExtractSkillsOptions, MakeThemesOptions, Making, PipelineHooks, Rename };

/** Makes themes of the selected failures, in place of the saved ones. `analyse(store, 'themes')` reads them. */
export function makeThemes(store: Store, options: MakeThemesOptions = {}, hooks: PipelineHooks = {}): Promise<Making> {
  return store.withSnapshot(async () => findThemes(store, checkOptions(MAKE_THEMES, options, 'makeThemes'), hooks));
}

/** Gives `skill` and `skill_group` to the tasks of a benchmark that has none. */
export async function extractSkills(
  store: Store,
  options: ExtractSkillsOptions,
  hooks: PipelineHooks = {},
): Promise<Making> {
  const checked = checkOptions(EXTRACT_SKILLS, options, 'extractSkills');
  const making = await store.withSnapshot(() => findSkills(store, checked, hooks));
  if (making.state === 'saved') await applySkills(store);
  return making;
}

/** Gives themes, or groups of them, one name. Several, or a name that is taken, are merged. A unique part names one. */
export function renameThemes(store: Store, names: readonly string[], to: string): Promise<Rename[]> {
  return renameTopics(store, 'themes', names, to);
}

/** As `renameThemes`, for extracted skills. */
export async function renameSkills(store: Store, names: readonly string[], to: string): Promise<Rename[]> {
  const changes = await renameTopics(store, 'skills', names, to);
  await applySkills(store);
  return changes;
}

async function applySkills(store: Store): Promise<void> {
  await store.write(async (write) => rebuildTasks(await write.transaction()));
  await saveFindings(store);
}
