import Type, { type Static } from 'typebox';
import { oneOf, optionalList } from './schema';

/** From the mildest to the gravest. */
export const severities = ['info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof severities)[number];

export const findingCategories = ['correctness', 'security', 'performance', 'tests', 'quality'] as const;
export type FindingCategory = (typeof findingCategories)[number];

export const Finding = Type.Object({
  severity: oneOf(severities),
  /** Absent where the model named none. */
  category: Type.Optional(oneOf(findingCategories)),
  path: Type.String(),
  line: Type.Integer({ description: 'The line in the changed file, counted from 1.' }),
  message: Type.String(),
  trigger: Type.Optional(Type.String({ description: 'The input or situation that brings the problem out.' })),
  suggestion: Type.Optional(Type.String()),
});
export type Finding = Static<typeof Finding>;

export const Review = Type.Object({
  summary: Type.String({ description: 'What the change does, and whether it meets the request.' }),
  findings: Type.Array(Finding, { maxItems: 100 }),
  sideEffects: optionalList('What else behaves differently now, beyond what was asked.'),
  openProblems: optionalList('What is left undone or unknown, and belongs to no one line.'),
  manualChecks: optionalList('What the user should try by hand, because no check covers it.'),
});
export type Review = Static<typeof Review>;
