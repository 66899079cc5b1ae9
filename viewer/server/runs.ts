import { Router } from 'express';
import { z } from 'zod';
import { type CitedScore, citeBaselines } from '../../analysis/baselines/cite.js';
import { saveFindings } from '../../analysis/detectors/refresh.js';
import { listRuns, type RunRow } from '../../analysis/runs.js';
import { groupRuns, ungroupRuns } from '../../analysis/save-systems.js';
import type { Scope } from '../../analysis/scope.js';
import { denominatorNote } from '../../analysis/scope.js';
import { resolveScope } from '../../analysis/scoped.js';
import { updateRun } from '../../store/runs.js';
import type { Store } from '../../store/store.js';
import { parsed, readScope } from './request.js';

export type ScoredRun = Omit<RunRow, 'root' | 'settings'>;

export interface Scores {
  rows: ScoredRun[];
  baselines: CitedScore[];
  notes: string[];
}

export async function scoresOf(store: Store, scope: Scope): Promise<Scores> {
  const result = await listRuns(store, scope);
  const cited = citeBaselines(await resolveScope(store, scope), {});
  const method = `Score is the mean over n tasks, partial credit included. A task passes from ${result.pass_at}.`;
  return {
    rows: result.rows.map(({ root, settings, ...row }) => row),
    baselines: cited.rows,
    notes: [`${method} ${denominatorNote(result)}`, ...result.notes],
  };
}

const CHANGE = z.strictObject({
  run: z.string(),
  name: z.string().optional(),
  color: z.string().optional(),
  hidden: z.boolean().optional(),
  displayName: z.string().optional(),
});

const GROUPING = z.strictObject({
  name: z.string().optional(),
  runs: z.array(z.string()).optional(),
  pattern: z.string().optional(),
  bySettings: z.boolean().optional(),
  ungroup: z.string().optional(),
});

export type SystemsChange = z.infer<typeof GROUPING>;

export function runRoutes(store: Store): Router {
  return Router()
    .get('/runs', async (request, response) => response.json(await scoresOf(store, readScope(request))))
    .post('/systems', async (request, response) => {
      const { ungroup, ...grouping } = parsed(GROUPING, request.body);
      if (ungroup !== undefined) await ungroupRuns(store, [ungroup]);
      response.json(ungroup === undefined ? await groupRuns(store, grouping) : { rows: [], notes: [] });
    })
    .post('/runs', async (request, response) => {
      const { run, ...change } = parsed(CHANGE, request.body);
      const name = await updateRun(store, run, change);
      if (change.name !== undefined) await saveFindings(store);
      response.json({ run: name });
    });
}
