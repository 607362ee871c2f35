import { forwardMigration } from './forward';

export const Groups = forwardMigration('Groups1000000000005', []);
