import { agentRoles } from '../domain/vocabulary';
import { defineTool } from './define';

export const checkTools = {
  get_diagnostics: defineTool({
    roles: agentRoles,
    home: 'broker',
    idempotent: true,
    description:
      'List the errors, failed tests and warnings of the last run of each check, new ones first. Runs nothing.',
    parameters: {},
    effects: () => [],
  }),
};
