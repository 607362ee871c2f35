// A model's call to a server's tool, put in the terms of the pipeline.
import { describeLaunch } from '@shared/domain/mcp-launch';
import { ForgeError, toErrorData } from '@shared/errors';
import { findTool } from '@shared/tools';
import type { Tool } from '@shared/tools/define';
import Type from 'typebox';
import type { ToolCallRow } from '../store/rows';
import { artifactFolder, execScope, type TaskRun, unlessStopped } from '../tasks/context';
import { validateCall, type ValidCall } from '../tools/admission';
import type { CallContext, Settlement } from '../tools/broker-call';
import { refuseCopiedMask } from '../tools/copied-mask';
import { levelOf } from './confinement';
import { fieldsOf, LOOK_UP, lookUp, lookUpTool } from './offers';
import { placeOf } from './placement';
import { ofTasks } from './running';
import { isUsable, refuseChangedCode, type TaskTool, taskTools } from './task-tools';

function malformed(name: string, cause: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `The arguments of ${name} are wrong.`, {
    // On a line of its own, where it is marked as data: a schema's words are the server's.
    detail: `Nothing was done. Correct them and call it again.\n${cause}`,
    context: { malformed: true },
  });
}

export function parseMcpArguments(name: string, text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || '{}') ?? {};
  } catch (cause) {
    throw malformed(name, `They are not JSON: ${(cause as Error).message}.`);
  }
  if (typeof value !== 'object' || Array.isArray(value)) throw malformed(name, 'They must be one JSON object.');
  return value as Record<string, unknown>;
}

/** Returns the arguments that fit. Many models write null for an optional one that they mean to leave out. */
async function fitArguments({ name, tool, instance }: TaskTool, given: Record<string, unknown>): Promise<typeof given> {
  if ((await instance.check(tool.name, given)) === null) return given;
  const args = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const problem = await instance.check(tool.name, args);
  if (problem) throw malformed(name, problem);
  return args;
}

async function callServer(
  { tool, saved, instance }: TaskTool,
  args: Record<string, unknown>,
  { run, record }: CallContext,
): Promise<Settlement> {
  const { ref, dataFolder, signal } = run;
  const request = {
    tool: tool.name,
    args,
    timeoutSeconds: saved.definition.timeoutSeconds,
    artifactFolder: artifactFolder(dataFolder, ref),
    ...(instance.placement.worktree && { scope: execScope(run, record) }),
  };
  const { text, isError, images } = await instance.call(request, ref.id, signal);
  ofTasks.get(ref.id)?.images.push(...images);
  if (!isError) return () => ({ text });
  const error = toErrorData(new ForgeError('MCP_TOOL_FAILED', `The MCP server "${saved.name}" reported an error.`));
  return () => ({ text: `${error.code}: ${error.message}\n${text}`, error });
}

function admitLookUp(call: ToolCallRow, tools: TaskTool[]): ValidCall {
  const valid = validateCall(call, lookUpTool as Tool<'broker', never> as Tool);
  const found = lookUp(tools.filter(isUsable), String(valid.args.query));
  const text = found.map(({ name, tool }) => `${name}: ${tool.description.split('\n', 1).join()}`).join('\n');
  return { ...valid, handler: () => Promise.resolve(() => ({ text: text || 'No tool matches. Try other words.' })) };
}

/** Null where the call is to none of the task's servers. */
export async function admitMcpCall(run: TaskRun, call: ToolCallRow): Promise<ValidCall | null> {
  if (call.role !== 'coder' || findTool(call.name)) return null;
  const find = (tools: TaskTool[]): TaskTool | undefined => tools.find(({ name }) => name === call.name);
  const tools = await taskTools(run);
  if (call.name === LOOK_UP && tools.length > 0) return admitLookUp(call, tools);
  let found = find(tools);
  if (found && isUsable(found) && found.instance.state !== 'running') {
    const { instance } = found;
    await unlessStopped(
      run,
      instance.ensure(() => refuseChangedCode(run, instance)),
    );
    // It may have come back with other tools.
    found = find(await taskTools(run));
  }
  if (!found) return null;

  const target = found;
  const { tool, saved, instance, effect } = target;
  const { sandbox } = instance.placement.server;
  if (tool.problem) throw new ForgeError('MCP_TOOL_DENIED', `${effect.name} cannot be used. ${tool.problem}`);
  const given = parseMcpArguments(call.name, call.arguments);
  const { reason, ...others } = given;
  const meant = Object.hasOwn(fieldsOf(tool), 'reason') ? given : others;
  // The gate refuses one that is not usable, and its server need not be running for that.
  const args = isUsable(target) ? await fitArguments(target, meant) : meant;
  await refuseCopiedMask(run, { content: JSON.stringify(args) });
  return {
    tool: {
      description: tool.description,
      parameters: Type.Object({}),
      roles: ['coder'],
      home: 'broker',
      idempotent: false,
      effects: () => [{ ...effect, callId: call.id }],
    },
    args,
    label: { subject: effect.name, reason: typeof reason === 'string' ? reason : '' },
    mcp: {
      server: saved.name,
      tool: tool.name,
      description: tool.description,
      launch: describeLaunch(saved.definition.launch),
      place: placeOf(instance.placement),
      ...(sandbox && { sandbox: { ...sandbox, level: levelOf(instance.placement) } }),
      destructive: tool.destructive,
      network: tool.network,
      approval: effect.approval,
    },
    handler: (context) => callServer(target, args, context),
  };
}
