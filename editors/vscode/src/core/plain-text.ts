import { showInvisible } from '@shared/domain/approvals';

/** In a notification or a prompt, `[a](command:b)` is a link that runs a command, and in a list `$(a)` is an icon. */
export function plain(text: string): string {
  return showInvisible(text.replace(/\s*\n\s*/g, ' ')).replace(/([\]$])\(/g, '$1\u200b(');
}
