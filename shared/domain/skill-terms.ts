/** In the order in which they win a name. */
export const skillSources = ['project', 'installed', 'user', 'plugin', 'bundled'] as const;

/** Only one that is `ready` can be loaded. */
export const skillStates = ['ready', 'off', 'shadowed', 'broken'] as const;

/** The Agent Skills specification's rule. Others' skills only get a warning for breaking it. */
export const isSkillName = (name: string): boolean => name.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(name);

export const isSameSkillName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** The specification's limit, in characters. */
export const MAX_SKILL_DESCRIPTION_LENGTH = 1024;
/** For a skill that is unpacked, or copied for a task. Public skills with fonts and schemas stay below a fifth of it. */
export const MAX_SKILL_MB = 50;
export const MAX_SKILL_FILES = 5000;
