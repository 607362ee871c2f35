// What can be set for one project, and shared in its file. Trust, grants and saved rules are not: they are personal.
import { approvalModes, sandboxLevels } from './vocabulary';

type Shape =
  | { kind: 'text'; maxLength: number; initial: string }
  | { kind: 'choice'; choices: readonly string[]; initial: string }
  | { kind: 'list'; initial: string[] };
export type ProjectSettingEntry = Shape & { hint: string };

function text(maxLength: number, hint: string): Extract<ProjectSettingEntry, { kind: 'text' }> {
  return { kind: 'text', maxLength, initial: '', hint };
}

function list(hint: string): Extract<ProjectSettingEntry, { kind: 'list' }> {
  return { kind: 'list', initial: [], hint };
}

function choice<const Value extends string>(
  choices: readonly Value[],
  initial: NoInfer<Value>,
  hint: string,
): { kind: 'choice'; choices: readonly Value[]; initial: Value; hint: string } {
  return { kind: 'choice', choices, initial, hint };
}

export const projectSettingTable = {
  name: text(100, "Empty for the folder's name."),
  description: text(1000, 'Shown on the overview.'),
  model: text(200, 'The profile for new tasks. Empty follows the models that are set for all projects.'),
  approval: choice(['default', ...approvalModes], 'default', 'How often new tasks ask.'),
  isolation: choice(['worktree', 'in-place'], 'worktree', 'Whether tasks edit a copy, or your own files.'),
  sandbox: choice(sandboxLevels, 'workspace-write', 'What confines commands.'),
  containerImage: text(500, 'For the sandbox "container".'),
  setupCommand: text(4096, 'Prepares each worktree.'),
  checks: list('Command lines that replace the detected checks.'),
  ignoredPaths: list('Left out of the index and the search.'),
  readablePaths: list('The model reads only these; with none, all.'),
  writablePaths: list('The model edits only these; with none, all.'),
  forbiddenPaths: list('Neither read nor edited, whatever you approve.'),
  sensitivePaths: list('More files to hide from the model and from commands.'),
  network: choice(['ask', 'off'], 'ask', 'With "off", no approval opens the network.'),
  allowedDomains: list('Every command can reach them.'),
  deniedDomains: list('Out of reach, also for an install that you allow.'),
  prompt: text(16_000, 'Told to the model in every task.'),
  mcpServersOff: list('The names of your MCP servers that are switched off for it.'),
} satisfies Record<string, ProjectSettingEntry>;

export type ProjectSettingName = keyof typeof projectSettingTable;
export type ProjectSettings = { [Name in ProjectSettingName]: (typeof projectSettingTable)[Name]['initial'] };

export const projectSettingEntries = Object.entries(projectSettingTable) as [ProjectSettingName, ProjectSettingEntry][];
export const projectSettingNames = Object.keys(projectSettingTable) as ProjectSettingName[];
