import type { Lesson } from '@shared/domain/lesson';
import { entity, integer, json, key, optional, text } from '../store/columns';
import type { Failure } from './failure';

export interface LessonRow extends Omit<Lesson, 'retired'> {
  projectId: string;
  /** What its failure is recognised by. Empty for a person's own lesson. */
  marks: string[];
  /** The start of the request that it was last learned under. */
  request: string;
}

export interface RecallRow {
  taskId: string;
  lessonId: string;
  occasion: 'request' | 'failure';
  /** Only checks on another version can tell whether it helped. */
  patchVersion: number;
  outcome: 'helped' | 'missed' | 'unknown' | null;
}

export interface Fix {
  files: string[];
  explanation: string;
}

/** A failure that a task has met, until its check passes. */
export interface OpenFailureRow {
  taskId: string;
  signature: string;
  failure: Failure;
  /** The last that showed it. */
  patchVersion: number;
  /** What made it go away, while the check still fails for another reason. */
  fix: Fix | null;
}

export const lessonTables = {
  lessons: entity<LessonRow>('lessons', {
    id: key(text),
    projectId: text,
    source: text,
    situation: text,
    advice: text,
    files: json,
    command: optional(text),
    marks: json,
    request: text,
    taskId: optional(text),
    seen: integer,
    recalled: integer,
    helped: integer,
    missed: integer,
    createdAt: text,
    updatedAt: text,
  }),
  lessonRecalls: entity<RecallRow>('lesson_recalls', {
    taskId: key(text),
    lessonId: key(text),
    occasion: key(text),
    patchVersion: integer,
    outcome: optional(text),
  }),
  openFailures: entity<OpenFailureRow>('open_failures', {
    taskId: key(text),
    signature: key(text),
    failure: json,
    patchVersion: integer,
    fix: optional(json),
  }),
};
