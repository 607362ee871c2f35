import { asData } from '@shared/domain/conversation';
import type { Contribution, Contributor } from '../context/contribution';
import { type Board, loadBoard, predecessorsOf, slotNumbered } from './board';
import { describeBoard } from './messages';

function describePlace(board: Board, number: number, isCoder: boolean): string {
  const earlier = predecessorsOf(board.slots, slotNumbered(board, number).part).map(({ part }) => part.number);
  const place = `The request is split among a team, and this is part ${number} of ${board.slots.length}.`;
  const start = earlier.length > 0 ? `The files hold the work of part ${earlier.join(', ')} already.` : '';
  const duty = isCoder
    ? 'Carry out only the steps of your plan: others do the rest, in worktrees of their own. If a check can pass only ' +
      'with another part, say so and leave it. Use post_message for what they must know, and read_board for news.'
    : "Judge only this part's steps. What belongs to another part is not missing.";
  return [place, start, duty].filter(Boolean).join(' ');
}

export const groupContributions: Contributor = async ({ store, ref }, { row }, role) => {
  const { group } = row.options;
  if (!group?.number || (role !== 'coder' && role !== 'reviewer')) return [];
  const { id, number } = group;
  return store.transact(ref.tenant, async (tables) => {
    const board = await loadBoard(tables, id);
    const { remarks, kind } = board.row;
    const parts: Omit<Contribution, 'source'>[] = [];
    if (remarks) parts.push({ title: 'What the user added while planning', text: remarks, reason: 'Your own words' });
    if (kind === 'team') {
      const reason = 'This task is a part of a team';
      parts.push({ title: 'The team', text: describePlace(board, number, role === 'coder'), reason });
      parts.push({ title: "The team's board", text: asData(await describeBoard(tables, board)), reason });
    }
    return parts.map((part) => ({ ...part, source: 'task' }));
  });
};
