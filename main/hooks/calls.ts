// The hooks' two places in the path of a tool call.
import { withQuoteAsData } from '@shared/domain/conversation';
import { ForgeError } from '@shared/errors';
import { workflowTools } from '@shared/tools/workflow';
import type { ToolCallRow } from '../store/rows';
import { type TaskRun, workspaceRoot } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import type { ValidCall } from '../tools/admission';
import type { Settlement } from '../tools/broker-call';
import { resolveEffect } from '../tools/effects';
import { fireInTask, hooksOfTask, tell, tellOfIdleHooks } from './in-task';
import { matchedName, type Occasion, occasionsOf } from './occasions';
import type { Firing } from './run-hook';
import type { KnownHook } from './saved';

/** By its signal, each drive of a task that has looked at the repository's files. */
const looked = new WeakSet<AbortSignal>();

export interface CallHooks {
  /** Throws where a guard blocks the call. Tells whether one wants the user's approval. */
  before(): Promise<boolean>;
  /** Gives the call's settlement what the hooks have to say to the model. */
  after(settlement: Settlement, onError: (error: unknown) => void): Promise<Settlement>;
}

/** A guard is told the file that would really be touched, as the gate is. */
async function withRealPath(record: TaskRecord, { tool, args }: ValidCall, occasion: Occasion): Promise<Occasion> {
  const effect = tool.effects(args).find((known) => 'path' in known && known.path === occasion.path);
  const resolved = effect && (await resolveEffect(workspaceRoot(record), effect));
  return resolved && 'path' in resolved ? { ...occasion, path: resolved.path } : occasion;
}

function runsAfter({ event, after }: KnownHook, { edit }: Occasion, ok: boolean): boolean {
  if (event === 'PostEdit') return ok && edit === 'written';
  // Those written for Claude Code's edits count on the file being there.
  if (after === 'success') return ok && edit !== 'removed';
  return after === 'any' || !ok;
}

export async function hooksOfCall(
  run: TaskRun,
  record: TaskRecord,
  call: ToolCallRow,
  valid: ValidCall,
): Promise<CallHooks> {
  if (!looked.has(run.signal)) await tellOfIdleHooks(run, record);
  looked.add(run.signal);
  // These touch nothing, and a model that is blocked must still be able to say so.
  const hooks = Object.hasOwn(workflowTools, call.name) ? [] : await hooksOfTask(run, record);
  const given = hooks.length > 0 ? occasionsOf({ ...valid, name: call.name }, record.row.options.checks) : [];
  const occasions = await Promise.all(given.map((occasion) => withRealPath(record, valid, occasion)));
  const firingsOf = (event: KnownHook['event']): Firing[] =>
    occasions.flatMap((occasion) =>
      hooks.flatMap((hook) =>
        hook.event === event && matchedName(hook, occasion) ? { hook, occasion, callId: call.id } : [],
      ),
    );
  const notes: string[] = [];

  async function before(): Promise<boolean> {
    const questions: string[] = [];
    for (const firing of firingsOf('PreToolUse')) {
      run.signal.throwIfAborted();
      const { outcome, message, exitCode } = await fireInTask(run, record, firing);
      const { id, command } = firing.hook;
      if (outcome === 'blocked') {
        if (exitCode === null && !run.signal.aborted)
          await tell(run, `The hook ${id} gave no answer, so the call was blocked. ${message}`);
        throw new ForgeError('TOOL_NOT_ALLOWED', `The hook ${id} blocked this call.`, {
          // On a line of its own, where it is marked as data.
          detail: `Nothing was done. Do not try to get round it.\n${message}`,
        });
      }
      if (outcome === 'asked') questions.push(`The hook ${id} asks for your approval. ${message || command}`);
      else if (message) notes.push(`The hook ${id} adds:\n${message}`);
    }
    if (call.decision === 'approved') return false;
    for (const question of new Set(questions)) await tell(run, question);
    return questions.length > 0;
  }

  async function after(settlement: Settlement, onError: (error: unknown) => void): Promise<Settlement> {
    const firings = [...firingsOf('PostEdit'), ...firingsOf('PostToolUse')];
    if (firings.length + notes.length === 0 || run.signal.aborted) return settlement;
    const result = await run.ledger.change(run.ref, settlement);
    if (!result) return () => null;
    const ok = !result.error && result.passed !== false;
    for (const firing of firings.filter(({ hook, occasion }) => runsAfter(hook, occasion, ok))) {
      if (run.signal.aborted) break;
      const fired = await fireInTask(run, record, { ...firing, result: { ok, text: result.text } }).catch(onError);
      if (!fired) break;
      const { outcome, message, change } = fired;
      if (change) notes.push(change);
      const verb = outcome === 'passed' ? 'adds' : 'ran after this call, which stands, and reports';
      if (message) notes.push(`The hook ${firing.hook.id} ${verb}:\n${message}`);
    }
    return () => ({ ...result, text: [result.text, ...notes.map(withQuoteAsData)].join('\n\n') });
  }

  return { before, after };
}
