import type { ProjectFacts } from '../domain/project';
import type { IndexStatus, Omission, OmittedPage } from '../domain/project-index';
import type { Definition, FoundFile, MatchPage, Outline, Preview, TextQuery } from '../domain/search';
import type { TrustReport } from '../domain/trust-report';
import type { ToolsOf } from '../tools';
import type { BriefProtocol } from './indexer-brief';
import type { BrowsingProtocol } from './indexer-browsing';
import type { ContextProtocol } from './indexer-context';
import type { IndexedProject, IndexerScope, ViewScope } from './indexer-scope';
import type { SemanticProtocol } from './indexer-semantic';

export type * from './indexer-scope';

export interface IndexerProtocol extends BriefProtocol, BrowsingProtocol, ContextProtocol, SemanticProtocol {
  detect(params: IndexerScope): ProjectFacts;
  inspectTrust(params: IndexerScope): TrustReport;
  /** The values to mask, from the sensitive files under the root. */
  findSecrets(params: IndexerScope): string[];
  runTool(params: { scope: ViewScope; name: ToolsOf<'indexer'>; args: unknown }): string;

  indexStatus(params: IndexedProject): IndexStatus;
  /** Null unless the index is open already. */
  peekIndex(params: { folder: string }): IndexStatus | null;
  updateIndex(params: { project: IndexedProject; rebuild: boolean }): IndexStatus;
  pauseIndex(params: IndexedProject): IndexStatus;
  closeIndex(params: { folder: string }): null;
  listOmitted(params: { scope: ViewScope; reason: Omission; cursor: string }): OmittedPage;

  searchText(params: { scope: ViewScope; query: TextQuery; limit: number | null }): MatchPage;
  moreMatches(params: { cursor: string }): MatchPage;
  cancelSearch(params: { cursor: string }): null;
  findFiles(params: { scope: ViewScope; query: string; limit: number }): FoundFile[];
  findSymbols(params: { scope: ViewScope; query: string; limit: number }): Definition[];
  outline(params: { scope: ViewScope; path: string; offset: number }): Outline;
  preview(params: { scope: ViewScope; path: string; line: number }): Preview;
}
