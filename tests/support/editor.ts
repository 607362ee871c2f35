import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { onTestFinished } from 'vitest';
import { cliPath, type Workbench } from './workbench';

type Reply = string | ((request: acp.RequestPermissionRequest, signal: AbortSignal) => Promise<string | null>);

/** The official client, on the built command. */
export async function startEditor(bench: Workbench, clientCapabilities: acp.ClientCapabilities = {}) {
  const child = spawn(process.execPath, [cliPath, 'acp'], {
    cwd: bench.project.scratch,
    env: bench.env,
  });
  const exited = once(child, 'close');
  onTestFinished(async () => void (child.kill(), await exited));
  const [output, errors]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
  child.stderr.on('data', (chunk: Buffer) => errors.push(chunk));

  const updates: acp.SessionUpdate[] = [];
  const asked: acp.RequestPermissionRequest[] = [];
  const forms: { asked: acp.CreateElicitationRequest[]; replies: acp.CreateElicitationResponse[] } = {
    asked: [],
    replies: [],
  };
  let replies: Reply[] = [];
  const { agent } = acp
    .client({ name: 'test editor' })
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', async ({ params, signal }) => {
      asked.push(params);
      const reply = replies.shift();
      const optionId = typeof reply === 'function' ? await reply(params, signal) : reply;
      return { outcome: optionId ? { outcome: 'selected', optionId } : { outcome: 'cancelled' } };
    })
    .onRequest('elicitation/create', ({ params }) => (forms.asked.push(params), forms.replies.shift()!))
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  const introduction = await agent.request('initialize', { protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities });

  /** What has come since the last look. */
  function take() {
    const [news, requests] = [updates.splice(0), asked.splice(0)];
    const of = <Kind extends acp.SessionUpdate['sessionUpdate']>(kind: Kind) =>
      news.filter((update) => update.sessionUpdate === kind) as Extract<acp.SessionUpdate, { sessionUpdate: Kind }>[];
    const texts = (kind: 'agent_message_chunk' | 'user_message_chunk') =>
      of(kind).map(({ content }) => (content.type === 'text' ? content.text : ''));
    const calls = of('tool_call').map((call): acp.ToolCall =>
      Object.assign({}, call, ...of('tool_call_update').filter(({ toolCallId }) => toolCallId === call.toolCallId)),
    );
    return {
      of,
      calls,
      requests,
      titles: requests.map(({ toolCall }) => toolCall.title),
      chunks: texts('agent_message_chunk'),
      said: texts('agent_message_chunk').join(''),
      quoted: texts('user_message_chunk'),
    };
  }

  return {
    agent,
    introduction,
    forms,
    take,
    /** `answers` are for the requests for permission, in order. Any further one is dismissed. */
    async prompt(sessionId: string, content: string | acp.ContentBlock[], ...answers: Reply[]) {
      replies = answers;
      const prompt = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
      const { stopReason } = await agent.request('session/prompt', { sessionId, prompt });
      // The client hands notifications to their handlers a few ticks after it has read them.
      await new Promise(setImmediate);
      return { stopReason, ...take() };
    },
    async close() {
      child.stdin.end();
      const [exit] = await exited;
      const lines = Buffer.concat(output).toString().trimEnd().split('\n');
      const versions = new Set(lines.map((line) => JSON.parse(line).jsonrpc));
      return { exit, stderr: Buffer.concat(errors).toString(), versions: [...versions] };
    },
  };
}
