import { keepHeapSmall } from '@shared/node/small-heap';
import { serveBroker } from '@shared/node/worker-runtime';
import { runHandler } from '@shared/tools';
import type { ExecHostProtocol } from '@shared/workers/exec';
import type { McpHostProtocol } from '@shared/workers/exec-mcp';
import type { WholeExecProtocol } from '@shared/workers/exec-review';
import type { WebHostProtocol } from '@shared/workers/exec-web';
import { finishTransactions } from './apply/transaction';
import { branchHandlers } from './branches';
import { awaitJob, runCommand, stopCommands } from './commands/runner';
import { checksHandlers } from './checks/handlers';
import { modesHandlers } from './modes/handlers';
import { groupsHandlers } from './groups/handlers';
import { contextHandlers } from './context/handlers';
import { evaluationHandlers } from './evaluation/handlers';
import { stopFetching } from './evaluation/projects';
import { hooksHandlers } from './hooks/handlers';
import { stopHooks } from './hooks/run';
import { homeHandlers } from './home/handlers';
import { composerHandlers } from './composer/handlers';
import { assetsHandlers } from './assets/handlers';
import { filesHandlers } from './browsing/handlers';
import { killShells, terminalsHandlers } from './terminals/handlers';
import { gitHandlers } from './git/handlers';
import { stopGitJobs } from './git/jobs';
import { dataHandlers } from './data/handlers';
import { closeMcpServers, mcpHandlers } from './mcp/handlers';
import { pluginsHandlers } from './plugins/handlers';
import { beginInPlace } from './in-place/begin';
import { recordingWrites } from './in-place/own-writes';
import { landingHandlers } from './landing';
import { diffTrees } from './repository/diff';
import { describeDiffs, writeFileSides, writePatch } from './repository/patches';
import { checkGit, openRepository } from './repository/repository';
import { reviewHandlers } from './review';
import { removeTemporaryFolders, temporaryFolders } from './sandbox/folders';
import { skillsHandlers } from './skills/handlers';
import { toolHandlers } from './tools';
import { inTurn } from './turns';
import { webHandlers } from './web/handlers';
import { createWorktree } from './worktree/create';
import { prepareSlot } from './worktree/prepare';
import { removeWorktree } from './worktree/remove';
import { stopCheckouts } from './worktree/reset';
import { snapshot } from './worktree/snapshot';
import { deleteFreeSlot, deleteOrphan, holdsWork, listWorktrees } from './worktree/storage';

const host = serveBroker<WholeExecProtocol, ExecHostProtocol & McpHostProtocol & WebHostProtocol>(
  (broker) => ({
    checkGit: ({ scope }) => checkGit(scope).then(() => null),
    runTool: ({ scope, name, args }) =>
      inTurn(scope, () => recordingWrites(scope, () => runHandler(toolHandlers, name, args, scope))),

    createWorktree: ({ scope, base }) => inTurn(scope, () => createWorktree(scope, base)),
    beginInPlace: ({ scope }) => inTurn(scope, () => beginInPlace(scope)),
    removeWorktree: ({ scope }) => inTurn(scope, () => removeWorktree(scope)).then(() => null),
    prepareSlot: ({ scope, othersWaiting }) => prepareSlot(scope, othersWaiting).then(() => null),
    listWorktrees: ({ folder, tenant }) => {
      // Measuring makes garbage for every file. Only the shared worker does it, and a task's own is better off fast.
      keepHeapSmall();
      return listWorktrees(folder, tenant);
    },
    holdsWork: ({ scope, settledTree }) => inTurn(scope, () => holdsWork(scope, settledTree)),
    deleteFreeSlot: ({ folder, name }) => deleteFreeSlot(folder, name),
    deleteOrphan: ({ scope, usedAt }) => inTurn(scope, () => deleteOrphan(scope, usedAt)),
    snapshot: ({ scope }) => inTurn(scope, () => snapshot(scope)),

    runCommand: (request) => runCommand(request, broker),
    awaitJob: ({ runId }) => awaitJob(runId),
    stopJob: ({ runId }) => stopCommands(runId).then(() => null),
    stopCommands: () => Promise.all([stopCommands(), stopHooks()]).then(() => null),

    writePatch: ({ scope, ...trees }) => writePatch(scope, trees),
    describePatch: async ({ scope, ...trees }) =>
      describeDiffs(scope, await diffTrees(await openRepository(scope), trees)),
    writeFileSides: ({ scope, change, ...trees }) => writeFileSides(scope, trees, change),

    ...reviewHandlers,
    ...branchHandlers,
    ...landingHandlers,
    ...contextHandlers,
    ...groupsHandlers,
    ...modesHandlers,
    ...checksHandlers,
    ...evaluationHandlers,
    ...mcpHandlers(broker),
    ...skillsHandlers(broker),
    ...webHandlers(broker),
    ...pluginsHandlers,
    ...dataHandlers,
    ...gitHandlers,
    ...terminalsHandlers(broker),
    ...filesHandlers,
    ...assetsHandlers,
    ...composerHandlers,
    ...hooksHandlers(broker),
    ...homeHandlers,
  }),
  () => {
    stopCheckouts();
    stopFetching();
    return Promise.all([stopCommands(), stopHooks(), stopGitJobs(), killShells(), closeMcpServers()])
      .then(finishTransactions)
      .then(removeTemporaryFolders);
  },
);
temporaryFolders.on('made', (folder) => host.notify('temporaryFolderMade', { folder }));
