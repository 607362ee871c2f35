import Type, { type Static } from 'typebox';
import {
  type BudgetGroup,
  type ContextItem,
  MAX_CUSTOM_PROMPT_LENGTH,
  MAX_ITEM_SUMMARY_LENGTH,
  MIN_CAP_TOKENS,
} from '../domain/context';
import { nullable, oneOf, Time } from '../domain/schema';
import { agentRoles } from '../domain/vocabulary';
import { method, readerLooks } from './define';
import { taskId } from './tasks';

const name = Type.String({ minLength: 1, maxLength: 4096 });
const projectId = Type.String({ maxLength: 100 });
/** Without a thread, the conversation that the task's next request belongs to. */
const where = { taskId, thread: Type.Optional(name) };
const offset = Type.Optional(Type.Integer({ minimum: 0 }));
const page = { text: Type.String(), next: nullable(Type.Integer()) };
const Item = Type.Unsafe<ContextItem>(Type.Object({}));
const role = oneOf(agentRoles);

/** The next request of a conversation, with the user's newest choices in it. */
export const TaskContextView = Type.Object({
  thread: Type.String(),
  role,
  threads: Type.Array(Type.String()),
  /** How long the conversation is. */
  entries: Type.Integer(),
  compactions: Type.Integer(),
  cap: nullable(Type.Integer()),
  /** In tokens, with the cap applied. */
  window: Type.Integer(),
  tokens: Type.Unsafe<Record<BudgetGroup, number>>(Type.Object({})),
  items: Type.Array(Item),
  next: nullable(Type.Integer()),
});
export type TaskContextView = Static<typeof TaskContextView>;

/** One attempt at a request of a role. */
export const RequestEntry = Type.Object({
  /** Counts the tenant's requests. */
  number: Type.Integer(),
  startedAt: Time,
  thread: Type.String(),
  role,
  model: Type.String(),
  /** As the server counted them. Null where the attempt failed. */
  inputTokens: nullable(Type.Integer()),
  errorCode: nullable(Type.String()),
});
export type RequestEntry = Static<typeof RequestEntry>;

/** Whoever may write to a task may also choose what it is sent. */
const steers = { needs: 'read' } as const;

export const contextApi = {
  /** Null before the first conversation has begun. A further page passes `next` as `offset`, and `entries` back. */
  'context.show': method(
    { ...where, offset, entries: Type.Optional(Type.Integer({ minimum: 1 })) },
    nullable(TaskContextView),
    readerLooks,
  ),
  /** An item's whole text, whatever is sent of it. */
  'context.item': method({ ...where, id: name, offset }, Type.Object({ item: Item, ...page }), readerLooks),
  /** `reset` takes back any of the others. `text` is the user's own summary; without it the summariser writes one. */
  'context.choose': method(
    {
      ...where,
      id: name,
      choice: oneOf(['pin', 'remove', 'summarise', 'reset']),
      text: Type.Optional(Type.String({ minLength: 1, maxLength: MAX_ITEM_SUMMARY_LENGTH })),
    },
    Item,
    steers,
  ),
  /** Adds a file of the project, pinned. */
  'context.add': method({ ...where, path: name }, Item, steers),
  'context.cap': method(
    { taskId, limit: nullable(Type.Integer({ minimum: MIN_CAP_TOKENS, maximum: 100_000_000 })) },
    Type.Null(),
    steers,
  ),
  /** The newest first. An empty page is the end. */
  'context.requests': method({ taskId, before: Type.Optional(Type.Integer()) }, Type.Array(RequestEntry), readerLooks),
  /** A page of a `SentRequest` in JSON, rebuilt from the conversation. Without a number, the newest request. */
  'context.sent': method(
    { taskId, number: Type.Optional(Type.Integer()), offset },
    Type.Object({ request: RequestEntry, ...page }),
    readerLooks,
  ),
  'context.prompt': method({ projectId }, Type.Object({ text: Type.String() }), readerLooks),
  /** An empty text removes it. */
  'context.setPrompt': method(
    { projectId, text: Type.String({ maxLength: MAX_CUSTOM_PROMPT_LENGTH }) },
    Type.Object({ text: Type.String() }),
  ),
};
