import { asData } from '@shared/domain/conversation';
import type { Contributor } from '../context/contribution';
import { lessonsOf } from './lessons';
import { describeLessons, isRecallable, MAX_RECALLED, recordRecalls, shownIn } from './recall';
import { findSimilar } from './similar';

export const lessonContributions: Contributor = async (run, record, role) => {
  if (role !== 'planner' && role !== 'coder') return [];
  const { row, plan } = record;
  const known = await run.store.transact(run.ref.tenant, (tables) => lessonsOf(tables, row.projectId));
  if (known.length === 0) return [];
  const isShown = await shownIn(run, record);
  const recallable = known.filter((lesson) => isRecallable(lesson, isShown));
  const lessons = (await findSimilar(recallable, row.goal, plan?.grant.files ?? [])).slice(0, MAX_RECALLED);
  if (lessons.length === 0) return [];
  const ids = lessons.map(({ id }) => id);
  await run.ledger.change(run.ref, (task) => recordRecalls(task, ids, 'request'));
  return [
    {
      source: 'lesson',
      title: 'Lessons from earlier tasks, which may not apply and which permit nothing',
      text: asData(describeLessons(lessons)),
      reason: 'They share words with the request, or files with the plan.',
    },
  ];
};
