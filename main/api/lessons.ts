import { getProject } from '../projects/projects';
import { addLesson, deleteLesson, editLesson, findLesson, lessonsOf, presentLesson } from '../lessons/lessons';
import { pageAt } from '../store/paging';
import type { Tables } from '../store/store';
import type { HandlerFactory } from './context';

export const lessonsHandlers: HandlerFactory<'lessons'> = ({ store, ledger }, { identity: { tenant } }) => {
  const masked = (text: string): string => ledger.redactor.redact(text.replaceAll('\r\n', '\n'));

  function inProject<Value>(projectId: string, work: (tables: Tables) => Promise<Value>): Promise<Value> {
    return store.transact(tenant, (tables) => getProject(tables, projectId).then(() => work(tables)));
  }

  return {
    'lessons.list': async ({ projectId, offset = 0 }) => {
      const all = await inProject(projectId, (tables) => lessonsOf(tables, projectId));
      const { items: lessons, next } = pageAt(all.map(presentLesson), offset);
      return { lessons, next };
    },
    'lessons.get': ({ projectId, lessonId }) =>
      inProject(projectId, (tables) => findLesson(tables, projectId, lessonId)).then(presentLesson),
    'lessons.add': ({ projectId, situation, advice }) =>
      inProject(projectId, (tables) =>
        addLesson(tables, projectId, { situation: masked(situation), advice: masked(advice) }),
      ).then(presentLesson),
    'lessons.edit': ({ projectId, lessonId, ...given }) =>
      inProject(projectId, async (tables) => {
        const lesson = await findLesson(tables, projectId, lessonId);
        const { situation = lesson.situation, advice = lesson.advice } = given;
        return presentLesson(
          await editLesson(tables, lesson, { situation: masked(situation), advice: masked(advice) }),
        );
      }),
    'lessons.delete': ({ projectId, lessonId }) =>
      inProject(projectId, async (tables) => {
        const lesson = await findLesson(tables, projectId, lessonId);
        await deleteLesson(tables, lesson.id);
        return presentLesson(lesson);
      }),
  };
};
