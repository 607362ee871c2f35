import { TaskReport } from '../domain/report';
import { method } from './define';
import { taskId } from './tasks';

export const reportsApi = {
  /** From what is on record, with no request to a model. A task that has not ended has a report of its work so far. */
  'reports.get': method({ taskId }, TaskReport, { needs: 'anyone', onlyLooks: true }),
};
