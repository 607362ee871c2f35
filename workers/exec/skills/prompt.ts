import { clipEnd } from '@shared/domain/clip';
import type { Skill } from '@shared/domain/skill';
import { MAX_SKILL_DESCRIPTION_LENGTH } from '@shared/domain/skill-terms';

type Named = Pick<Skill, 'name' | 'description'>;

/** With the title, the sentence before it and the marks around it, the list stays within 8 KB. */
const MAX_LIST_BYTES = 7800;
/** Less of a description tells a model nothing. */
const MIN_DESCRIPTION_LENGTH = 40;
const CLIP_STEP = 0.92;

const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_LIST_BYTES;

/** The longest descriptions give way first, and then the skills of the lowest precedence. */
export function listForPrompt(skills: Named[]): { text: string; listed: number } {
  const linesAt = (length: number): string[] =>
    skills.map(({ name, description }) => `- ${name}: ${clipEnd(description, Math.floor(length))}`);
  for (let length = MAX_SKILL_DESCRIPTION_LENGTH; length > MIN_DESCRIPTION_LENGTH; length *= CLIP_STEP) {
    const text = linesAt(length).join('\n');
    if (fits(text)) return { text, listed: skills.length };
  }
  const lines = linesAt(MIN_DESCRIPTION_LENGTH);
  const textOf = (count: number): string =>
    [...lines.slice(0, count), ...(count < lines.length ? [`(${lines.length - count} more)`] : [])].join('\n');
  let listed = 0;
  while (listed < lines.length && fits(textOf(listed + 1))) listed++;
  return { text: textOf(listed), listed };
}
