import type { Handlers } from '@shared/rpc/peer';
import type { ContextProtocol } from '@shared/workers/indexer-context';
import { withView } from '../indexes';
import { mapOf } from './map';
import { Patience } from './patience';
import { rank, rankWithEvidence } from './rank';
import { findEntryPoints, findUses, pickSources } from './sources';

/** A task sees so few files at a glance, so neither git nor a parser is started to order them. */
const TINY_PROJECT_FILES = 20;
const slowSignsOff = { symbols: 0, imports: 0, recency: 0, changes: 0 };

export const contextHandlers: Handlers<ContextProtocol> = {
  rankFiles: ({ scope, ...request }) =>
    withView(scope, (view) => rank(view, { ...request, weights: scope.weights }, new Patience(Infinity)), {
      waitMs: Infinity,
    }),

  orient: ({ scope, withinMs, ...request }) =>
    withView(
      scope,
      async (view) => {
        const weights = { ...scope.weights, ...(view.files.length <= TINY_PROJECT_FILES && slowSignsOff) };
        const patience = new Patience(withinMs / 2);
        const { ranked: files, evidence } = await rankWithEvidence(view, { ...request, weights }, patience);
        const paths = files.map(({ path }) => path);
        return {
          files,
          map: await mapOf(view.files, paths, patience),
          picks: pickSources(view, files, evidence),
          entryPoints: findEntryPoints(view, paths),
          uses: await findUses(view, files, evidence, patience),
        };
      },
      { waitMs: withinMs / 2 },
    ),
};
