export type { Audit, AuditItem, AuditRow } from './analysis/audit.js';
export {
  type BaselineList,
  type BaselineOptions,
  importBaselines,
  listBaselines,
  removeBaselines,
} from './analysis/baselines/save.js';
export type { Breakdown, BreakdownOptions, BreakdownRow } from './analysis/breakdown.js';
export type { EpisodeDetail, EpisodeQuery } from './analysis/episode.js';
export type { EpisodeList, EpisodeListOptions, EpisodeRow } from './analysis/episodes.js';
export { type EvidenceOptions, type EvidenceResult, evidence } from './analysis/evidence/evidence.js';
export type { RunList, RunRow } from './analysis/runs.js';
export { type Grouping, groupRuns, type SavedSystems, ungroupRuns } from './analysis/save-systems.js';
export type { Denominator, Scope } from './analysis/scope.js';
export type { Basis } from './analysis/scoped.js';
export * from './api/analyses.js';
export * from './api/checked.js';
export * from './api/failures.js';
export * from './api/figures.js';
export type { IngestOptions } from './api/ingest.js';
export * from './api/judge.js';
export * from './api/labels.js';
export { type MergeSummary, merge } from './api/merge.js';
export * from './api/questions.js';
export * from './api/reports.js';
export * from './api/themes.js';
export type { WatchOptions } from './api/watch.js';
export type * from './ingest/plugins/interface.js';
export type { IngestSummary } from './ingest/summary.js';
export type { Action, Ending, Episode, Outcome, Step } from './model/episode.js';
export { StoreTooNewError, TrajscopeError, UsageError } from './model/errors.js';
export type { Finding } from './model/finding.js';
export type { Notice } from './model/notice.js';
export type { Channel, Op, OpKind } from './model/op.js';
export type { Selector } from './model/selector.js';
export type { RunChange } from './store/runs.js';
export { openStore, type Store } from './store/store.js';
export type { SqlOptions, SqlResult } from './store/user-sql.js';
export type { ServeOptions, Viewer } from './viewer/server/serve.js';
