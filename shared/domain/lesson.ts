import Type, { type Static } from 'typebox';
import { nullable, oneOf, Strings, Time } from './schema';

/** For one project. Every recall looks through all of them. */
export const MAX_LESSONS = 200;
/** With these, a lesson costs a model at most about 500 tokens. */
export const MAX_SITUATION_LENGTH = 600;
export const MAX_ADVICE_LENGTH = 1000;

export const Lesson = Type.Object({
  id: Type.String(),
  /** `edited` was learned and then reworded by a person, whose words a repeat does not replace. */
  source: oneOf(['learned', 'edited', 'user']),
  /** When it applies: for a learned one, the lines of the failure. */
  situation: Type.String(),
  advice: Type.String(),
  /** Those that the fix changed. */
  files: Strings,
  /** The check that failed. */
  command: nullable(Type.String()),
  /** The task that it was last learned in. */
  taskId: nullable(Type.String()),
  /** How often the failure was fixed. */
  seen: Type.Integer(),
  recalled: Type.Integer(),
  /** How often the failure was gone, or still there, at the next checks after a recall. */
  helped: Type.Integer(),
  missed: Type.Integer(),
  /** It has missed too often, and is not recalled until its advice changes. */
  retired: Type.Boolean(),
  createdAt: Time,
  updatedAt: Time,
});
export type Lesson = Static<typeof Lesson>;
