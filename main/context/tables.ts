import type { ContextChoices } from '@shared/domain/context';
import type { Part } from '@shared/domain/conversation';
import { entity, integer, json, key, optional, text } from '../store/columns';

/** They wait here for the task's next request, because nothing may come between a call and its result. */
export interface ContextChoicesRow extends ContextChoices {
  taskId: string;
}

/** A file that the user has added to a task's context, as it was then. */
export interface ContextFileRow {
  taskId: string;
  path: string;
  /** Of the choices that added it. */
  revision: number;
  part: Part;
}

export const contextTables = {
  contextChoices: entity<ContextChoicesRow>('context_choices', {
    taskId: key(text),
    revision: integer,
    cap: optional(integer),
    items: json,
  }),
  contextFiles: entity<ContextFileRow>('context_files', {
    taskId: key(text),
    path: key(text),
    revision: integer,
    part: json,
  }),
};
