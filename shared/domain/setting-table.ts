// Every setting, once. The schema, the defaults, the window's page and `config` all derive from this table.
import { approvalModes, taskBases } from './vocabulary';

export const settingSections = [
  'general',
  'appearance',
  'models',
  'agent',
  'permissions',
  'terminal',
  'git',
  'index',
  'mcp',
  'notify',
  'privacy',
  'data',
  'about',
] as const;
export type SettingSection = (typeof settingSections)[number];

export type SettingShape =
  | { kind: 'choice'; choices: readonly string[]; initial: string }
  | { kind: 'number'; min: number; max: number; initial: number; isWhole: boolean }
  | { kind: 'text'; initial: string }
  | { kind: 'patterns'; initial: string[] };

export type SettingEntry = SettingShape & { section: SettingSection; label: string; hint: string };

type Choice<Value> = { kind: 'choice'; choices: readonly Value[]; initial: Value };

function choice<const Value extends string>(choices: readonly Value[], initial: NoInfer<Value>): Choice<Value> {
  return { kind: 'choice', choices, initial };
}

function whole(initial: number, min: number, max: number): Extract<SettingShape, { kind: 'number' }> {
  return { kind: 'number', min, max, initial, isWhole: true };
}

const text: Extract<SettingShape, { kind: 'text' }> = { kind: 'text', initial: '' };
const patterns: Extract<SettingShape, { kind: 'patterns' }> = { kind: 'patterns', initial: [] };

function setting<Shape extends SettingShape>(
  section: SettingSection,
  shape: Shape,
  label: string,
  hint: string,
): Shape & Pick<SettingEntry, 'section' | 'label' | 'hint'> {
  return { ...shape, section, label, hint };
}

const CUT = 'A longer one is cut, and the model is told.';

