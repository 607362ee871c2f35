import type { ModelOverview } from '@shared/api/models';

/** The profiles that can serve a task, as options of a select. */
export function chatProfiles(overview: ModelOverview | undefined): { value: string; label: string; hint: string }[] {
  const chatting = overview?.profiles.filter(({ embeddings }) => !embeddings) ?? [];
  return chatting.map(({ name, model }) => ({ value: name, label: name, hint: model === name ? '' : model }));
}
