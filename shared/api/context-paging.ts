import type { ContextItem } from '../domain/context';
import type { Message, SentRequest } from '../domain/conversation';
import type { Remote } from '../rpc/peer';
import type { RequestEntry, TaskContextView } from './context';
import type { BrokerProtocol } from './index';

type Broker = Remote<BrokerProtocol>;
export type WholeContext = Omit<TaskContextView, 'next'>;

export interface ContextPlace {
  taskId: string;
  thread?: string;
}

export async function readContext(broker: Broker, place: ContextPlace): Promise<WholeContext | null> {
  const first = await broker.call('context.show', place);
  if (!first) return null;
  const { next: second, ...view } = first;
  for (let next = second; next !== null;) {
    const page = await broker.call('context.show', {
      ...place,
      thread: view.thread,
      entries: view.entries,
      offset: next,
    });
    view.items.push(...(page?.items ?? []));
    next = page?.next ?? null;
  }
  return view;
}

export async function readContextItem(
  broker: Broker,
  params: ContextPlace & { id: string },
): Promise<{ item: ContextItem; text: string }> {
  const first = await broker.call('context.item', params);
  let { text, next } = first;
  while (next !== null) {
    const page = await broker.call('context.item', { ...params, offset: next });
    [text, next] = [text + page.text, page.next];
  }
  return { item: first.item, text };
}

export async function listRequests(broker: Broker, taskId: string): Promise<RequestEntry[]> {
  const requests: RequestEntry[] = [];
  for (;;) {
    const page = await broker.call('context.requests', { taskId, before: requests.at(-1)?.number });
    if (page.length === 0) return requests;
    requests.push(...page);
  }
}

export async function readSentRequest(
  broker: Broker,
  taskId: string,
  number?: number,
): Promise<SentRequest & { request: RequestEntry }> {
  const { request, ...first } = await broker.call('context.sent', { taskId, number });
  let { text, next } = first;
  while (next !== null) {
    const page = await broker.call('context.sent', { taskId, number: request.number, offset: next });
    [text, next] = [text + page.text, page.next];
  }
  return { request, ...(JSON.parse(text) as SentRequest) };
}

/** All that a message holds, as text for a person. */
export function describeMessage(message: Message): string {
  if (message.kind === 'tool') return message.text;
  const parts =
    message.kind === 'user'
      ? [message.text, ...(message.images ?? []).map(({ name }) => `[image: ${name}]`)]
      : [
          message.reasoning && `[thinking]\n${message.reasoning.text}\n[/thinking]`,
          message.text,
          ...message.calls.map(({ name, arguments: args }) => `→ ${name} ${args}`),
        ];
  return parts.filter(Boolean).join('\n');
}