// prettier-ignore
export const settingTable = {
  language: setting('general', choice(['system', 'en', 'zh-CN'], 'system'),
    'Language', 'The language of the window and the terminal mode.'),
  notifications: setting('general', choice(['all', 'inApp', 'off'], 'all'),
    'Notifications', 'When a task needs you. The system shows one only while the window is in the background.'),
  maxRunningTasks: setting('general', whole(5, 1, 32),
    'Tasks at once', 'Further tasks wait in a queue.'),

  theme: setting('appearance', choice(['system', 'light', 'dark'], 'system'),
    'Theme', 'Light, dark, or as your system has it.'),
  textSize: setting('appearance', choice(['small', 'medium', 'large'], 'medium'),
    'Text size', 'Of the window, apart from the editor and the terminal.'),

  maxTokens: setting('models', whole(10_000_000, 1, 10_000_000_000),
    'Tokens', 'Sent and received, for a whole task.'),
  maxCostUsd: setting('models', { ...whole(20, 0.01, 100_000), isWhole: false },
    'Cost, in dollars', 'For a whole task. Only a model that you have given prices has a cost.'),

  maxRounds: setting('agent', whole(100, 1, 10_000),
    'Rounds of tool calls', 'A task pauses when its planner, coder or reviewer needs more. Resuming allows as many again.'),
  maxRepairs: setting('agent', whole(3, 0, 20),
    'Repair attempts', 'How often failed checks go back to the model.'),
  maxRepeatedCalls: setting('agent', whole(8, 2, 1000),
    'Identical calls in a row', 'A model that repeats itself this often is paused.'),
  maxToolCalls: setting('agent', whole(1000, 1, 1_000_000),
    'Tool calls', 'For a whole task.'),
  maxMinutes: setting('agent', whole(120, 1, 100_000),
    'Running time, in minutes', 'For a whole task. Waiting for you does not count.'),
  maxFilesCreated: setting('agent', whole(200, 1, 1_000_000),
    'Files created', 'A task whose change has more is paused.'),
  maxFilesChanged: setting('agent', whole(500, 1, 1_000_000),
    'Files changed', 'Created, modified, deleted and renamed ones together.'),
  maxLinesChanged: setting('agent', whole(50_000, 1, 100_000_000),
    'Lines changed', 'Added and removed ones together.'),
  maxReadKb: setting('agent', whole(512, 1, 4096),
    'One read, in KB', CUT),
  maxResultKb: setting('agent', whole(1024, 1, 4096),
    'One tool result, in KB', CUT),
  commandTimeoutSeconds: setting('agent', whole(600, 1, 86_400),
    'Command timeout, in seconds', 'A check or command that runs longer is ended.'),

  defaultApproval: setting('permissions', choice(approvalModes, 'balanced'),
    'Approval mode', 'How often a new task asks, unless its project or the task itself says otherwise.'),

  terminalShell: setting('terminal', text,
    'Shell', 'A program, with any arguments, for new terminals. Leave it empty for your login shell.'),
  terminalFontSize: setting('terminal', whole(13, 9, 32),
    'Terminal font size', 'In pixels.'),
  terminalScrollback: setting('terminal', whole(5000, 100, 50_000),
    'Scrollback, in lines', 'What the window holds. The whole output is on the disk.'),
  terminalKeepOutput: setting('terminal', choice(['off', 'on'], 'off'),
    'Keep the output of closed terminals', 'For seven days. Otherwise it is deleted as the terminal closes.'),

  defaultBase: setting('git', choice(taskBases, 'current'),
    'New tasks start from', 'Your files as they are now, uncommitted work included, or the last commit.'),
  gitMessageStyle: setting('git', choice(['auto', 'plain', 'conventional'], 'auto'),
    'Style of commit messages', "For drafted subjects. The automatic one follows the repository's recent commits."),
  gitDraftWithModel: setting('git', choice(['off', 'on'], 'on'),
    'Draft messages with the model', 'It is sent the staged diff. Otherwise a draft comes from file names and applied tasks.'),
  gitSignOff: setting('git', choice(['off', 'on'], 'off'),
    'Sign off commits', 'Adds a Signed-off-by line to commits made on the Git page.'),
  gitRunHooks: setting('git', choice(['off', 'on'], 'on'),
    'Run commit hooks', 'For commits made on the Git page, and only in a project trusted to run commands.'),
  worktreeCapMb: setting('git', whole(20_000, 0, 100_000_000),
    'Disk space for worktrees, in MB', 'Above it, free ones are removed, the oldest first. Unapplied work never is. 0 keeps none.'),

  ignoredPaths: setting('index', patterns,
    'Ignored in every project', 'Patterns as in .gitignore. The index and the search leave them out.'),
  ripgrepPath: setting('index', text,
    'Path to ripgrep', 'Another rg for searching code. Leave it empty for the bundled one.'),

  /** `FORGEPILOT_OFFLINE=1` turns it on whatever this says. */
  offline: setting('privacy', choice(['off', 'on'], 'off'),
    'Strict offline mode', 'Only models on this computer, and no network in the sandbox.'),
  remoteModels: setting('privacy', choice(['allow', 'refuse'], 'allow'),
    'Remote models', 'Whether anything may be sent to a model that is not on this computer.'),
  networkTools: setting('privacy', choice(['allow', 'refuse'], 'allow'),
    'Network tools', 'Whether sandboxed commands, MCP tools and the web tools may be given the network. Refused, no approval opens it.'),
  webTools: setting('privacy', choice(['off', 'on'], 'off'),
    'Web tools', 'Whether tasks are offered web_fetch and web_search.'),
  sensitivePatterns: setting('privacy', patterns,
    'Sensitive patterns', 'More files to hide from models, commands and the index in every project, as in .gitignore.'),
  recordLessons: setting('privacy', choice(['off', 'on'], 'on'),
    'Record lessons', 'Whether a failed check and its fix are kept, to be told to later tasks.'),
  retentionDays: setting('privacy', whole(0, 0, 3650),
    'Keep finished tasks, in days', 'Older ones are deleted, but never unrecovered work. 0 keeps all.'),
} satisfies Record<string, SettingEntry>;

export type SettingName = keyof typeof settingTable;
export type SettingValues = { [Name in SettingName]: (typeof settingTable)[Name]['initial'] };

export const settingEntries = Object.entries(settingTable) as [SettingName, SettingEntry][];

/** They change only how the window looks, so whoever may edit may set them. */
export const personalSettings: string[] = [
  'theme',
  'language',
  'textSize',
  'notifications',
  'terminalFontSize',
  'terminalScrollback',
] satisfies SettingName[];
