import { showInvisible } from './approvals';
import type { Plugin, PluginPreview } from './plugin';

export function describeSource({ source: { location, ref, subfolder } }: Pick<Plugin, 'source'>): string {
  return showInvisible([location, subfolder, ref && `@${ref}`].filter(Boolean).join(' · '));
}

/** Installing it would change nothing, not even where the next update comes from. */
export function isUpToDate(preview: PluginPreview): boolean {
  const { replaces, digest, commit, changedFiles } = preview;
  if (changedFiles > 0) return false;
  return (
    replaces?.digest === digest && replaces.commit === commit && describeSource(replaces) === describeSource(preview)
  );
}
