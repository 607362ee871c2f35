import type { SlashCommand, SlashRefusal } from '@shared/domain/slash-commands';
import { bold, cyan, dim, indent, lines, paragraphs, table } from '../terminal/text';
import { t } from '../terminal/words';

/** What the window has buttons and pages for. */
export const ownCommands = ['diff', 'tasks', 'new', 'cancel', 'model', 'trust', 'help', 'quit'] as const;
export type OwnCommand = (typeof ownCommands)[number];

export function describeCommands(): Record<SlashCommand | OwnCommand, string> {
  return {
    plan: t`Make a plan, or revise the one that waits`,
    run: t`Ask for a change; alone, decide on the plan or resume`,
    goal: t`Work until the checks pass and the listed criteria are met`,
    explain: t`Explain the code or this change, with citations`,
    review: t`Review this change, your uncommitted work, or a commit`,
    grill: t`Review all of a file or a folder`,
    test: t`Run the checks, or write tests for what you name`,
    rollback: t`Undo the applied change, or discard the task`,
    compact: t`Summarise the earlier steps to free room`,
    context: t`Show what the model is sent`,
    diff: t`Read the change and pick hunks`,
    tasks: t`Pick up a task of this project`,
    new: t`Begin a new task, and keep this one`,
    cancel: t`End this task; your files stay as they are`,
    model: t`Choose or add a model`,
    trust: t`Set what tasks may do in this project`,
    help: t`List the commands and keys`,
    quit: t`Leave; a running task goes on`,
  };
}

export function describeRefusal(why: SlashRefusal): string {
  return {
    needsText: t`Say what you want after the command.`,
    needsPath: t`Name a file or a folder after the command.`,
    needsTask: t`This works in a task. /tasks picks one up.`,
    takesNoText: t`This command takes no text.`,
    nothingToRun: t`No plan waits and nothing is paused. Say what to change after the command.`,
    nothingToUndo: t`This task has nothing to roll back.`,
    stillRunning: t`The task is still running. Wait for it, or pause it with Ctrl-C.`,
    cannotRecheck: t`The checks can be run again once the change is ready.`,
  }[why];
}

const listed = (rows: string[][]): string => indent(table(rows.map(([name = '', use = '']) => [cyan(name), dim(use)])));

export function describeHelp(): string {
  const keys = [
    ['Ctrl-J', t`A new line; Shift-Enter too, where the terminal tells it`],
    ['↑ ↓', t`Earlier requests`],
    ['PgUp PgDn', t`Scroll the conversation`],
    ['Ctrl-C', t`Stop the turn and keep the task`],
    ['Ctrl-D', t`Leave; a running task goes on`],
  ];
  return paragraphs(
    lines(bold(t`Commands`), listed(Object.entries(describeCommands()).map(([name, use]) => [`/${name}`, use]))),
    lines(bold(t`Keys`), listed(keys)),
  );
}

export function describeWelcome(): string {
  const { explain, tasks, help } = describeCommands();
  return paragraphs(
    lines(bold(t`What shall we change?`), dim(t`You approve a plan first, and then the diff.`)),
    listed([
      ['@', t`Mention a file, a folder or a symbol`],
      ['/explain', explain],
      ['/tasks', tasks],
      ['/help', help],
    ]),
  );
}
