import { type MentionKind, mentionKinds, type OpenMention } from '@shared/domain/mentions';
import { intentOf, type SlashCommand, slashCommands, type SlashTask } from '@shared/domain/slash-commands';
import { t } from '../../locales';
import type { PromptCommand } from '../mcp/prompts';

export interface Suggestion {
  kind: MentionKind | 'command';
  label: string;
  /** What a command takes. */
  usage?: string;
  hint: string;
  /** It replaces what is being typed. One that is not whole ends in a colon, and more is suggested after it. */
  text: string;
  /** For an MCP server's prompt, whose own text is put in. */
  prompt?: PromptCommand;
}

/** What the command would do here, or why it cannot. */
export function describeCommand(command: SlashCommand, task: SlashTask | null): Suggestion {
  const intent = intentOf({ command, argument: '' }, task);
  const isRefused = intent.do === 'refuse' && ['context', 'compact', 'rollback'].includes(command);
  const hint = isRefused ? t(`slash.refusals.${intent.why}`) : t(`slash.${task ? 'inTask' : 'new'}.${command}`);
  return { kind: 'command', label: `/${command}`, usage: t(`slash.usage.${command}`), hint, text: `/${command}` };
}

export function suggestCommands(start: string, task: SlashTask | null): Suggestion[] {
  return slashCommands.filter((name) => name.startsWith(start)).map((name) => describeCommand(name, task));
}

export function suggestPrompts(start: string, prompts: PromptCommand[]): Suggestion[] {
  return prompts
    .filter(({ label }) => label.toLowerCase().startsWith(`/${start}`))
    .map((prompt) => ({
      kind: 'command',
      label: prompt.label,
      hint: prompt.item.description,
      text: prompt.label,
      prompt,
    }));
}

export function suggestKinds({ kind, query }: OpenMention): Suggestion[] {
  return mentionKinds
    .filter((name) => kind === null && name.startsWith(query.toLowerCase()))
    .map((name) => {
      const text = name === 'changes' || name === 'terminal' ? `@${name}` : `@${name}:`;
      return { kind: name, label: `@${name}`, hint: t(`references.kinds.${name}`), text };
    });
}
