import type { AutocompleteItem, AutocompleteProvider } from '@earendil-works/pi-tui';
import { suggestNames, suggestPaths } from '@shared/api/mention-suggestions';
import { type MentionKind, mentionAt, mentionKinds, type OpenMention } from '@shared/domain/mentions';
import { oneLine } from '../terminal/text';
import { t } from '../terminal/words';
import { describeCommands } from './command-words';
import { paint } from './paint';
import type { Workspace } from './workspace';

async function suggestMentions(
  { broker, project, task }: Workspace,
  mention: OpenMention,
): Promise<AutocompleteItem[]> {
  const hints: Record<MentionKind, string> = {
    file: t`A file, or some of its lines`,
    folder: t`The list of what a folder holds`,
    symbol: t`The definition of a function, class or type`,
    changes: t`Your uncommitted work, or the task's change`,
    terminal: t`The last lines of the window's terminal`,
  };
  const kinds = mentionKinds
    .filter((kind) => !mention.kind && kind.startsWith(mention.query.toLowerCase()))
    .map((kind) => ({
      label: `@${kind}`,
      hint: hints[kind],
      text: `@${kind}${/changes|terminal/.test(kind) ? '' : ':'}`,
    }));
  const where = { projectId: project.id, taskId: task?.worktree ? task.id : undefined };
  const paths = await suggestPaths(broker, where, mention);
  // Symbols may wait for a project that is still being parsed, which a matching path should not.
  const names = paths.length > 0 ? [] : await suggestNames(broker, where, mention);
  // The editor prints its text as it is, so a name with control characters cannot be put there.
  return [...kinds, ...paths, ...names]
    .filter(({ text }) => paint(oneLine(text)) === text)
    .map(({ text, label, hint }) => ({ value: text, label: paint(oneLine(label)), description: paint(oneLine(hint)) }));
}

export function createSuggestions(workspace: Workspace): AutocompleteProvider {
  return {
    triggerCharacters: ['@'],
    async getSuggestions(lines, row, column) {
      const before = (lines[row] ?? '').slice(0, column);
      if (row === 0 && /^\/[a-z]*$/i.test(before)) {
        const items = Object.entries(describeCommands())
          .map(([name, description]) => ({ value: `/${name}`, label: `/${name}`, description }))
          .filter(({ value }) => value.startsWith(before.toLowerCase()));
        return items.length > 0 ? { items, prefix: before } : null;
      }
      const mention = mentionAt(before, column);
      // Sending the message tells what is wrong, so a failed look-up only suggests nothing.
      const items = mention ? await suggestMentions(workspace, mention).catch(() => []) : [];
      return mention && items.length > 0 ? { items, prefix: before.slice(mention.start) } : null;
    },
    applyCompletion(lines, row, column, { value }, prefix) {
      // Fast typing can overtake the list, and Enter must not then run another command.
      if (prefix.startsWith('/') && !value.startsWith(prefix.toLowerCase()))
        return { lines, cursorLine: row, cursorCol: column };
      const line = lines[row] ?? '';
      const start = `${line.slice(0, column - prefix.length)}${value}${value.endsWith(':') ? '' : ' '}`;
      return { lines: lines.with(row, start + line.slice(column)), cursorLine: row, cursorCol: start.length };
    },
  };
}
