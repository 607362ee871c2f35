import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { ToolsOf } from '@shared/tools';
import { checkToolHandlers } from '../checks/tools';
import { teamToolHandlers } from '../groups/tools';
import { researchToolHandlers } from '../research/tools';
import { skillToolHandlers } from '../skills/in-tasks';
import { runCommand } from '../tasks/commands';
import { workspaceRoot } from '../tasks/context';
import { stopJob } from '../tasks/jobs';
import { webToolHandlers } from '../web/tools';
import type { BrokerTools } from './broker-call';
import { workflowToolHandlers } from './workflow-tools';

export const brokerTools: BrokerTools<ToolsOf<'broker'>> = {
  async run_command({ program, args, cwd, background, port, reason, ...terms }, { run, record, call }) {
    const { relative } = await resolveWorkspacePath(workspaceRoot(record), cwd || '.');
    const job = background || port ? { port: port ?? null } : undefined;
    const report = await runCommand(run, { program, args, cwd: relative, ...terms, job, callId: call.id });
    return () => report;
  },

  async stop_process({ id }, { run }) {
    const { command } = await stopJob(run.ref, id);
    return () => ({ text: `Stopped: ${command}` });
  },

  ...checkToolHandlers,
  ...workflowToolHandlers,
  ...researchToolHandlers,
  ...skillToolHandlers,
  ...teamToolHandlers,
  ...webToolHandlers,
};
