import Type from 'typebox';
import { MAX_POST_LENGTH } from '../domain/group-rules';
import { defineTool, type Situation } from './define';

const onBoard = {
  home: 'broker',
  roles: ['coder'],
  isOffered: ({ inTeam }: Situation): boolean => inTeam,
  // A post is stored in the transaction that records its result, so it is never made twice.
  idempotent: true,
  effects: (): [] => [],
} as const;

export const teamTools = {
  read_board: defineTool({
    ...onBoard,
    description: "See how the other parts of the plan stand, and the newest messages on the team's board.",
    parameters: {},
  }),
  post_message: defineTool({
    ...onBoard,
    description:
      "Post on the team's board what other parts must know, such as a name or a signature that you chose. " +
      'Nobody answers, so do not wait.',
    parameters: { text: Type.String({ minLength: 1, maxLength: MAX_POST_LENGTH }) },
    subject: ({ text }) => text,
  }),
};
