import Type, { type Static } from 'typebox';
import { briefNotes, briefSections, confidenceLevels, doubts } from './brief-terms';
import { ErrorSchema, nullable, oneOf, Time } from './schema';

export const Claim = Type.Object({
  section: oneOf(briefSections),
  /** What it is about, such as a folder or a command. May be empty. */
  subject: Type.String(),
  /** The model's words, or a quotation from the project. May be empty where there is a note. */
  text: Type.String(),
  /** A detected fact that clients put into words, with `count`. */
  note: Type.Optional(oneOf(briefNotes)),
  count: Type.Optional(Type.Integer()),
  /** The file that backs it. It existed when the brief was returned. */
  path: Type.String(),
  line: Type.Optional(Type.Integer()),
  source: oneOf(['detected', 'model']),
});
export type Claim = Static<typeof Claim>;

export const BriefProgress = Type.Object({
  stage: oneOf(['reading', 'asking', 'repairing']),
  /** Rises with each change of stage. */
  step: Type.Integer(),
});
export type BriefProgress = Static<typeof BriefProgress>;

export const Brief = Type.Object({
  /** In the order of their sections. */
  claims: Type.Array(Claim),
  confidence: Type.Object({ level: oneOf(confidenceLevels), doubts: Type.Array(oneOf(doubts)) }),
  gatheredAt: Time,
  /** Null until a model has written its part. `dropped` counts its claims that have no file. */
  written: nullable(
    Type.Object({ model: Type.String(), writtenAt: Time, outdated: Type.Boolean(), dropped: Type.Integer() }),
  ),
  /** Set while the model writes. */
  writing: nullable(BriefProgress),
  /** Why the last writing failed. */
  error: nullable(ErrorSchema),
});
export type Brief = Static<typeof Brief>;
