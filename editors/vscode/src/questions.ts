import { l10n, window } from 'vscode';
import type { Question } from '@shared/domain/plan';
import { plain } from './core/plain-text';

/** Undefined if the user backs out. */
export async function askText(prompt: string, { value = '', optional = false } = {}): Promise<string | undefined> {
  return window.showInputBox({
    title: 'ForgePilot',
    prompt: plain(prompt),
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (optional || text.trim() ? undefined : l10n.t('Type something, or press Escape.')),
  });
}

async function askQuestion({ text, kind, options = [] }: Question): Promise<string | undefined> {
  const listing = { title: plain(text), ignoreFocusOut: true };
  if (kind === 'confirm') {
    const answers = [
      { label: l10n.t('No'), answer: 'no' },
      { label: l10n.t('Yes'), answer: 'yes' },
    ];
    return (await window.showQuickPick(answers, listing))?.answer;
  }
  if (options.length === 0) return askText(text);
  const items = options.map((answer) => ({ label: plain(answer), answer }));
  if (kind === 'multiple') {
    const picked = await window.showQuickPick(items, { ...listing, canPickMany: true });
    return picked && (picked.map(({ answer }) => answer).join(', ') || askText(text));
  }
  const picked = await window.showQuickPick([...items, { label: l10n.t('Something else…'), answer: '' }], listing);
  return picked && (picked.answer || askText(text));
}

export async function askQuestions(questions: Question[]): Promise<string[] | undefined> {
  const answers: string[] = [];
  for (const question of questions) {
    const answer = await askQuestion(question);
    if (answer === undefined) return undefined;
    answers.push(answer);
  }
  return answers;
}
