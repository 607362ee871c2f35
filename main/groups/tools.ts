import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import type { teamTools } from '@shared/tools/team';
import type { TaskRecord } from '../tasks/record';
import type { BrokerTools } from '../tools/broker-call';
import { failure } from '../tools/call-log';
import { loadBoard } from './board';
import { describeBoard, postMessage } from './messages';

function placeOf({ row }: TaskRecord): { groupId: string; part: number } {
  const { group } = row.options;
  if (group?.kind === 'team' && group.number !== null) return { groupId: group.id, part: group.number };
  throw new ForgeError('TOOL_NOT_ALLOWED', 'This task is not in a team, so it has no board.', {
    detail: 'Go on without it.',
  });
}

export const teamToolHandlers: BrokerTools<keyof typeof teamTools> = {
  async read_board(_args, { record }) {
    const { groupId } = placeOf(record);
    return async ({ tables }) => ({ text: await describeBoard(tables, await loadBoard(tables, groupId)) });
  },

  async post_message({ text }, { record }) {
    const place = placeOf(record);
    return (task) =>
      postMessage(task, { ...place, sender: `Part ${place.part}`, text }).then(
        () => ({ text: 'It is on the board.' }),
        (error: unknown) => {
          if (hasCode(error, 'INVALID_INPUT', 'QUOTA_EXCEEDED')) return failure(toErrorData(error));
          throw error;
        },
      );
  },
};
