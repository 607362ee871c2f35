import path from 'node:path';
import { noPatterns } from '@shared/domain/shown-paths';
import type { GitWriteScope } from '@shared/workers/exec-git';
import type { TestProject } from './project';

/** Of a project that may run no programs. */
export function gitScope(project: TestProject, changes: Partial<GitWriteScope> = {}): GitWriteScope {
  const { root, env } = project;
  return {
    projectId: root,
    projectPath: root,
    env,
    runsFilters: false,
    patterns: noPatterns,
    programs: null,
    ...changes,
  };
}

export function trustedGitScope(project: TestProject, silenceSeconds = 600): GitWriteScope {
  return gitScope(project, { runsFilters: true, programs: { variables: {}, offline: false, silenceSeconds } });
}

/** A bare repository beside the project, as its `origin`, with `main` pushed. */
export function addOrigin(project: TestProject) {
  const folder = path.join(project.scratch, 'origin.git');
  project.git('init', '--quiet', '--bare', folder);
  project.git('remote', 'add', 'origin', folder);
  project.git('push', '--quiet', '--set-upstream', 'origin', 'main');
  const git = (...args: string[]) => project.git(`--git-dir=${folder}`, ...args).trim();
  return {
    folder,
    tip: (branch = 'main') => git('rev-parse', branch),
    /** As a colleague would, unseen until the next fetch. */
    advance: (subject: string) =>
      git('update-ref', 'refs/heads/main', git('commit-tree', 'main^{tree}', '-p', 'main', '-m', subject)),
  };
}

export function commitFile(project: TestProject, file: string, text: string, subject = `Write ${file}`): string {
  project.write(file, text);
  project.git('add', '--force', '--', file);
  project.git('commit', '--quiet', '--message', subject);
  return project.git('rev-parse', 'HEAD').trim();
}
