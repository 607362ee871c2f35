import path from 'node:path';
import type { Claim } from '@shared/domain/brief';
import { briefSections, type ConfidenceLevel, confidenceLevels } from '@shared/domain/brief-terms';
import { clipEnd } from '@shared/domain/clip';
import { oneOf } from '@shared/domain/schema';
import Type, { type Static } from 'typebox';
import { findProblems } from '../validation';

/** With these, a whole brief stays below what one reply of the broker holds. */
const MAX_CLAIMS = 50;
const MAX_TEXT_LENGTH = 400;
const MAX_SUBJECT_LENGTH = 100;

/** A claim without a file is dropped, which is cheaper than a repair. */
const Reply = Type.Object({
  claims: Type.Array(
    Type.Object({
      section: oneOf(briefSections),
      subject: Type.Optional(Type.String()),
      text: Type.String({ minLength: 1 }),
      file: Type.Optional(Type.String()),
      line: Type.Optional(Type.Integer()),
    }),
    { minItems: 1 },
  ),
  confidence: oneOf(confidenceLevels),
});

export interface Draft {
  claims: Claim[];
  confidence: ConfidenceLevel;
}

function toClaim({ section, subject = '', text, file = '', line }: Static<typeof Reply>['claims'][number]): Claim {
  const inOneLine = (words: string, maxLength: number): string => clipEnd(words.replace(/\s+/g, ' ').trim(), maxLength);
  // Models copy a place as it is written in the facts.
  const [, name = file, written] = /^(.+?):(\d{1,9})(?:-\d+)?$/.exec(file.trim()) ?? [];
  return {
    section,
    subject: inOneLine(subject, MAX_SUBJECT_LENGTH),
    text: inOneLine(text, MAX_TEXT_LENGTH),
    path: path.posix.normalize(name.trim().replaceAll('\\', '/')),
    line: line ?? (written ? Number(written) : undefined),
    source: 'model',
  };
}

/** The draft, or what is wrong with the reply. Words and a code fence around the object do no harm. */
export function readReply(text: string): Draft | string {
  let value: unknown;
  try {
    const object = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
    value = JSON.parse(object, (_key, field: unknown) => field ?? undefined);
  } catch {
    return 'it is not one JSON object';
  }
  const problems = findProblems(Reply, value);
  if (problems) return problems;
  const { claims, confidence } = value as Static<typeof Reply>;
  return { claims: claims.slice(0, MAX_CLAIMS).map(toClaim), confidence };
}
