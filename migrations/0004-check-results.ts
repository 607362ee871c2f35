import { forwardMigration } from './forward';

export const CheckResults = forwardMigration('CheckResults1000000000004', []);
