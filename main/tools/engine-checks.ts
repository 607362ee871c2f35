import { formatCommand } from '@shared/domain/command-line';
import type { Check } from '@shared/domain/project';
import { type ErrorData, hasCode, toErrorData } from '@shared/errors';
import type { TaskRun } from '../tasks/context';
import { ENGINE_CHECKS, requestApproval } from './approval-request';
import { auditVerdict, type Judgement, judgeEffects } from './judgement';

/** Puts a check that the engine runs by itself before the gate. Approving the plan allowed it, in strict mode too. */
export async function admitCheck(run: TaskRun, { program, args }: Check): Promise<'allowed' | 'asked' | ErrorData> {
  const line = formatCommand({ program, args });
  let judgement: Judgement;
  try {
    const effect = { kind: 'command', program, args, cwd: '.' } as const;
    judgement = await judgeEffects(run, await run.ledger.read(run.ref), [effect], { approval: 'balanced' });
  } catch (error) {
    if (!hasCode(error, 'PROJECT_NOT_TRUSTED', 'TOOL_NOT_ALLOWED', 'COMMAND_NOT_ALLOWED')) throw error;
    await auditVerdict(run, 'check.run', line, toErrorData(error));
    return toErrorData(error);
  }
  await auditVerdict(run, 'check.run', line, judgement);
  if (judgement.verdict === 'allow') return 'allowed';
  await run.ledger.change(run.ref, (task) => {
    const callId = `${ENGINE_CHECKS}-${task.row.sequence}`;
    requestApproval(task, { callId, tool: ENGINE_CHECKS, args: { program, args } }, judgement);
  });
  return 'asked';
}
