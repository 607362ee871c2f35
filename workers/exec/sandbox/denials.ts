// The kernel answers a denied call with an ordinary error, so all but the proxy's denials are read from the output.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Denial } from '@shared/domain/sandbox';
import type { Confinement } from '@shared/workers/exec';
import type { Wrapped } from './launch';
import { type Layout, refusalToLift } from './layout';
import { isWithin, realPath } from './paths';

const MAX_LINE_LENGTH = 2000;
/** Cargo names the path, and gives the cause this many lines later. */
const CAUSE_DISTANCE = 3;
const MAX_HOSTS = 3;

const isMac = process.platform === 'darwin';
const WRITE_FAILED = isMac ? /EPERM|operation not permitted/i : /EROFS|read-only file system/i;
const READ_FAILED = isMac ? WRITE_FAILED : /EACCES|permission denied/i;
const NETWORK_FAILED = new RegExp(
  [
    'ENOTFOUND|EAI_AGAIN|ENETUNREACH|network is unreachable|failure in name resolution|could not resolve host',
    'name or service not known|nodename nor servname|unknown ?host|dial tcp: lookup|GOPROXY=off|--offline',
    // uv wraps its lines, often in the middle of the system's own words.
    'could not transfer artifact|dns error',
  ].join('|'),
  'i',
);

export interface Scene {
  layout: Layout;
  network: Confinement['network'];
  cwd: string;
  /** A write to one of these is an attempt to download. */
  packageStores: string[];
  refusedHosts: ReturnType<Wrapped['refusedHosts']>;
}

function namedPath(line: string): string | undefined {
  return (/(?<!\w)['"`‘]([^'"`’]+)['"`’]/.exec(line) ?? /(?:^|\s)(\/[^:]*[^\s:])/.exec(line))?.[1];
}

function nearestExisting(file: string): string {
  return existsSync(file) || file === path.dirname(file) ? file : nearestExisting(path.dirname(file));
}

function networkDenial({ network }: Scene, subject = '', isListed = false): Denial {
  return { kind: 'network', subject, lift: network.open || network.offline || isListed ? null : 'network' };
}

async function writeDenial(lines: string[], scene: Scene): Promise<Denial | null> {
  const index = lines.findIndex((line) => WRITE_FAILED.test(line));
  if (index < 0) return null;
  const nearby = lines.slice(Math.max(0, index - CAUSE_DISTANCE), index + 1);
  const named = nearby.map(namedPath).findLast(Boolean);
  if (!named) return { kind: 'write', subject: '', lift: null };
  const subject = path.resolve(scene.cwd, named);
  if (!scene.network.open && scene.packageStores.some((store) => isWithin(store, subject))) return networkDenial(scene);
  const target = await realPath(nearestExisting(subject));
  return { kind: 'write', subject, lift: target && !refusalToLift(scene.layout, target) ? `write:${target}` : null };
}

function readDenial(lines: string[], { layout, cwd }: Scene): Denial | null {
  const named = lines.filter((line) => READ_FAILED.test(line)).join('\n');
  const files = [...layout.hidden, ...layout.credentials];
  const file = files.find((it) => named.includes(it)) ?? files.find((it) => named.includes(path.relative(cwd, it)));
  if (!file) return null;
  return { kind: 'read', subject: isWithin(cwd, file) ? path.relative(cwd, file) : file, lift: null };
}

/** `output` is empty for a command that passed, which may well print such errors on purpose. */
export async function findDenials(output: string, scene: Scene): Promise<Denial[]> {
  const lines = output.split('\n').map((line) => line.slice(0, MAX_LINE_LENGTH));
  const hosts = [...new Map(scene.refusedHosts.map(({ host, isListed }) => [host, isListed]))].slice(0, MAX_HOSTS);
  const denials = hosts.map(([host, isListed]) => networkDenial(scene, host, isListed));
  const ofFile = readDenial(lines, scene) ?? (await writeDenial(lines, scene));
  if (ofFile) denials.push(ofFile);
  const isNamed = denials.some(({ kind }) => kind === 'network');
  if (!isNamed && !scene.network.open && lines.some((line) => NETWORK_FAILED.test(line))) {
    denials.push(networkDenial(scene));
  }
  return denials;
}
