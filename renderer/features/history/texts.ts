import { readArtifact } from '@shared/api/paging';
import { watchEffect } from 'vue';
import type { Resource } from '../../ui/resource';
import { loadMonaco, type Monaco } from '../changes/load-monaco';
import { type Broker, useFetched } from '../connection/fetched';
import { useSettings } from '../settings/store';

export async function readText(broker: Broker, taskId: string, artifact: string | null): Promise<string | null> {
  if (artifact === null) return null;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of readArtifact(broker, taskId, artifact)) chunks.push(chunk as Uint8Array<ArrayBuffer>);
  return new Blob(chunks).text();
}

/** Monaco, in the window's theme. */
export function useMonaco(): Resource<Monaco> {
  const settings = useSettings();
  const monaco = useFetched(loadMonaco);
  watchEffect(() => monaco.value?.editor.setTheme(settings.isDark ? 'dark' : 'light'));
  return monaco;
}
