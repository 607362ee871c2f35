import { EventCursor } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import { computed, type ComputedRef, onScopeDispose, provide, shallowReactive, type ShallowRef, shallowRef } from 'vue';
import type { Resource } from '../../ui/resource';
import { deletedAssetsKey } from '../assets/deleted';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { type Conversation, emptyConversation, type Run } from './entries';
import { foldConversation } from './fold';

/** A fast model sends hundreds of deltas a second; drawing about thirty times is smooth and leaves the page free. */
const DRAW_INTERVAL_MS = 33;
/** Folding an event can mean a search of the whole conversation, so a long history is folded as its pages arrive. */
const FOLD_BATCH_ITEMS = 100;

export interface Timeline {
  history: Resource<true>;
  /** How many of its events have arrived, while the history loads. */
  arrived: ShallowRef<number>;
  events: ShallowRef<readonly TaskEvent[]>;
  conversation: ShallowRef<Conversation>;
  runs: ComputedRef<Run[]>;
}

/** Follows one task's events, stored and live, for as long as the calling component lives. */
export function useTimeline(taskId: string): Timeline {
  const events = shallowRef<readonly TaskEvent[]>([]);
  const conversation = shallowRef(emptyConversation);
  const arrived = shallowRef(0);
  const news: (TaskEvent | MessageDelta)[] = [];
  let drawTimer: ReturnType<typeof setTimeout> | undefined;

  const deletedAssets = shallowReactive(new Set<string>());
  provide(deletedAssetsKey, deletedAssets);
  /** Ahead of what is drawn. */
  let folded = emptyConversation;
  const undrawn: TaskEvent[] = [];

  function fold(): void {
    folded = foldConversation(folded, news.splice(0));
  }

  function draw(): void {
    clearTimeout(drawTimer);
    drawTimer = undefined;
    fold();
    if (undrawn.length > 0) events.value = events.value.concat(undrawn.splice(0));
    conversation.value = folded;
  }

  function receive(item: TaskEvent | MessageDelta): void {
    if (item.taskId !== taskId) return;
    if (item.type !== 'message-delta') undrawn.push(item);
    if (item.type === 'asset-deleted') deletedAssets.add(item.asset);
    if (news.push(item) >= FOLD_BATCH_ITEMS) fold();
    // History is drawn once, when all of it is here.
    if (history.value) drawTimer ??= setTimeout(draw, DRAW_INTERVAL_MS);
    else arrived.value = undrawn.length;
  }

  const cursor = new EventCursor(taskId, receive);
  useConnection().listen({ event: (event) => cursor.accept(event), delta: receive });
  const history = useFetched(async (broker) => {
    // Deltas are not stored, so a reply that streamed across a reconnection would have a hole.
    fold();
    folded = { ...folded, stream: null };
    await cursor.catchUp(broker);
    draw();
    return true as const;
  });
  onScopeDispose(() => clearTimeout(drawTimer));

  const entries = computed(() => conversation.value.entries);
  const runs = computed(() => entries.value.flatMap((entry) => ('runs' in entry ? entry.runs : [])));
  return { history, arrived, events, conversation, runs };
}
