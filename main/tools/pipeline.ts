import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { findTool, runHandler, type ToolsOf } from '@shared/tools';
import { type CallHooks, hooksOfCall } from '../hooks/calls';
import { admitMcpCall } from '../mcp/calls';
import { requireRoundsLeft } from '../research/threads';
import type { ToolCallRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { recordWorkSoFar } from '../tasks/changes';
import { type TaskRun, unlessStopped } from '../tasks/context';
import { learnSecrets } from '../tasks/secrets';
import { validateCall, type ValidCall } from './admission';
import { requestApproval } from './approval-request';
import type { CallContext, RunTurn, Settlement } from './broker-call';
import { brokerTools } from './broker-tools';
import { failure, finishCall, startCall, type ToolResult } from './call-log';
import { refuseCopiedMask } from './copied-mask';
import { runInWorker } from './in-worker';
import { auditVerdict, judgeEffects, type Judgement } from './judgement';

const interrupted = toErrorData(
  new ForgeError('PROCESS_EXITED', 'This call was interrupted, and may have done all, part or none of its work.', {
    detail: 'Look at the files before you repeat it.',
    recoverable: true,
  }),
);

function overtaken(): ForgeError {
  return new ForgeError('CANCELLED', 'This command was not run, because the user has written since you chose it.', {
    detail: 'Read their message. If it is still wanted, call it again.',
  });
}

async function runTool(valid: ValidCall, context: CallContext): Promise<Settlement> {
  if (valid.handler) return valid.handler(context);
  const [{ tool, args }, { run, record, call }] = [valid, context];
  if (tool.home === 'broker') return runHandler(brokerTools, call.name as ToolsOf<'broker'>, args, context);
  const attempt = (): Promise<string> => runInWorker(run, record, call.name as ToolsOf<'indexer' | 'exec'>, args);
  const text = await (tool.idempotent ? onceMoreIfWorkerDies(attempt) : attempt());
  return () => ({ text });
}

/**
 * The one path of every tool call: schema and role, the gate, the guard hooks, the user's approval, the record, the
 * handler, the later hooks, redaction, the clip and the event. A refusal or a failure becomes the call's result, and the task goes on.
 */
export async function callTool(run: TaskRun, call: ToolCallRow, runTurn: RunTurn): Promise<'go' | 'stop'> {
  const { ledger, ref, log } = run;
  const record = await ledger.read(ref);
  const logEntry = {
    module: 'tools',
    operation: findTool(call.name) ? call.name : 'unknown',
    task: ref.id,
    project: record.project.id,
  } as const;

  async function settle(settlement: Settlement): Promise<'go' | 'stop'> {
    const result = await ledger.change(ref, async (task): Promise<ToolResult | null> => {
      const result = await settlement(task);
      if (result) await finishCall(task, call.id, result);
      return result;
    });
    log.info({ ...logEntry, errorCode: result?.error?.code });
    return result && !result.endsTurn ? 'go' : 'stop';
  }

  const isRepeat = call.state === 'started';
  if (isRepeat && !findTool(call.name)?.idempotent) return settle(() => failure(interrupted));

  let action = `tool.${logEntry.operation}`;
  let valid: ValidCall | undefined;
  let decision: Judgement;
  let hooks: CallHooks;
  try {
    if (call.role === 'researcher') await run.store.transact(ref.tenant, (tables) => requireRoundsLeft(tables, call));
    valid = (await admitMcpCall(run, call)) ?? validateCall(call);
    if (valid.handler) action = valid.mcp ? 'tool.mcp' : `tool.${call.name}`;
    await unlessStopped(run, learnSecrets(run, record));
    const effects = valid.tool.effects(valid.args);
    decision = await judgeEffects(run, record, effects, { permits: call.permits });
    if (effects.some(({ kind }) => kind === 'write')) await refuseCopiedMask(run, valid.args);
    hooks = await hooksOfCall(run, record, call, valid);
    if ((await hooks.before()) && decision.verdict === 'allow')
      decision = {
        verdict: 'ask',
        why: 'hook',
        risk: 'medium',
        permits: [],
        subject: decision.subject || valid.label.subject,
      };
    // An edit can be undone in the worktree, and a command cannot. The message may well be "do not run that".
    const isLasting = effects.some(({ kind }) => kind === 'command' || kind === 'mcp');
    if (isLasting && (await ledger.row(ref)).inbox.length > 0) throw overtaken();
  } catch (error) {
    if (run.signal.aborted) return 'stop';
    const label = valid?.label ?? { subject: '', reason: '' };
    const refusal = toErrorData(error);
    await auditVerdict(run, action, label.subject, refusal);
    return settle(async (task) => {
      if (!isRepeat) await startCall(task, call, 'refused', label);
      return { ...failure(refusal), endsTurn: refusal.context.endsTurn === true };
    });
  }

  const { args, label, mcp } = valid;
  await auditVerdict(run, action, decision.subject || label.subject, decision);
  if (decision.verdict === 'ask') {
    await recordWorkSoFar(run);
    return settle((task) => {
      requestApproval(task, { callId: call.id, tool: call.name, args, ...(mcp && { mcp }) }, decision);
      return null;
    });
  }

  if (run.signal.aborted) return 'stop';
  if (!isRepeat) await ledger.change(ref, (task) => startCall(task, call, call.decision ?? 'allowed', label));
  const settlement = await runTool(valid, { run, record, call, runTurn }).catch(
    async (error: unknown): Promise<Settlement> => {
      // Left as started, it is run again when the task goes on.
      if (run.signal.aborted && findTool(call.name)?.idempotent) return () => null;
      const data = hasCode(error, 'PROCESS_EXITED') ? interrupted : toErrorData(error);
      if (data.code === 'INTERNAL_ERROR') log.failure(logEntry, error);
      if (!('worker' in data.context)) return () => failure(data);
      // The supervisor has given up on the worker, which no other call by the model can mend.
      await settle(() => failure(data));
      throw error;
    },
  );
  // The call has run, so its result is recorded whatever becomes of the hooks.
  return settle(await hooks.after(settlement, (error) => log.failure(logEntry, error)));
}
