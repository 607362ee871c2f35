import Type, { type Static } from 'typebox';
import { oneOf, optionalList, Strings } from './schema';

/** From the mildest to the gravest. */
export const severities = ['info', 'low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof severities)[number];

export const findingCategories = ['correctness', 'security', 'performance', 'tests', 'quality'] as const;

const SubmittedFinding = Type.Object({
  severity: oneOf(severities),
  /** Absent where the model named none. */
  category: Type.Optional(oneOf(findingCategories)),
  path: Type.String(),
  line: Type.Integer({ description: 'The line in the changed file, counted from 1.' }),
  message: Type.String(),
  trigger: Type.Optional(Type.String({ description: 'The input or situation that brings the problem out.' })),
  suggestion: Type.Optional(Type.String({ description: 'How to fix it.' })),
  patch: Type.Optional(Type.String({ description: 'The fix as a unified diff of the changed file, if it is small.' })),
});

/** A `patch` that is kept applies to the reviewed files. `patchProblem` says why the model's was dropped. */
export const Finding = Type.Object({ ...SubmittedFinding.properties, patchProblem: Type.Optional(Type.String()) });
export type Finding = Static<typeof Finding>;

/** The reviewer's opinion, and never evidence. */
export const CriterionOpinion = Type.Object({
  number: Type.Integer({ description: 'As the request numbers it.' }),
  met: oneOf(['yes', 'no', 'unsure']),
  note: Type.Optional(Type.String()),
});
export type CriterionOpinion = Static<typeof CriterionOpinion>;

export const SubmittedReview = Type.Object({
  summary: Type.String({ description: 'What the change does, and whether it meets the request.' }),
  findings: Type.Array(SubmittedFinding, { maxItems: 100 }),
  criteria: Type.Optional(Type.Array(CriterionOpinion, { description: 'Only if there are acceptance criteria.' })),
  sideEffects: optionalList('What else behaves differently now, beyond what was asked.'),
  openProblems: optionalList('What is left undone or unknown, and belongs to no one line.'),
  manualChecks: optionalList('What the user should try by hand, because no check covers it.'),
});
export type SubmittedReview = Static<typeof SubmittedReview>;

export const Review = Type.Object({
  ...SubmittedReview.properties,
  findings: Type.Array(Finding),
  /** The changed files of which the reviewer was shown only a part, or nothing. */
  notShown: Type.Optional(Strings),
});
export type Review = Static<typeof Review>;
