import { pathRules } from '@shared/domain/path-rules';
import { noPatterns } from '@shared/domain/shown-paths';
import { defineStore } from 'pinia';
import { computed, shallowReactive } from 'vue';
import { useProjects } from '../projects/store';
import { useSettings } from '../settings/store';

/** Which files may hold secrets, and which of them the user has asked to see. A reload masks them all again. */
export const useSecrets = defineStore('secrets', () => {
  const [projects, settings] = [useProjects(), useSettings()];
  const revealed = shallowReactive(new Set<string>());
  const keyOf = (projectId: string, path: string): string => `${projectId}/${path}`;

  const testFor = (own: string[]): ((path: string) => boolean) =>
    pathRules({ ...noPatterns, sensitive: [...own, ...(settings.saved.value?.sensitivePatterns ?? [])] }).isSensitive;
  const tests = computed(
    () => new Map(projects.list.value?.map(({ id, access }) => [id, testFor(access.sensitivePaths)])),
  );
  /** False while the user's own patterns are on their way. */
  const isReady = computed(() => [projects.list, settings.saved].every(({ value, error }) => value ?? error));

  function isSensitive(projectId: string, path: string): boolean {
    return tests.value.get(projectId)?.(path) ?? testFor([])(path);
  }

  const isRevealed = (projectId: string, path: string): boolean => revealed.has(keyOf(projectId, path));

  function setRevealed(projectId: string, path: string, isShown: boolean): void {
    if (isShown) revealed.add(keyOf(projectId, path));
    else revealed.delete(keyOf(projectId, path));
  }

  return { isReady, isSensitive, isRevealed, setRevealed };
});
