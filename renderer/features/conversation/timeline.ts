import { EventCursor } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import { computed, type ComputedRef, onScopeDispose, type ShallowRef, shallowRef } from 'vue';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { type Conversation, emptyConversation, type Run } from './entries';
import { foldConversation } from './fold';

/** A fast model sends hundreds of deltas a second; drawing about thirty times is smooth and leaves the page free. */
const DRAW_INTERVAL_MS = 33;

export interface Timeline {
  history: Resource<true>;
  events: ShallowRef<readonly TaskEvent[]>;
  conversation: ShallowRef<Conversation>;
  runs: ComputedRef<Run[]>;
}

/** Follows one task's events, stored and live, for as long as the calling component lives. */
export function useTimeline(taskId: string): Timeline {
  const events = shallowRef<readonly TaskEvent[]>([]);
  const conversation = shallowRef(emptyConversation);
  const news: (TaskEvent | MessageDelta)[] = [];
  let drawTimer: ReturnType<typeof setTimeout> | undefined;

  function draw(): void {
    clearTimeout(drawTimer);
    drawTimer = undefined;
    const batch = news.splice(0);
    const stored = batch.filter((item) => item.type !== 'message-delta');
    if (stored.length > 0) events.value = events.value.concat(stored);
    conversation.value = foldConversation(conversation.value, batch);
  }

  function receive(item: TaskEvent | MessageDelta): void {
    if (item.taskId !== taskId) return;
    news.push(item);
    // History is drawn once, when all of it is here.
    if (history.value) drawTimer ??= setTimeout(draw, DRAW_INTERVAL_MS);
  }

  const cursor = new EventCursor(taskId, receive);
  useConnection().listen({ event: (event) => cursor.accept(event), delta: receive });
  const history = useFetched(async (broker) => {
    // Deltas are not stored, so a reply that streamed across a reconnection would have a hole.
    conversation.value = { ...conversation.value, stream: null };
    await cursor.catchUp(broker);
    draw();
    return true as const;
  });
  onScopeDispose(() => clearTimeout(drawTimer));

  const entries = computed(() => conversation.value.entries);
  const runs = computed(() => entries.value.flatMap((entry) => ('runs' in entry ? entry.runs : [])));
  return { history, events, conversation, runs };
}
