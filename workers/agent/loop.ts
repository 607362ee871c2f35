import type { Message, ToolCall } from '@shared/domain/conversation';
import type { Peer } from '@shared/rpc/peer';
import type { AgentHostProtocol } from '@shared/workers/agent';
import { planCompaction } from './context/compaction';
import { describeLive } from './context/live';
import type { Model, Progress } from './model';

type Broker = Pick<Peer<AgentHostProtocol>, 'call' | 'notify'>;

function unansweredCalls(conversation: Message[]): ToolCall[] {
  const at = conversation.findLastIndex(({ kind }) => kind === 'assistant');
  const reply = conversation[at];
  if (reply?.kind !== 'assistant') return [];
  const answered = new Set(conversation.slice(at).map((message) => message.kind === 'tool' && message.callId));
  return reply.calls.filter(({ id }) => !answered.has(id));
}

/** Begins with whatever the last reply still waits for, so a resumed turn is no different from a new one. */
export async function runTurn(broker: Broker, model: Model): Promise<'replied' | 'stopped'> {
  const conversation: Message[] = [];
  const progress: Progress = {
    onDelta: (channel, text) => broker.notify('streamDelta', { channel, text }),
    onRetry: (cause, waitMs) => broker.notify('reportRetry', { cause, waitMs }),
    async makeRoom(budget) {
      const plan = planCompaction(conversation, budget);
      if (!plan) return;
      await broker.call('compact', plan);
      await readNewMessages();
    },
  };

  async function readNewMessages(): Promise<void> {
    for (;;) {
      const page = await broker.call('readMessages', { from: conversation.length });
      if (page.length === 0) return;
      conversation.push(...page);
    }
  }

  for (;;) {
    await readNewMessages();
    for (const { id } of unansweredCalls(conversation)) {
      if ((await broker.call('callTool', { callId: id })) === 'stop') return 'stopped';
    }
    if ((await broker.call('beginRound', null)) === 'stop') return 'stopped';
    await readNewMessages();
    // The process ended just after its final reply was recorded, and nobody has said anything since.
    if (conversation.at(-1)?.kind === 'assistant') return 'replied';
    if (await broker.call('refreshContext', describeLive(conversation))) await readNewMessages();

    const { reply, usage } = await model(conversation, progress);
    await broker.call('recordReply', { reply, usage });
    if (reply.calls.length === 0) return 'replied';
  }
}
