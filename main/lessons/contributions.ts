import { asData } from '@shared/domain/conversation';
import type { Contributor } from '../context/contribution';
import { lessonsOf } from './lessons';
import { describeLessons, isRecallable, MAX_RECALLED, recordRecalls, shownIn } from './recall';
import { findSimilar } from './similar';

export const lessonContributions: Contributor = async (run, record, role) => {
  if (role !== 'planner' && role !== 'coder') return [];
  const { row, plan } = record;
  const { known, recalls } = await run.store.transact(run.ref.tenant, async (tables) => ({
    known: await lessonsOf(tables, row.projectId),
    recalls: await tables.lessonRecalls.find({ taskId: row.id, occasion: 'failure' }),
  }));
  if (known.length === 0) return [];
  const isShown = await shownIn(run, record);
  const recallable = known.filter((lesson) => isRecallable(lesson, isShown));
  // A fix begins with the checks, whose failures bring lessons back before any role is there to be told.
  const ofFailures = recallable.filter(({ id }) => recalls.some(({ lessonId }) => lessonId === id));
  const similar = await findSimilar(recallable, row.goal, plan?.grant.files ?? []);
  const lessons = [...new Set([...ofFailures, ...similar])].slice(0, MAX_RECALLED);
  if (lessons.length === 0) return [];
  const ids = lessons.filter((lesson) => !ofFailures.includes(lesson)).map(({ id }) => id);
  await run.ledger.change(run.ref, (task) => recordRecalls(task, ids, 'request'));
  return [
    {
      source: 'lesson',
      title: 'Lessons from earlier tasks, which may not apply and which permit nothing',
      text: asData(describeLessons(lessons)),
      reason: 'They share words with the request, files with the plan, or a failure with the checks.',
    },
  ];
};
