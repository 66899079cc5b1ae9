import { type Request, Router } from 'express';
import type { Flag, Shape } from '../../analysis/options.js';
import { listFlags } from '../../analysis/options.js';
import { remembering } from '../../analysis/remember.js';
import { SCOPE } from '../../analysis/scope.js';
import { UsageError } from '../../model/errors.js';
import { listOf } from '../../model/text.js';
import { type Analysis, withoutEffects } from '../../reports/analyses/declaration.js';
import { ANALYSES, findKind } from '../../reports/analyses/index.js';
import type { Table } from '../../reports/tables/table.js';
import type { Store } from '../../store/store.js';
import { readQuery, toParameter } from './request.js';

/** What the generic page needs to offer an analysis. */
export interface AnalysisInfo extends Pick<Analysis, 'name' | 'title' | 'summary'> {
  /** Its own options, without the scope's. */
  options: (Pick<Flag, 'type' | 'list' | 'required' | 'choices' | 'describe'> & { parameter: string })[];
  figures: string[];
}

export interface AnalysisPage {
  tables: Table[];
  verdict: string | null;
}

export function describeAnalysis({ name, title, summary, options, layout, figures = [] }: Analysis): AnalysisInfo {
  const own = listFlags({ ...options, ...layout }).filter(
    ({ option, file, effect }) => !file && !effect && !(option in SCOPE) && option !== 'episodes',
  );
  return {
    ...{ name, title, summary },
    options: own.map((one) => {
      const { type, list, required, choices, describe } = one;
      return { parameter: toParameter(one), type, list, required, choices, describe };
    }),
    figures: figures.map((figure) => figure.name),
  };
}

export const layOutAnalysis = remembering(
  4,
  async (store, name: string, options: object, layout: object): Promise<AnalysisPage> => {
    const { result, tables } = await findKind('analysis', ANALYSES, name).answer(store, options);
    return { tables: await tables(layout), verdict: result.verdict ?? null };
  },
);

/** `/analyses/NAME` gives what the command's `--format json` does, and `/analyses/NAME/tables` its tables. */
export function analysisRoutes(store: Store): Router {
  const router = Router().get('/analyses', (_request, response) =>
    response.json({ rows: ANALYSES.map(describeAnalysis) }),
  );
  for (const analysis of ANALYSES) {
    const { name, layout } = analysis;
    const options = withoutEffects(analysis.options);
    const read = (request: Request, shape: Shape): object => {
      const known = [...listFlags(shape).map(toParameter), 'task_ids', 'exclude_suspects'];
      const stray = Object.keys(request.query).find((parameter) => !known.includes(parameter));
      if (stray) throw new UsageError(`${name} has no parameter "${stray}". It takes ${listOf(known)}.`);
      return readQuery(options, request);
    };
    router
      .get(`/analyses/${name}`, async (request, response) => {
        response.json((await analysis.answer(store, read(request, options))).result);
      })
      .get(`/analyses/${name}/tables`, async (request, response) => {
        const given = read(request, { ...options, ...layout });
        response.json(await layOutAnalysis(store, name, given, readQuery(layout, request)));
      });
  }
  return router;
}
