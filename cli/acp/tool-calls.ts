import path from 'node:path';
import type { ToolCall, ToolCallContent, ToolKind } from '@agentclientprotocol/sdk';
import type { Task } from '@shared/domain/task';
import type { ToolName } from '@shared/tools';
import { type FilePatch, parsePatch } from '@shared/tools/patch';
import { inlineCode } from './markdown';

type Args = Record<string, unknown>;

const known: Partial<Record<ToolName, [kind: ToolKind, verb: string]>> = {
  list_directory: ['read', 'List'],
  read_file: ['read', 'Read'],
  search_text: ['search', 'Search for'],
  search_symbols: ['search', 'Find the symbol'],
  find_references: ['search', 'Find references to'],
  get_project_summary: ['read', "Read the project's summary"],
  get_git_status: ['read', "Read git's status"],
  get_git_diff: ['read', 'Read the diff'],
  get_git_log: ['read', "Read git's log"],
  get_command_output: ['read', 'Read the output of command'],
  get_diagnostics: ['read', 'Read the diagnostics'],
  load_skill: ['read', 'Load the skill'],
  create_file: ['edit', 'Create'],
  edit_file: ['edit', 'Edit'],
  apply_patch: ['edit', 'Patch'],
  restore_file: ['edit', 'Restore'],
  delete_file: ['delete', 'Delete'],
  rename_file: ['move', 'Move'],
  run_command: ['execute', 'Run'],
  run_check: ['execute', 'Run the check'],
  stop_process: ['execute', 'Stop the job'],
  ask_user: ['think', 'Ask'],
  submit_plan: ['think', 'Submit the plan'],
  submit_review: ['think', 'Submit the review'],
  research: ['think', 'Research'],
  read_board: ['read', "Read the team's board"],
  post_message: ['other', 'Post'],
  web_fetch: ['fetch', 'Fetch'],
  web_search: ['fetch', 'Search the web for'],
};

function wordsFor(tool: string): [ToolKind, string] {
  if (tool === 'checks') return ['execute', 'Run the checks'];
  return (Object.hasOwn(known, tool) && known[tool as ToolName]) || ['other', `Call ${tool}`];
}

/** Whether its arguments give places or a diff, and so are worth fetching. */
export function namesFiles(tool: string): boolean {
  return tool === 'read_file' || ['edit', 'delete', 'move'].includes(wordsFor(tool)[0]);
}

/** A conversation has several tasks, and each counts its own calls. */
export function toolCallId(task: Pick<Task, 'id'>, name: string): string {
  return `${task.id}/${name}`;
}

function filesOfPatch(patch: unknown): FilePatch[] {
  try {
    return typeof patch === 'string' ? parsePatch(patch) : [];
  } catch {
    // The call's result says what is wrong with it.
    return [];
  }
}

function editsOf(tool: string, args: Args): { file: unknown; oldText: unknown; newText: unknown }[] {
  if (tool === 'create_file') return [{ file: args.path, oldText: null, newText: args.content }];
  if (tool === 'edit_file') return [{ file: args.path, oldText: args.oldText, newText: args.newText }];
  return filesOfPatch(args.patch).flatMap(({ from, to, hunks }) =>
    hunks.map(({ lines }) => {
      const without = (other: string): string =>
        lines.map(({ marker, text }) => (marker === other ? '' : `${text}\n`)).join('');
      return { file: to ?? from, oldText: from === null ? null : without('+'), newText: without('-') };
    }),
  );
}

/** Places lie where the task works, so that an editor that follows it opens the edited file, and not the user's copy. */
export function describeCall(
  task: Pick<Task, 'id' | 'worktree' | 'projectPath'>,
  { callId, tool, subject }: { callId: string; tool: string; subject: string },
  args: Args | null,
): ToolCall & { content: ToolCallContent[] } {
  const [kind, verb] = wordsFor(tool);
  const root = task.worktree ?? task.projectPath;
  // A call that leads out of the project is refused, and the editor must not open its file either.
  const locate = (file: unknown): string[] =>
    typeof file === 'string' && path.resolve(root, file).startsWith(path.join(root, path.sep))
      ? [path.resolve(root, file)]
      : [];
  const fileArgs = (namesFiles(tool) && args) || {};
  const edits = editsOf(tool, fileArgs);
  const files = new Set([fileArgs.path, fileArgs.to, ...edits.map(({ file }) => file)].flatMap(locate));
  const { startLine } = fileArgs;
  const line = typeof startLine === 'number' && Number.isInteger(startLine) && startLine > 0 ? startLine : undefined;
  return {
    toolCallId: toolCallId(task, `call/${callId}`),
    name: tool,
    kind,
    title: `${verb} ${inlineCode(subject)}`.trimEnd(),
    locations: [...files].map((file) => ({ path: file, line })),
    content: edits.flatMap(({ file, oldText, newText }) =>
      typeof newText === 'string' && (oldText === null || typeof oldText === 'string')
        ? locate(file).map((place) => ({ type: 'diff', path: place, oldText, newText }) as const)
        : [],
    ),
    rawInput: args ?? undefined,
  };
}
