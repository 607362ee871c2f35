import Type from 'typebox';
import { agentRoles } from '../domain/vocabulary';
import { defineTool } from './define';

/** Each level knows less of what the user wants, and multiplies what one question can cost. */
export const MAX_RESEARCH_DEPTH = 3;
/** A question that needs more than a page is several questions. */
const MAX_QUESTION_LENGTH = 4000;

export const researchTools = {
  research: defineTool({
    roles: agentRoles,
    isOffered: ({ depth }) => depth < MAX_RESEARCH_DEPTH,
    home: 'broker',
    // It only reads, and its conversation is on record, so a second run goes on where the first stopped.
    idempotent: true,
    description:
      'Have a researcher answer one question about the project that would take many searches and reads. It can ' +
      'only read, does not see your conversation, and returns a short summary with path:line references. ' +
      'For one file or one name, use the other tools.',
    parameters: {
      question: Type.String({
        minLength: 1,
        maxLength: MAX_QUESTION_LENGTH,
        description: 'Complete in itself: what to find out, and what you know already.',
      }),
    },
    effects: () => [{ kind: 'read', path: '.' }],
    subject: ({ question }) => question,
  }),
};
