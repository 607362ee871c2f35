import { doubtTexts } from '@shared/domain/brief-terms';
import { asData } from '@shared/domain/conversation';
import type { Contributor } from '../context/contribution';
import { unlessStopped } from '../tasks/context';
import { cachedBrief, currentBrief, describeClaims } from './current';

/** About 1,200 tokens. */
const MAX_BRIEF_LENGTH = 5000;

/** Only where someone has looked at the brief before, and never by asking a model. */
export const briefContributions: Contributor = async (run, { row }, role) => {
  const reader = { services: run, caller: run.caller, projectId: row.projectId };
  if (role === 'reviewer' || !(await cachedBrief(reader))) return [];
  // Only a head start, so a task goes on without it.
  const brief = await unlessStopped(run, currentBrief(reader, 'task')).catch(() => run.signal.throwIfAborted());
  if (!brief?.claims.length) return [];
  const { level, doubts } = brief.confidence;
  const confidence = [`Confidence: ${level}.`, ...doubts.map((doubt) => doubtTexts[doubt])].join(' ');
  return [
    {
      source: 'brief',
      title: 'Brief of the project, to be checked against its files',
      text: `${confidence}\n${asData(describeClaims(brief.claims, MAX_BRIEF_LENGTH))}`,
      reason: 'The cached overview of the project.',
    },
  ];
};
