import Type from 'typebox';
import { GitHead, GitLog, GitStatus } from '../domain/git';
import { method } from './define';

const projectId = Type.String({ maxLength: 100 });
const cursor = Type.Optional(Type.String({ maxLength: 200 }));
const limit = Type.Optional(Type.Integer({ minimum: 1, maximum: 1000 }));
const line = (maxLength: number): Type.TString => Type.String({ minLength: 1, maxLength, pattern: '^[^\\x00\\n]*$' });
const revision = line(500);
const path = Type.String({ minLength: 1, maxLength: 4096, pattern: '^[^\\x00]*$' });
const looks = { needs: 'read', onlyLooks: true } as const;

// The user's own checkout. Paths are relative to the project.
export const gitApi = {
  /** It looks at no file of the project, so its cost does not grow with the repository. */
  'git.head': method({ projectId }, GitHead, looks),
  /** Later pages, asked for with `next`, come from the same scan. */
  'git.status': method({ projectId, cursor, limit }, GitStatus, looks),
  /** Newest first; empty without a commit. In a subfolder of a repository, only the commits that touch it. */
  'git.log': method(
    {
      projectId,
      cursor,
      limit,
      from: Type.Optional(revision),
      path: Type.Optional(path),
      query: Type.Optional(line(200)),
    },
    GitLog,
    looks,
  ),
};
