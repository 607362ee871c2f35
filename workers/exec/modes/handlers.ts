import type { Handlers } from '@shared/rpc/peer';
import type { ExecModesProtocol } from '@shared/workers/exec-modes';
import { diffTrees } from '../repository/diff';
import { openRepository } from '../repository/repository';
import { checkCitations } from './citations';
import { checkFixes } from './fixes';
import { describePart } from './parts';
import { prepareReview, reviewedChange } from './reviewed';

export const modesHandlers: Handlers<ExecModesProtocol> = {
  prepareReview: ({ scope, target }) => prepareReview(scope, target),
  reviewedChange: ({ scope }) => reviewedChange(scope),
  describePart: async ({ scope, ...division }) =>
    describePart(scope, await diffTrees(await openRepository(scope), division), division),
  checkFixes: ({ scope, tree, fixes }) => checkFixes(scope, tree, fixes),
  checkCitations: ({ scope, text }) => checkCitations(scope, text),
};
