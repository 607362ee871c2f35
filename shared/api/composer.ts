import Type from 'typebox';
import { oneOf } from '../domain/schema';
import { method } from './define';
import { taskId } from './tasks';

export const composerApi = {
  /**
   * Replaces the steps before the model's last reply with a summary. `queued` says that the task runs, or waits in the
   * middle of a call, so that it is done before its next request.
   */
  'composer.compact': method({ taskId }, Type.Object({ outcome: oneOf(['compacted', 'queued', 'nothingToCompact']) }), {
    needs: 'read',
  }),
};
