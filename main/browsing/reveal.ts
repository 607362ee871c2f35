import type { Caller } from '@shared/domain/caller';
import type { Revealed } from '@shared/domain/files';
import type { Services } from '../services';

/** What tells of the caller's desktop session. A project's commands get none of these. */
const desktopVariable =
  /^((WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|XDG_\w+|DESKTOP_SESSION|KDE_\w+|SSH_CONNECTION)$/;

/** `path` is absolute, and must be one that the broker has resolved itself, never one that a client sent. */
export function revealPath({ supervisor }: Services, caller: Caller, path: string): Promise<Revealed> {
  const desktop = Object.entries(caller.variables).filter(([name]) => desktopVariable.test(name));
  const env = { ...caller.commandEnv, ...Object.fromEntries(desktop) };
  return supervisor.exec(null).call('showInFileManager', { path, env });
}
