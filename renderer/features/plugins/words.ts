import { showInvisible } from '@shared/domain/approvals';
import type { Plugin } from '@shared/domain/plugin';
import { SHORT_COMMIT_LENGTH } from '@shared/domain/plugin-terms';
import type { Tone } from '../../ui/tone';

export const changeTones = { added: 'success', changed: 'warning', removed: 'danger' } as const satisfies Record<
  string,
  Tone
>;

export function describeVersion({ version, commit }: Pick<Plugin, 'version' | 'commit'>): string {
  return showInvisible([version, commit?.slice(0, SHORT_COMMIT_LENGTH)].filter(Boolean).join(' · '));
}
