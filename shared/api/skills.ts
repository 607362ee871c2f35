import Type from 'typebox';
import { nullable } from '../domain/schema';
import { Skill, SkillOffer, SkillPage } from '../domain/skill';
import { method, readerLooks } from './define';

const name = Type.String({ minLength: 1, maxLength: 200 });
/** With it, the project's own skills are included, and its switches count. */
const projectId = Type.Optional(Type.String({ maxLength: 100 }));
/** A site, or the address of its index. */
const site = Type.String({ minLength: 1, maxLength: 2000 });

export const skillsApi = {
  /** In the order of their precedence. `next` is the offset of the following page. */
  'skills.list': method(
    { projectId, offset: Type.Optional(Type.Integer({ minimum: 0 })) },
    Type.Object({ skills: Type.Array(Skill), next: nullable(Type.Integer()) }),
    readerLooks,
  ),
  /** Its instructions, or with `path` one of its files. `name` may be an id. */
  'skills.read': method(
    {
      name,
      projectId,
      path: Type.Optional(Type.String({ maxLength: 4096 })),
      startLine: Type.Optional(Type.Integer({ minimum: 1 })),
    },
    SkillPage,
    readerLooks,
  ),
  /** For every skill of that name, in all projects or, with `forProject`, in that one. Null takes the choice back. */
  'skills.switch': method(
    { name, projectId, enabled: nullable(Type.Boolean()), forProject: Type.Optional(Type.Boolean()) },
    Skill,
  ),

  /** The entries that have every word of `query`, as far as one page holds them. */
  'skills.search': method(
    { site, query: Type.Optional(Type.String({ maxLength: 500 })) },
    Type.Object({ index: Type.String(), skills: Type.Array(SkillOffer), total: Type.Integer() }),
    { onlyLooks: true },
  ),
  /** With `digest`, it is refused if the index now has another. */
  'skills.install': method({ site, name, digest: Type.Optional(Type.String({ maxLength: 100 })) }, Skill),
  /** From the index that it came from. A failure leaves it as it was. */
  'skills.update': method({ name }, Type.Object({ changed: Type.Boolean() })),
  'skills.remove': method({ name }, Type.Null()),
};
