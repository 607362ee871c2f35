// The actions that concern a remote. They go by what the last fetch saw of it.
import { pathRules } from '@shared/domain/path-rules';
import { ForgeError } from '@shared/errors';
import type { Repository } from '../../repository/repository';
import { requireValidName } from '../branches';
import { findRef, fromProject, refusal, requireIdle } from '../checkout';
import { queryRefs } from '../refs';
import { describeAddress, describeRemote, findRemote, remoteNames } from '../remotes';
import { runAsUser, withoutCredentials } from '../user-git';
import {
  type ActionOf,
  commitList,
  fileList,
  filesIn,
  isAncestor,
  losing,
  nameList,
  type Plan,
  type Situation,
} from './plan';

/** A branch that was started from origin/main follows it, and must still not be pushed over it unasked. */
async function findDestination(
  { git }: Repository,
  branch: string,
  remote: string,
): Promise<{ there: string; follows: boolean }> {
  const keys = [`branch.${branch}.remote`, `branch.${branch}.merge`, 'push.default'];
  const [followed, merge, mode = ''] = await Promise.all(keys.map((key) => git.configured(key)));
  const upstream = followed === remote && /^(upstream|tracking)$/.test(mode) ? merge : undefined;
  return { there: upstream?.replace(/^refs\/heads\//, '') ?? branch, follows: merge !== undefined };
}

export async function planPush({ scope, repository, head }: Situation, action: ActionOf<'push'>): Promise<Plan> {
  requireIdle(head);
  const { branch, commit: tip } = head;
  if (!branch || !tip)
    throw refusal('noBranch', 'Only a branch with a commit can be pushed.', 'Create a branch, or commit, first.');
  const remote = await findRemote(repository, 'push', action.remote);
  const { there, follows } = await findDestination(repository, branch, remote.name);
  const target = `${remote.name}/${there}`;
  const seen = await findRef(repository, `refs/remotes/${target}`);
  if (seen === tip) throw refusal('nothingToDo', `${target} has every commit of ${branch} already.`);
  const overwrites = seen !== null && !(await isAncestor(repository, seen, tip));
  if (overwrites && action.kind === 'push') {
    throw refusal(
      'behind',
      `${target} has commits that ${branch} lacks.`,
      `Rebase onto ${target} first, or force the push.`,
    );
  }
  const sent = seen ? [tip, `^${seen}`] : [tip, '--not', `--remotes=${remote.name}`];
  const [commits, files, lost] = await Promise.all([
    commitList(repository, 'sent', sent),
    filesIn(repository, sent),
    losing(repository, [seen ?? tip, `^${tip}`]),
  ]);
  const { isSensitive } = pathRules(scope.patterns);
  const sensitive = files.filter((file) => isSensitive(fromProject(repository, file)));
  const ref = `refs/heads/${there}`;
  const lease = action.kind === 'forcePush' ? [`--force-with-lease=${ref}:${seen ?? ''}`] : [];
  return {
    name: branch,
    target,
    sendsTo: remote.push,
    commits: [...lost.commits, commits],
    names: [fileList(repository, 'sensitive', sensitive), ...lost.names, fileList(repository, 'inSent', files)],
    state: seen,
    keeps: { refs: overwrites ? [{ kind: 'remote', name: target, id: seen }] : [] },
    async run() {
      const flags = ['--progress', '--no-follow-tags', '--recurse-submodules=no', ...lease];
      // The commit by its id, so that one made a moment ago does not travel unseen.
      await runAsUser(scope, repository, ['push', ...flags, '--', remote.name, `${tip}:${ref}`], {
        reaches: remote.push,
      });
      if (follows) return;
      await repository.git.run(['config', '--', `branch.${branch}.remote`, remote.name]);
      await repository.git.run(['config', '--', `branch.${branch}.merge`, ref]);
    },
  };
}

function requireValidAddress(url: string): void {
  const invalid = (message: string, detail: string): ForgeError => new ForgeError('INVALID_INPUT', message, { detail });
  if (/:\/\/[^/@]*:[^/]*@/.test(url)) {
    throw invalid(
      'The address holds a password, which would be stored as plain text.',
      'Leave it out, and use a credential helper.',
    );
  }
  if (/^(-|\s*$|(ext|fd)::)/.test(url)) {
    throw invalid(
      `"${withoutCredentials(url)}" is not the address of a repository.`,
      'Give a URL, user@host:path, or a folder.',
    );
  }
}

export async function planSetRemote({ repository }: Situation, action: ActionOf<'setRemote'>): Promise<Plan> {
  const [name, url] = [action.name, action.url.trim()];
  requireValidAddress(url);
  const exists = (await remoteNames(repository)).includes(name);
  if (!exists) await requireValidName(repository, 'remote', name);
  const former = exists ? await repository.git.configured(`remote.${name}.url`) : undefined;
  if (former === url) throw refusal('nothingToDo', `${name} has that address already.`);
  return {
    name,
    target: describeAddress(url).url,
    formerUrl: former === undefined ? null : describeAddress(former).url,
    state: former,
    run: () => repository.git.run(['remote', exists ? 'set-url' : 'add', '--', name, url]),
  };
}

export async function planRemoveRemote({ repository }: Situation, { name }: ActionOf<'removeRemote'>): Promise<Plan> {
  await findRemote(repository, 'fetch', name);
  const onlyThere = [`--remotes=${name}`, '--not', '--branches', '--tags', `--exclude=${name}/*`, '--remotes'];
  const [{ fetch }, tips, branches, lost, lostIds] = await Promise.all([
    describeRemote(repository, name),
    queryRefs(repository, ['refname:lstrip=2', 'objectname', 'symref'], [`refs/remotes/${name}/`]),
    queryRefs(repository, ['refname:lstrip=2', 'upstream:remotename'], ['refs/heads/']),
    losing(repository, onlyThere),
    repository.git.text(['rev-list', ...onlyThere, '--']).then((ids) => new Set(ids.split('\n'))),
  ]);
  const refs = tips.flatMap(([tip = '', id = '', pointsTo]) =>
    lostIds.has(id) && !pointsTo ? { kind: 'remote' as const, name: tip, id } : [],
  );
  return {
    name,
    formerUrl: fetch.url,
    commits: lost.commits,
    names: [
      nameList(
        'orphaned',
        branches.flatMap(([branch = '', remote]) => (remote === name ? branch : [])),
      ),
      ...lost.names,
    ],
    state: tips,
    keeps: { refs },
    run: () => repository.git.run(['remote', 'remove', '--', name]),
  };
}
