import Type, { type Static } from 'typebox';
import { Change } from './changes';
import { reportWords } from './report-words';
import { oneOf } from './schema';
import { Task } from './task';

const keysOf = <Words extends object>(words: Words): (keyof Words & string)[] =>
  Object.keys(words) as (keyof Words & string)[];

/** Something that is left for the user to do, or to look at. */
export const Remainder = Type.Object({ kind: oneOf(keysOf(reportWords.remaining)), subject: Type.String() });
export type Remainder = Static<typeof Remainder>;

export const TaskReport = Type.Object({
  ...Type.Pick(Task, [
    'id',
    'title',
    'goal',
    'mode',
    'status',
    'model',
    'attachments',
    'reviewed',
    'summary',
    'steps',
    'checkCommands',
    'checks',
    'verdict',
    'gate',
    'newTests',
    'review',
    'citations',
    'usage',
    'error',
    'createdAt',
    'updatedAt',
  ]).properties,
  outcome: oneOf(keysOf(reportWords.outcomes)),
  files: Type.Array(
    Type.Object({
      ...Type.Pick(Change, ['path', 'from', 'operation', 'additions', 'deletions']).properties,
      acceptance: oneOf(['accepted', 'partly', 'rejected']),
    }),
  ),
  /** `met` is the reviewer's opinion. */
  criteria: Type.Array(
    Type.Object({ text: Type.String(), met: oneOf(keysOf(reportWords.opinions)), note: Type.String() }),
  ),
  remaining: Type.Array(Remainder),
});
export type TaskReport = Static<typeof TaskReport>;
