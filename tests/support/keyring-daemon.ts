import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import which from 'which';
import type { Defer } from './cleanup';
import { tempFolder } from './project';

export const keyringPrograms = ['dbus-daemon', 'gnome-keyring-daemon'];
export const hasKeyring = keyringPrograms.every((name) => which.sync(name, { nothrow: true }));

/** A real GNOME Keyring on a bus of its own, which can start no other service. Returns the bus's address. */
export async function runKeyring(defer: Defer) {
  const home = tempFolder(defer);
  const config = path.join(home, 'bus.conf');
  const policy = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
  fs.writeFileSync(
    config,
    `<busconfig><listen>unix:path=${home}/bus</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  const start = (program, args, more = {}) => {
    const child = spawn(program, args, { env: { PATH: process.env.PATH, HOME: home, XDG_RUNTIME_DIR: home, ...more } });
    const exited = once(child, 'exit');
    defer(async () => void (child.kill(), await exited));
    return child;
  };
  const bus = start('dbus-daemon', ['--nofork', '--print-address', `--config-file=${config}`]);
  const [address] = await once(createInterface(bus.stdout), 'line');
  start('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    DBUS_SESSION_BUS_ADDRESS: address,
  }).stdin.end('password');
  return address;
}
