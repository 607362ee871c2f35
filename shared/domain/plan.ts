import Type, { type Static } from 'typebox';
import { Permit } from './permit';
import { oneOf, optionalList, Strings } from './schema';
import { riskLevels } from './vocabulary';

export const PlanStep = Type.Object({
  title: Type.String({ minLength: 1 }),
  kind: oneOf(['analyze', 'edit', 'command', 'test', 'review', 'userApproval']),
  description: Type.Optional(Type.String()),
  expectedFiles: Type.Array(Type.String(), {
    description: 'Every path or glob that this step writes, relative to the project. Empty if it writes none.',
  }),
  expectedCommands: Type.Array(Type.String(), {
    description: 'Exact command lines, such as "npm test": one program each, with no pipes, && or redirects.',
  }),
  riskLevel: Type.Optional(oneOf(riskLevels)),
});
export type PlanStep = Static<typeof PlanStep>;

export const Plan = Type.Object({
  goal: Type.String({ minLength: 1, description: 'What will be true when the work is done.' }),
  knownFacts: optionalList('What you confirmed in the code, each with its path.'),
  assumptions: optionalList('What you take to be true without having confirmed it.'),
  nonGoals: optionalList('What you will deliberately leave alone.'),
  modules: optionalList('The packages or modules involved.'),
  filesToChange: optionalList('Existing files to edit.'),
  filesToCreate: optionalList('New files.'),
  filesToDelete: optionalList('Files to remove.'),
  steps: Type.Array(PlanStep, { minItems: 1, maxItems: 50 }),
  verification: optionalList('How the result will be shown to work.'),
  risks: optionalList('What could break.'),
  rollback: Type.Optional(Type.String({ description: 'The way back, if restoring the files is not enough.' })),
  openQuestions: optionalList('Doubts that do not block the work.'),
});
export type Plan = Static<typeof Plan>;

/** What approving a plan allows. The gate judges by exactly these lists, and clients show them as they are. */
export const Grant = Type.Object({
  files: Strings,
  commands: Strings,
  /** Planned, and asked about all the same, unless the user ticks them. */
  highRisk: Type.Array(Permit),
  /** Planned commands that will not run. */
  refused: Strings,
  /** What the user has ruled out for this task: patterns of files not to change, and starts of command lines. */
  forbiddenFiles: Strings,
  forbiddenCommands: Strings,
});
export type Grant = Static<typeof Grant>;

export const PlanVersion = Type.Object({ version: Type.Integer(), content: Plan, grant: Grant });
export type PlanVersion = Static<typeof PlanVersion>;

export const Question = Type.Object({
  text: Type.String({ minLength: 1 }),
  kind: Type.Optional(
    oneOf(
      ['text', 'single', 'multiple', 'file', 'confirm'],
      'The user types, picks one option, picks several, names a file of the project, or accepts a risk with yes or no.',
    ),
  ),
  options: Type.Optional(Type.Array(Type.String())),
});
export type Question = Static<typeof Question>;
