import Type from 'typebox';
import { hookEvents, MAX_HOOK_LINE_LENGTH, MAX_HOOK_SECONDS, MAX_HOOKS } from '../domain/hook-terms';
import { Hook, HookCandidate, HookResult } from '../domain/hooks';
import { ErrorSchema, exactly, nullable, oneOf } from '../domain/schema';
import { method, readerLooks } from './define';

const short = Type.String({ maxLength: 500 });
const line = Type.String({ maxLength: MAX_HOOK_LINE_LENGTH });
const project = Type.String({ maxLength: 100 });
const projectId = Type.Optional(project);
/** Or the start of one. */
const id = Type.String({ minLength: 1, maxLength: 100 });
const digests = Type.Array(Type.String({ maxLength: 100 }), { maxItems: MAX_HOOKS });
const unconfined = Type.Optional(Type.Boolean());
/** An absolute path on the broker's machine, or a file's text. */
const source = Type.Union([
  exactly({ path: Type.String({ minLength: 1, maxLength: 4096 }) }),
  exactly({ text: Type.String({ maxLength: 60_000 }) }),
]);
const saved = Type.Object({ saved: Type.Integer() });

export const hooksApi = {
  /** In the order in which they run, and then what the repository offers. `errors` are of files that cannot be read. */
  'hooks.list': method(
    { projectId, offset: Type.Optional(Type.Integer({ minimum: 0 })) },
    Type.Object({ hooks: Type.Array(Hook), errors: Type.Array(ErrorSchema), next: nullable(Type.Integer()) }),
    readerLooks,
  ),
  /** For one project, or for all. The command is a line to split, or its words. */
  'hooks.add': method(
    {
      projectId,
      event: oneOf(hookEvents),
      command: Type.Union([line, Type.Array(line, { maxItems: 100 })]),
      matcher: Type.Optional(short),
      paths: Type.Optional(short),
      timeoutSeconds: Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: MAX_HOOK_SECONDS })),
      unconfined,
      replaces: Type.Optional(id),
    },
    Hook,
  ),
  /** For a repository's hook, this takes the consent back. */
  'hooks.remove': method({ projectId, id }, Type.Null()),
  'hooks.set': method({ projectId, id, enabled: Type.Optional(Type.Boolean()), unconfined }, Hook),
  /** Also drops the accepted copies of hooks for the same events that the same files no longer have. */
  'hooks.accept': method({ projectId: project, digests }, saved),
  /** Runs it once on the user's files, read-only in the sandbox, as if `tool` were called on `path` or with `command`. */
  'hooks.try': method(
    { projectId: project, id, tool: Type.Optional(short), path: Type.Optional(line), command: Type.Optional(line) },
    Type.Object({ ...HookResult.properties, matches: Type.Boolean(), input: Type.String() }),
    { needs: 'command' },
  ),
  'hooks.findSources': method(
    {},
    Type.Object({ sources: Type.Array(Type.Object({ tool: Type.String(), path: Type.String() })) }),
    { onlyLooks: true },
  ),
  'hooks.preview': method({ projectId, source }, Type.Object({ hooks: Type.Array(HookCandidate) }), {
    onlyLooks: true,
  }),
  'hooks.import': method({ projectId, source, digests, unconfined }, saved),
};
