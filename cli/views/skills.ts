import { clipEnd } from '@shared/domain/clip';
import type { Skill, SkillOffer } from '@shared/domain/skill';
import { bold, dim, indent, lines, oneLine, red, yellow } from '../terminal/text';

/** Of a description. `--json` has it whole. */
const SHOWN_LENGTH = 116;

function describeSkill({ name, description, source, origin, state, problem, warnings, onRequest }: Skill): string {
  const facts = [source, oneLine(origin), state !== 'ready' && state, onRequest && 'on request'].filter(Boolean);
  const notes = lines(
    problem ? (state === 'broken' ? red : dim)(problem) : clipEnd(description, SHOWN_LENGTH),
    ...(state === 'ready' ? warnings.map((warning) => yellow(warning)) : []),
  );
  return lines(`${bold(oneLine(name))}  ${dim(facts.join(' · '))}`, indent(notes));
}

export const describeSkills = (skills: Skill[]): string => lines(...skills.map(describeSkill));

export function describeOffers(offers: SkillOffer[]): string {
  return lines(
    ...offers.flatMap(({ name, description, problem, standing }) => [
      bold(oneLine(name)) + (standing === 'new' ? '' : `  ${dim(standing)}`),
      indent(lines(clipEnd(description, SHOWN_LENGTH), problem && yellow(problem))),
    ]),
  );
}
