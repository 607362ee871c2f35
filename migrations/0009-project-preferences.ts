import { forwardMigration } from './forward';

export const ProjectPreferences = forwardMigration('ProjectPreferences1000000000009', [
  'ALTER TABLE projects ADD COLUMN preferences TEXT',
]);
