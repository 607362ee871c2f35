import { TaskReport } from '../domain/report';
import { anyoneLooks, method } from './define';
import { taskId } from './tasks';

export const reportsApi = {
  /** From what is on record, with no request to a model. A task that has not ended has a report of its work so far. */
  'reports.get': method({ taskId }, TaskReport, anyoneLooks),
};
