import Type, { type Static } from 'typebox';
import { nullable, oneOf, Strings, Time } from './schema';
import { skillSources, skillStates } from './skill-terms';

export const Skill = Type.Object({
  /** Tells it from others of its name. */
  id: Type.String(),
  name: Type.String(),
  description: Type.String(),
  source: oneOf(skillSources),
  /** Its folder, or the name of its plugin, or the address of its index. Empty for a bundled one. */
  origin: Type.String(),
  state: oneOf(skillStates),
  /** Why it is broken or shadowed. */
  problem: nullable(Type.String()),
  warnings: Strings,
  /** The model is not told of it, and loads it only when the user names it. */
  onRequest: Type.Boolean(),
  installation: nullable(Type.Object({ digest: Type.String(), time: Time })),
});
export type Skill = Static<typeof Skill>;

export const SkillPage = Type.Object({
  text: Type.String(),
  /** The line at which the following page starts. */
  next: nullable(Type.Integer()),
  /** The skill's other files, as far as a page holds them, and how many there are. */
  files: Strings,
  fileCount: Type.Integer(),
});
export type SkillPage = Static<typeof SkillPage>;

/** An entry of a site's discovery index. */
export const SkillOffer = Type.Object({
  name: Type.String(),
  description: Type.String(),
  digest: nullable(Type.String()),
  /** Why it cannot be installed. */
  problem: nullable(Type.String()),
  /** `outdated`: it was installed from this index, with another digest. */
  standing: oneOf(['new', 'installed', 'outdated']),
});
export type SkillOffer = Static<typeof SkillOffer>;
