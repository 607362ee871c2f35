import { forwardMigration } from './forward';

export const Lessons = forwardMigration('Lessons1000000000006', []);
