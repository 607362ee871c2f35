import { RequestError, type SessionConfigOption, type SessionModeState } from '@agentclientprotocol/sdk';
import type { Task } from '@shared/domain/task';
import { type ApprovalMode, approvalModes, type TaskMode, taskModes } from '@shared/domain/vocabulary';

/** What the editor's selectors say. Where one is not set, the project's settings decide. */
export interface Choices {
  mode: TaskMode;
  approval?: ApprovalMode;
  profile?: string;
}

const DEFAULT = 'default';
/** A profile may have any name, "default" too. */
const PROFILE_PREFIX = 'profile:';

const modeWords: Record<TaskMode, { name: string; description: string }> = {
  execute: { name: 'Change', description: 'Plan, edit, check and review' },
  analyze: { name: 'Ask', description: 'Answer with verified citations, and change nothing' },
  plan: { name: 'Plan', description: 'Stop at the plan. Approving it goes on as Change' },
  review: { name: 'Review', description: 'Review your uncommitted work' },
  fix: { name: 'Fix', description: 'Start from the failing checks' },
  test: { name: 'Test', description: 'Write tests, and show whether they fail without the change' },
  refactor: { name: 'Refactor', description: 'Keep behaviour and tests as they are' },
  docs: { name: 'Document', description: 'Change documents and comments' },
};

const approvalWords: Record<ApprovalMode, { name: string; description: string }> = {
  strict: { name: 'Strict', description: 'Each edit and command asks' },
  balanced: { name: 'Balanced', description: 'What the plan does not cover asks' },
  auto: { name: 'Automatic', description: 'Unknown commands and high-risk actions ask' },
};

/** A task of mode `plan` keeps that name after its plan is approved. */
export function workingMode({ mode, steps }: Pick<Task, 'mode' | 'steps'>): TaskMode {
  return mode === 'plan' && steps.length > 0 ? 'execute' : mode;
}

export function describeModes({ mode }: Choices): SessionModeState {
  return { currentModeId: mode, availableModes: taskModes.map((id) => ({ id, ...modeWords[id] })) };
}

/** An editor that knows these shows them in place of the modes. */
export function describeOptions({ mode, approval, profile }: Choices, profiles: string[]): SessionConfigOption[] {
  const asSet = (name: string): { value: string; name: string; description: string } => ({
    value: DEFAULT,
    name,
    description: "As the project's settings say",
  });
  const names = new Set(profile ? [...profiles, profile] : profiles);
  return [
    {
      id: 'mode',
      name: 'Mode',
      category: 'mode',
      type: 'select',
      currentValue: mode,
      options: taskModes.map((value) => ({ value, ...modeWords[value] })),
    },
    {
      id: 'approval',
      name: 'Approvals',
      description: 'For the next task. One that is under way keeps its own',
      type: 'select',
      currentValue: approval ?? DEFAULT,
      options: [asSet('Default approvals'), ...approvalModes.map((value) => ({ value, ...approvalWords[value] }))],
    },
    {
      id: 'model',
      name: 'Model',
      description: 'For the next task. One that is under way keeps its own',
      category: 'model',
      type: 'select',
      currentValue: profile ? PROFILE_PREFIX + profile : DEFAULT,
      options: [asSet('Default model'), ...[...names].map((name) => ({ value: PROFILE_PREFIX + name, name }))],
    },
  ];
}

export function readChoice(id: string, value: unknown, profiles: string[]): Partial<Choices> {
  const mode = taskModes.find((known) => known === value);
  const approval = approvalModes.find((known) => known === value);
  const profile = profiles.find((name) => PROFILE_PREFIX + name === value);
  if (id === 'mode' && mode) return { mode };
  if (id === 'approval' && (approval || value === DEFAULT)) return { approval };
  if (id === 'model' && (profile || value === DEFAULT)) return { profile };
  throw RequestError.invalidParams({ id, value }, `${JSON.stringify(value)} is not a choice for "${id}"`);
}
