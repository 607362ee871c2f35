import { pathRules } from '@shared/domain/path-rules';
import { noPatterns } from '@shared/domain/shown-paths';
import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';
import { useProjects } from '../projects/store';

/** Which files may hold secrets, and which of them the user has asked to see. A reload masks them all again. */
export const useSecrets = defineStore('secrets', () => {
  const projects = useProjects();
  const revealed = shallowReactive(new Set<string>());
  const keyOf = (projectId: string, path: string): string => `${projectId}/${path}`;

  function isSensitive(projectId: string, path: string): boolean {
    const sensitive = projects.find(projectId)?.access.sensitivePaths ?? [];
    return pathRules({ ...noPatterns, sensitive }).isSensitive(path);
  }

  const isRevealed = (projectId: string, path: string): boolean => revealed.has(keyOf(projectId, path));

  function setRevealed(projectId: string, path: string, isShown: boolean): void {
    if (isShown) revealed.add(keyOf(projectId, path));
    else revealed.delete(keyOf(projectId, path));
  }

  return { isSensitive, isRevealed, setRevealed };
});
