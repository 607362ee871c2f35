// Where a plugin comes from, checked before anything is read or contacted.
import path from 'node:path';
import type { PluginSource } from '@shared/domain/plugin';
import { isGitAddress } from '@shared/domain/plugin-terms';
import { ForgeError } from '@shared/errors';
import { isLoopback } from '@shared/node/loopback';
import type { StageParams } from '@shared/workers/exec-plugins';

type Remote = StageParams['remote'];

const sshShorthand = /^\w[\w.-]*@\w[\w.-]*:(?!:)[^\s-]\S*$/;
/** What a browser shows for a folder of a repository. */
const gitHubFolder = /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/tree\/([^/]+)\/?([^?#%]*)$/;

function remoteOf(location: string): NonNullable<Remote> {
  if (sshShorthand.test(location)) return { url: location, local: false, protocol: 'ssh' };
  // A URL parser and git's own disagree about backslashes and white space, and so about the host.
  const url = /^(https?|ssh|file):\/\/[^\s\\]+$/.test(location) ? URL.parse(location) : null;
  if (!url || url.hostname.startsWith('-') || (url.protocol === 'file:' && !/^file:\/\/\/(?!\/)/.test(location))) {
    throw new ForgeError('INVALID_INPUT', 'Plugins are fetched by https, http, ssh and file URLs only.', {
      detail: 'Give one such as https://example.com/plugin.git.',
    });
  }
  const protocol = url.protocol.slice(0, -1);
  if (url.password || /[?#]/.test(location) || (url.username && protocol !== 'ssh')) {
    throw new ForgeError('INVALID_INPUT', 'The URL holds a password, a user name, a "?" or a "#".', {
      detail: "Leave it out. Git's credential helper or your ssh agent signs you in, and a ref is given by itself.",
    });
  }
  // The user's ssh settings can send any name anywhere.
  return { url: location, protocol, local: protocol === 'file' || (protocol !== 'ssh' && isLoopback(url.hostname)) };
}

function checkedRef(ref: string): string {
  // Git would read more than a name into a leading "-", "+" or "^", a ":" or a "*".
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_./@+-]*$/u.test(ref) && !ref.includes('..')) return ref;
  throw new ForgeError('INVALID_INPUT', `"${ref}" is not a branch, a tag or a commit.`);
}

function checkedSubfolder(given: string): string {
  const subfolder = path.posix.join('.', given.replaceAll('\\', '/')).replace(/\/$/, '');
  if (subfolder.split('/')[0] !== '..') return subfolder === '.' ? '' : subfolder;
  throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `The subfolder ${given} leads out of the source.`);
}

/** A folder is copied as it is. With a ref, it is fetched from like any repository. */
export function resolveSource(given: PluginSource): Pick<StageParams, 'source' | 'remote' | 'fallbackName'> {
  const [, location = given.location.trim(), linkedRef, linkedFolder] = gitHubFolder.exec(given.location.trim()) ?? [];
  const ref = given.ref?.trim() || linkedRef;
  const subfolder = checkedSubfolder(given.subfolder?.trim() || linkedFolder || '');
  const source = { location, ...(ref && { ref: checkedRef(ref) }), ...(subfolder && { subfolder }) };
  const fallbackName =
    (subfolder || location)
      .split(/[/\\:]/)
      .findLast(Boolean)
      ?.replace(/\.git$/, '') ?? '';
  if (isGitAddress(location)) return { source, remote: remoteOf(location), fallbackName };
  if (!path.isAbsolute(location) || /^[/\\]{2}/.test(location)) {
    throw new ForgeError('INVALID_INPUT', 'The source is neither a git URL nor the whole path of a folder.', {
      detail: 'Give one such as https://example.com/plugin.git.',
    });
  }
  return { source, remote: ref ? { url: location, local: true, protocol: 'file' } : null, fallbackName };
}
