import { createHash } from 'node:crypto';
import { finished } from 'node:stream/promises';
import { type ErrorRequestHandler, json, type Request, type RequestHandler, Router } from 'express';
import { z } from 'zod';
import type { Scope } from '../../analysis/scope.js';
import { resolveScope } from '../../analysis/scoped.js';
import { isRecord } from '../../model/collections.js';
import { messageOf, TrajscopeError, UsageError } from '../../model/errors.js';
import { readSelector } from '../../model/selector.js';
import type { Cell, Column, Linked, Table } from '../../reports/tables/table.js';
import { asLinked } from '../../reports/tables/table.js';
import type { Store } from '../../store/store.js';
import { analysisRoutes, layOutAnalysis } from './analyses.js';
import { auditOf } from './audit.js';
import { catalogOf, valuesOf } from './catalog.js';
import { chartRoutes } from './charts.js';
import { mediaRoutes } from './episode/media-routes.js';
import { episodeRoutes } from './episode/routes.js';
import { episodeListRoutes } from './episode-list.js';
import { pairedOf } from './paired.js';
import { priceRoutes } from './prices.js';
import { flag, parsed, readScope, repeated } from './request.js';
import { runRoutes } from './runs.js';
import { sqlRoutes } from './sql.js';

const VALUES = z.object({ dimension: z.string() });
const PAIR = z.object({ a: z.string(), b: z.string(), by: repeated });

/** Routes and their fields are stable: later releases only add to them. */
export function apiRoutes(store: Store): Router {
  const answers: Record<string, (request: Request) => unknown> = {
    catalog: (request) => catalogOf(store, { ...readScope(request), runs: undefined }),
    scope: async (request) => ({ description: (await resolveScope(store, readScope(request))).description }),
    values: (request) => valuesOf(store, readScope(request), parsed(VALUES, request.query).dimension),
    compare: (request) => pairedOf(store, { ...readScope(request), ...parsed(PAIR, request.query) }),
    failures: async (request) => listFailureTables(store, readScope(request)),
    audit: (request) => auditOf(store, readScope(request), parsed(flag, request.query.all)),
  };
  const router = Router()
    // Every open page polls this, and must not keep the database open: Windows could then never replace it.
    .get('/changes', (_request, response) => {
      const stamp = createHash('sha256').update(store.stamp()).digest('base64url');
      response.json({ stamp, watching: store.watches > 0 });
    })
    // These make one read at most, and a hold would open the database again for a frame after each pause.
    .use(mediaRoutes(store))
    .use(json({ limit: '1mb' }), withSnapshot(store));
  for (const [route, compute] of Object.entries(answers)) {
    router.get(`/${route}`, async (request, response) => response.json(await compute(request)));
  }
  return router
    .use(
      [analysisRoutes, priceRoutes, runRoutes, chartRoutes, episodeListRoutes, episodeRoutes, sqlRoutes].map((routes) =>
        routes(store),
      ),
    )
    .use((_request, response) => response.status(404).json({ error: 'The server has no such route.' }))
    .use(explain);
}

const FAILURE_TABLES = ['Symptoms', 'Differences', 'Commonest', 'Suspects', 'Totals', 'How'];

/** In the order and with the `opens` that this route was released with. */
async function listFailureTables(store: Store, scope: Scope): Promise<Table[]> {
  const withOpens = (cell: Cell | Linked, column?: Column): Cell | (Linked & { opens?: object }) => {
    const { selector } = asLinked(cell);
    // A number with `opens` is a number of episodes.
    if (!selector || column?.label === 'n' || column?.label === 'tasks') return cell;
    const { run = [], where = [] } = readSelector(selector);
    return { ...asLinked(cell), opens: { run: run.length === 1 ? run[0] : run, where } };
  };
  const place = ({ title }: Table): number => FAILURE_TABLES.findIndex((start) => title.startsWith(start));
  const { tables } = await layOutAnalysis(store, 'failures', scope, {});
  return tables
    .map((table) => ({
      ...table,
      rows: table.rows.map((row) => row.map((cell, at) => withOpens(cell, table.columns[at]))),
    }))
    .sort((a, b) => place(a) - place(b));
}

/** Each answer is of one state of the store, though a watch may be ingesting beside it. */
function withSnapshot(store: Store): RequestHandler {
  return (_request, response, next) =>
    store.withSnapshot(() => {
      next();
      return finished(response).catch(() => undefined);
    });
}

const explain: ErrorRequestHandler = (error: unknown, _request, response, next) => {
  if (response.headersSent) return next(error);
  response.status(statusOf(error)).json({ error: messageOf(error) });
};

function statusOf(error: unknown): number {
  if (error instanceof UsageError) return 400;
  if (error instanceof TrajscopeError) return 422;
  // Express marks a body that is too large or is not JSON with a status of its own.
  return isRecord(error) && typeof error.status === 'number' ? error.status : 500;
}
