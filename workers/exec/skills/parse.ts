// A SKILL.md, as leniently as the tools that it may have been written for.
import { clipEnd } from '@shared/domain/clip';
import { isSkillName, MAX_SKILL_DESCRIPTION_LENGTH } from '@shared/domain/skill-terms';
import { ForgeError } from '@shared/errors';
import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';

export interface ParsedSkill {
  name: string;
  description: string;
  body: string;
  /** The model is not told of it, and loads it only when the user names it. */
  onRequest: boolean;
  warnings: string[];
}

const MAX_NAME_LENGTH = 100;
const FRONTMATTER = /^(\s*)---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
/** A key at the margin, with a value that begins on its line, is no block, and may go on over indented lines. */
const INLINE_FIELD = /^([\w-]+):[ \t]*([^\s|>].*(?:\n[ \t]+\S.*)*)/gm;

const oneLine = (value: unknown): string =>
  typeof value === 'string' ? value.replace(/[\s\p{Cc}]+/gu, ' ').trim() : '';

const readYaml = (text: string): unknown => loadAll(text, null, { schema: FAILSAFE_SCHEMA })[0];

/** People write `description: Use when: …` and `argument-hint: [a] [b]`, neither of which is YAML. */
function withQuotes(_field: string, key: string, value: string): string {
  const spaced = `${key}: ${value}`;
  try {
    readYaml(spaced);
    return spaced;
  } catch {
    return `${key}: ${JSON.stringify(value)}`;
  }
}

function readFields(header: string, linesBefore: number): Map<string, unknown> {
  let fields: unknown;
  try {
    fields = readYaml(header);
  } catch (error) {
    try {
      fields = readYaml(header.replace(/^\t+/gm, '  ').replace(INLINE_FIELD, withQuotes));
    } catch {
      const { reason, mark } = error as { reason: string; mark?: { line: number } };
      const line = linesBefore + (mark?.line ?? 0) + 1;
      throw new ForgeError('INVALID_INPUT', `Its frontmatter is not valid YAML at line ${line}: ${reason}.`);
    }
  }
  const entries = fields && typeof fields === 'object' ? Object.entries(fields) : [];
  return new Map(entries.map(([key, value]) => [key.toLowerCase(), value]));
}

/** Throws where the text is no skill. */
export function parseSkill(saved: string, folderName: string): ParsedSkill {
  const text = saved.replace(/\r\n?/g, '\n');
  const [whole, blank = '', header = ''] = FRONTMATTER.exec(text) ?? [];
  if (!whole)
    throw new ForgeError('INVALID_INPUT', 'Its SKILL.md does not begin with frontmatter between two "---" lines.');
  const fields = readFields(header.replaceAll('\u00a0', ' '), blank.split('\n').length);
  const description = oneLine(fields.get('description'));
  if (!description) throw new ForgeError('INVALID_INPUT', 'Its frontmatter has no description.');
  const name = (oneLine(fields.get('name')) || oneLine(folderName)).slice(0, MAX_NAME_LENGTH);
  const warnings = [
    !isSkillName(name) && 'Other tools may refuse its name, which should be up to 64 of a-z, 0-9 and single hyphens.',
    name !== folderName && `Its folder has another name, "${folderName}".`,
    description.length > MAX_SKILL_DESCRIPTION_LENGTH &&
      `Its description is cut to ${MAX_SKILL_DESCRIPTION_LENGTH} characters.`,
    text.includes('\ufffd') && 'Some of its text is not saved as UTF-8.',
    fields.has('allowed-tools') && 'Its "allowed-tools" permits nothing here: every call passes the gate.',
    fields.has('hooks') && 'The hooks in its frontmatter are not run.',
  ];
  return {
    name,
    description: clipEnd(description, MAX_SKILL_DESCRIPTION_LENGTH),
    body: text.slice(whole.length).trim(),
    onRequest: /^(true|yes|on)$/i.test(oneLine(fields.get('disable-model-invocation'))),
    warnings: warnings.filter((warning) => warning !== false),
  };
}
