import Type, { type Static } from 'typebox';

/** A task's change as a commit. */
export const TaskCommit = Type.Object({ id: Type.String(), branch: Type.String() });
export type TaskCommit = Static<typeof TaskCommit>;
