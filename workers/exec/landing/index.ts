import type { LandingConflict } from '@shared/domain/landing';
import type { Handlers } from '@shared/rpc/peer';
import type { ExecScope } from '@shared/workers/exec';
import type { ExecLandingProtocol, LandingRequest } from '@shared/workers/exec-landing';
import { captureUserWork } from '../repository/capture';
import { openRepository } from '../repository/repository';
import { writeIntoWorktree } from '../review/worktree';
import { inTurn } from '../turns';
import { requireWorktree } from '../worktree/record';
import { applyLanding, journalLandedTasks } from './apply';
import { combine } from './combine';

async function captureUserTree(scope: ExecScope): Promise<string> {
  return (await captureUserWork(scope, await openRepository(scope), '')).tree;
}

async function mergeLanding({ scope, parts }: LandingRequest): Promise<LandingConflict[]> {
  const { steps, conflicts } = await combine(requireWorktree(scope).root, parts);
  if (conflicts.length === 0) await writeIntoWorktree(scope, steps);
  return conflicts;
}

export const landingHandlers: Handlers<ExecLandingProtocol> = {
  captureUserTree: ({ scope }) => captureUserTree(scope),
  findLandingConflicts: async ({ scope, parts }) => (await combine(scope.projectPath, parts)).conflicts,
  mergeLanding: (request) => inTurn(request.scope, () => mergeLanding(request)),
  applyLanding: (request) => inTurn(request.scope, () => applyLanding(request)),
  journalLandedTasks: ({ scope, tasks }) => inTurn(scope, () => journalLandedTasks(scope, tasks)),
};
