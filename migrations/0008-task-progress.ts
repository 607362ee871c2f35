import { forwardMigration } from './forward';

export const TaskProgress = forwardMigration('TaskProgress1000000000008', [
  'ALTER TABLE tasks ADD COLUMN progress TEXT',
]);
