import type { RiskLevel } from './vocabulary';

/** What a command does, as far as its words tell. `unknown` is no finding that it is harmless. */
export const riskOfKind = {
  read: 'low',
  check: 'low',
  build: 'medium',
  format: 'medium',
  unknown: 'medium',
  delete: 'high',
  install: 'high',
  network: 'high',
  database: 'high',
  publish: 'high',
  systemPackages: 'high',
  container: 'high',
  gitWrite: 'high',
  gitNetwork: 'high',
  signal: 'high',
  hiddenCommand: 'high',
  privilege: 'critical',
  systemConfig: 'critical',
  shutdown: 'critical',
  privateKey: 'critical',
  downloadAndRun: 'critical',
  forcePush: 'critical',
  disk: 'critical',
  shellString: 'critical',
  tooLong: 'critical',
} as const satisfies Record<string, RiskLevel>;

export type CommandKind = keyof typeof riskOfKind;
export const commandKinds = Object.keys(riskOfKind) as [CommandKind, ...CommandKind[]];

const networkKinds: CommandKind[] = ['install', 'network', 'publish', 'gitNetwork', 'systemPackages'];

/** Approving such a command opens the network for it. */
export function needsNetwork(kind: CommandKind): boolean {
  return networkKinds.includes(kind);
}
