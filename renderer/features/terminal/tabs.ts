import type { AgentCommand, Terminal } from '@shared/api/terminals';
import { computed, type ComputedRef, type Ref, watch } from 'vue';
import { t } from '../../locales';
import { formatDuration } from '../../locales/format';
import type { Resource } from '../../ui/resource';
import { useStored } from '../../ui/stored';
import type { Tone } from '../../ui/tone';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';
import { useConnection } from '../connection/store';

/** Nothing announces a shell's new foreground program, or a terminal that another window has opened. */
const REFRESH_INTERVAL_MS = 2000;

export type ShellTab = { id: string; title: string; shell: Terminal; command?: undefined };
export type CommandTab = { id: string; title: string; command: AgentCommand; shell?: undefined };
export type Tab = ShellTab | CommandTab;

export interface Tabs {
  listing: Resource<{ terminals: Terminal[]; mayOpen: boolean }>;
  agentListing: Resource<AgentCommand[]>;
  shells: ComputedRef<ShellTab[]>;
  commands: ComputedRef<CommandTab[]>;
  chosenId: Ref<string>;
  chosen: ComputedRef<Tab | undefined>;
}

export function useTabs(projectId: string, taskId: string | undefined): Tabs {
  const listing = useFetched((broker) => broker.call('terminals.list', { projectId }));
  const agentListing = useFetched((broker) => broker.call('terminals.agentCommands', { projectId, taskId }));
  usePolling(listing, () => !listing.error && REFRESH_INTERVAL_MS);
  useConnection().listen({
    event(event) {
      const isOfCommand = event.type === 'command-started' || event.type === 'command-finished';
      if (isOfCommand && (taskId ?? event.taskId) === event.taskId) void agentListing.reload();
    },
  });

  const shells = computed(() =>
    (listing.value?.terminals ?? []).map((shell): ShellTab => ({ id: shell.id, title: shell.name, shell })),
  );
  const commands = computed(() =>
    (agentListing.value ?? []).map((command): CommandTab => ({
      id: `${command.taskId}-${command.output}`,
      title: command.command,
      command,
    })),
  );
  /** Empty leaves the choice to what is newest. */
  const chosenId = useStored(`terminal.tab.${taskId ?? projectId}`, '');
  const chosen = computed(
    () =>
      [...shells.value, ...commands.value].find(({ id }) => id === chosenId.value) ??
      shells.value.findLast(({ shell }) => shell.taskId === (taskId ?? null)) ??
      (taskId === undefined ? shells.value.at(-1) : undefined) ??
      commands.value[0] ??
      shells.value.at(-1),
  );
  // A shell must not give way to a newer tab under the user's fingers.
  watch(chosen, (tab) => {
    const isKnown = listing.value && agentListing.value;
    if (isKnown && tab?.shell) chosenId.value = tab.id;
  });
  return { listing, agentListing, shells, commands, chosenId, chosen };
}

export function isRunning({ shell, command }: Tab): boolean {
  return shell ? !shell.ending : command.progress === 'running';
}

export function statusOf(tab: Tab): { text: string; tone: Tone } {
  const { shell, command } = tab;
  if (isRunning(tab)) return { text: t('terminals.running'), tone: 'accent' };
  const code = (shell ? shell.ending?.exitCode : command.exitCode) ?? null;
  if (code !== null) return { text: t('terminals.exitCode', { code }), tone: code === 0 ? 'success' : 'danger' };
  if (command)
    return { text: t(`progress.${command.progress}`), tone: command.progress === 'failed' ? 'danger' : 'neutral' };
  const cause = shell.ending?.cause ?? 'lost';
  return { text: t(`terminals.endings.${cause}`), tone: cause === 'lost' ? 'warning' : 'neutral' };
}

/** As a stopwatch while it runs. */
export function durationOf({ shell, command }: Tab, now: number): string {
  const start = Date.parse((shell ?? command).startedAt);
  const durationMs = shell ? shell.ending && Date.parse(shell.ending.at) - start : command.durationMs;
  if (durationMs !== null) return formatDuration(Math.max(0, durationMs));
  const seconds = Math.max(0, Math.floor((now - start) / 1000));
  const twoDigits = (value: number): string => String(Math.floor(value) % 60).padStart(2, '0');
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : '';
  return `${hours}${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}
