import Type from 'typebox';
import { Lesson, MAX_ADVICE_LENGTH, MAX_SITUATION_LENGTH } from '../domain/lesson';
import { nullable } from '../domain/schema';
import { method, readerLooks } from './define';

const projectId = Type.String({ maxLength: 100 });
/** Or any unique start of it. */
const lessonId = Type.String({ minLength: 1, maxLength: 100 });
const situation = Type.String({ maxLength: MAX_SITUATION_LENGTH });
const advice = Type.String({ maxLength: MAX_ADVICE_LENGTH });

export const lessonsApi = {
  /** The newest first. `next` is the offset of the following page. */
  'lessons.list': method(
    { projectId, offset: Type.Optional(Type.Integer({ minimum: 0 })) },
    Type.Object({ lessons: Type.Array(Lesson), next: nullable(Type.Integer()) }),
    readerLooks,
  ),
  'lessons.get': method({ projectId, lessonId }, Lesson, readerLooks),
  'lessons.add': method({ projectId, situation, advice }, Lesson, { needs: 'edit' }),
  /** New advice starts with a clean record. */
  'lessons.edit': method(
    { projectId, lessonId, situation: Type.Optional(situation), advice: Type.Optional(advice) },
    Lesson,
    { needs: 'edit' },
  ),
  /** Returns what was deleted. */
  'lessons.delete': method({ projectId, lessonId }, Lesson, { needs: 'edit' }),
};
