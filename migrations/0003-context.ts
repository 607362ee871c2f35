import { forwardMigration } from './forward';

export const Context = forwardMigration('Context1000000000003', []);
