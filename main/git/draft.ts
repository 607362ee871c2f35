import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import { asData } from '@shared/domain/conversation';
import type { MessageDraft } from '@shared/domain/git';
import { shownPaths } from '@shared/domain/shown-paths';
import { ForgeError, toErrorData } from '@shared/errors';
import type { StagedFacts } from '@shared/workers/exec-git';
import { draftMessage, isConventional, tidyMessage } from '../branches/draft-message';
import { askModel } from '../models/ask';
import { findSources } from '../models/choice';
import { learnSecretsIn } from '../sensitive-files';
import type { GitAccess } from './access';
import system from './drafter.md?raw';

/** Someone is waiting, and has a plainer draft to fall back on. */
const MODEL_LIMIT_MS = 120_000;
const MAX_REPLY_LENGTH = 2000;
const RECENT_TASKS = 20;
const verbs: Record<string, string> = { added: 'Add', deleted: 'Remove', renamed: 'Rename' };

/** The task that was applied since the last commit and wrote exactly these files knows why they changed. */
async function fromTask(
  access: GitAccess,
  { files, total, recentSubjects, lastCommitTime }: StagedFacts,
): Promise<string | null> {
  const { services, caller, project, settings } = access;
  const { tenant } = caller.identity;
  const staged = new Set(files.flatMap((file) => [file.path, file.from ?? file.path]));
  const rows = await services.store.transact(tenant, ({ tasks }) =>
    tasks.find({ projectId: project.id, status: 'completed' }, { order: { updatedAt: 'DESC' }, take: RECENT_TASKS }),
  );
  const row = rows.find(
    ({ applied, updatedAt }) =>
      updatedAt > (lastCommitTime ?? '') &&
      applied?.length === staged.size &&
      applied.every((file) => staged.has(file)),
  );
  if (!row || total > files.length) return null;
  const { plan } = await services.ledger.read({ tenant, id: row.id });
  const isWhole = row.excluded.files.length + row.excluded.hunks.length === 0;
  const { goal, mode, summary } = row;
  return draftMessage({
    goal,
    mode,
    summary,
    plan: plan?.content ?? null,
    partOnly: isWhole ? null : row.applied,
    recentSubjects,
    style: settings.gitMessageStyle,
  });
}

function fromFiles({ settings }: GitAccess, { files, total, recentSubjects }: StagedFacts): string {
  const style = settings.gitMessageStyle;
  const kinds = new Set(files.map(({ staged }) => staged));
  const verb = (kinds.size === 1 && verbs[[...kinds].join()]) || 'Update';
  const paths = files.map((file) => file.path);
  const what = total <= 2 ? paths.map((file) => path.posix.basename(file)).join(' and ') : `${total} files`;
  const type = paths.every((file) => /\.(md|mdx|rst|adoc)$/i.test(file)) ? 'docs' : 'chore';
  const goal = `${isConventional(recentSubjects, style) ? `${type}: ` : ''}${verb} ${what}`;
  return draftMessage({
    goal,
    mode: 'docs',
    plan: null,
    summary: null,
    partOnly: total > 2 && total === files.length ? paths : null,
    recentSubjects,
    style,
  });
}

function readReply(text: string, model: string): string {
  const bare = text
    .replace(/<think>[^]*?<\/think>/g, '')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();
  const [subject = '', ...body] = (/^```.*\n([^]*?)\n```$/m.exec(bare)?.[1] ?? bare).trim().split('\n');
  if (subject) return tidyMessage(clipEnd(`${subject}\n\n${body.join('\n')}`, MAX_REPLY_LENGTH));
  throw new ForgeError('MODEL_RESPONSE_INVALID', `${model} wrote no message.`, { recoverable: true });
}

async function fromModel(access: GitAccess, facts: StagedFacts): Promise<{ message: string; model: string }> {
  const { services, caller, project, settings, scope } = access;
  const { patterns } = scope;
  // A secret may have been pasted into a harmless file, and no task may have taught the mask this project's yet.
  await learnSecretsIn(services, { root: project.path, ripgrepPath: settings.ripgrepPath, patterns });
  const isShown = shownPaths(patterns);
  const listed = facts.files.filter((file) => isShown(file.path) && isShown(file.from ?? file.path));
  const form = isConventional(facts.recentSubjects, settings.gitMessageStyle)
    ? 'Begin the subject with a Conventional Commits type, such as "fix: ".'
    : 'Put no type such as "fix: " before the subject.';
  const text = [
    `# Recent subjects\n${asData(facts.recentSubjects.slice(0, 10).join('\n'))}`,
    `# Staged files\n${asData(
      listed
        .slice(0, 100)
        .map((file) => `${file.staged} ${file.path}`)
        .join('\n'),
    )}`,
    `# Diff\n${asData(facts.diff)}`,
    `Write the commit message now. ${form}`,
  ].join('\n\n');
  const controller = new AbortController();
  const tooSlow = new ForgeError('MODEL_UNAVAILABLE', `The model wrote nothing in ${MODEL_LIMIT_MS / 1000} s.`, {
    recoverable: true,
  });
  const timer = setTimeout(() => controller.abort(tooSlow), MODEL_LIMIT_MS);
  const errand = { purpose: 'summariser', system, text, files: facts.quoted, signal: controller.signal } as const;
  const { text: reply, model } = await askModel(services, caller, { ...errand, projectId: project.id }).finally(() =>
    clearTimeout(timer),
  );
  return { message: readReply(reply, model), model };
}

export async function draftCommitMessage(access: GitAccess): Promise<MessageDraft> {
  const { services, caller, settings, scope } = access;
  const facts = await services.supervisor.exec(null).call('gitStagedFacts', { scope });
  const draft = (source: MessageDraft['source'], message: string, rest: Partial<MessageDraft> = {}): MessageDraft => ({
    source,
    model: null,
    withheld: 0,
    problem: null,
    ...rest,
    message: services.redactor.redact(message),
  });
  const ofTask = await fromTask(access, facts);
  if (ofTask) return draft('task', ofTask);
  const plain = fromFiles(access, facts);
  if (settings.gitDraftWithModel === 'off' || facts.quoted.length === 0) return draft('files', plain);
  try {
    if ((await findSources(services.store, caller, { duty: 'summariser' })).length === 0) return draft('files', plain);
    const { message, model } = await fromModel(access, facts);
    return draft('model', message, { model, withheld: facts.withheld });
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    return draft('files', plain, { problem: toErrorData(error) });
  }
}
