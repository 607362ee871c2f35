import fs from 'node:fs/promises';
import { ForgeError } from '@shared/errors';
import { Git } from '@shared/node/git';
import { statOf } from '../files/entry';

export async function createWorkspace(root: string, withGit: boolean, env: Record<string, string>): Promise<void> {
  const there = await statOf(root);
  if (!there) await fs.mkdir(root);
  else if (!there.isDirectory() || (await fs.readdir(root)).length > 0) {
    throw new ForgeError('INVALID_INPUT', `${root} is there already, and is not an empty folder.`, {
      detail: 'Choose another name, or open that folder as it is.',
    });
  }
  if (withGit) await Git.in(root, env).run(['init', '--quiet']);
}
