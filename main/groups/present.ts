import type { Group, GroupSummary, Member } from '@shared/domain/group-standing';
import { groupActions, memberActions } from '@shared/domain/group-rules';
import type { UserRole } from '@shared/domain/vocabulary';
import { hasChange, isClaimed, isFinished, type Slot } from './board';
import { figuresOf, ranked } from './ranking';
import { groupAllows, isOutdated, memberAllows, type Standing } from './standing';

export function summarise({ row, slots, status }: Standing): GroupSummary {
  const { id, kind, projectId, title, createdAt } = row;
  return { id, kind, projectId, title, status, size: slots.length, done: slots.filter(isFinished).length, createdAt };
}

/** A discarded attempt keeps its place, so that the comparison reads the same afterwards. */
function rankedParts({ row, slots }: Standing): number[] {
  if (row.kind !== 'attempts') return [];
  const isJudged = (slot: Slot): boolean =>
    isFinished(slot) || (slot.state === 'dropped' && Boolean(slot.record?.patch?.review));
  const attempts = slots.filter(isClaimed).filter((slot) => hasChange(slot) && isJudged(slot));
  return ranked(attempts.map(({ part, record }) => ({ part, figures: figuresOf(record) }))).map(
    ({ part }) => part.number,
  );
}

export function presentGroup(standing: Standing, messageCount: number, role: UserRole): Group {
  const { row, slots, landing, error } = standing;
  const mayAct = role !== 'viewer';
  const ranking = rankedParts(standing);

  function presentMember(slot: Slot): Member {
    const { record, state } = slot;
    const { number, title, steps, after, profile, formerTaskIds } = slot.part;
    const task = record?.row;
    return {
      number,
      title,
      steps,
      after,
      profile,
      state,
      actions: memberActions.filter((action) => mayAct && memberAllows[action](slot, standing)),
      task: task ? { id: task.id, status: task.status, sequence: task.sequence, model: task.model.name } : null,
      figures: record && figuresOf(record),
      rank: ranking.indexOf(number) + 1 || null,
      outdated: isOutdated(slot, standing),
      formerTaskIds,
    };
  }

  return {
    ...summarise(standing),
    planTaskId: row.planTaskId,
    workers: row.workers,
    apply: row.apply,
    actions: groupActions.filter((action) => mayAct && groupAllows[action](standing)),
    members: slots.map(presentMember),
    landing,
    messageCount,
    error,
  };
}
