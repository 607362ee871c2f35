import { l10n, window } from 'vscode';
import type { Project as Stored } from '@shared/domain/project';
import type { Documents } from './documents';
import type { Project } from './project';

/** ForgePilot's own trust is apart from the editor's, and a new project is read-only. Returns whether tasks may edit. */
export async function ensureTrust({ commandLine, folder }: Project, documents: Documents): Promise<boolean> {
  if ((await commandLine.json<Stored>({ command: 'trust' })).trust !== 'read-only') return true;
  const close = await documents.showText(l10n.t('Trust'), await commandLine.text({ command: 'trust' }));
  const levels = [
    { level: 'write', label: l10n.t('Edit'), detail: l10n.t('Tasks may edit files. No command or check runs.') },
    {
      level: 'commands',
      label: l10n.t('Edit and run commands'),
      detail: l10n.t('Tasks may also run checks and commands, in a sandbox if there is one.'),
    },
  ];
  const title = l10n.t('What may tasks do in {0}?', folder.name);
  const picked = await window.showQuickPick(levels, { title, ignoreFocusOut: true });
  await close();
  if (picked) await commandLine.json({ command: 'trust', operands: [picked.level] });
  return picked !== undefined;
}
