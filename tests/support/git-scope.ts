import type { GitScope } from '@shared/workers/exec-git';
import type { TestProject } from './project';

export function gitScope(project: TestProject, changes: Partial<GitScope> = {}): GitScope {
  return { projectPath: project.root, env: project.env, runsFilters: false, ...changes };
}
