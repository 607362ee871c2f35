// What an action takes away is pinned first. A ref's name says all there is to know of it:
// refs/forgepilot/kept/<time>-<action>/ and then files, staged, branch/<name>, remote/<name> or tag/<name>.
import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { KeptWork } from '@shared/domain/git-actions';
import type { Git } from '@shared/node/git';
import type { Repository } from '../repository/repository';
import { nulTerminated, type TreeItem } from '../repository/trees';
import { nameSome } from '../wording';
import { MAX_SUBJECT_LENGTH } from './log';
import { fitPage } from './pages';
import { queryRefs } from './refs';

export const KEPT = 'refs/forgepilot/kept/';

export interface Keepsakes {
  /** Files and links on disk, from the top of the repository. */
  files?: string[];
  /** Versions that only the index holds. */
  staged?: TreeItem[];
  refs?: { kind: 'branch' | 'remote' | 'tag'; name: string; id: string }[];
}

export function holdsAnything({ files = [], staged = [], refs = [] }: Keepsakes): boolean {
  return files.length + staged.length + refs.length > 0;
}

export async function withEmptyIndex<Value>({ git }: Repository, use: (git: Git) => Promise<Value>): Promise<Value> {
  const folder = await fs.mkdtemp(path.join(tmpdir(), 'forgepilot-index-'));
  try {
    return await use(
      git
        .withVariables({ GIT_INDEX_FILE: path.join(folder, 'index') })
        .withSettings({ 'core.sparseCheckout': 'false' }),
    );
  } finally {
    await fs.rm(folder, { recursive: true, force: true });
  }
}

/** A commit of these files alone, so that restoring it touches no other. */
function commitFiles(repository: Repository, flags: string[], lines: string[], paths: string[]): Promise<string> {
  return withEmptyIndex(repository, async (git) => {
    await git.run(['update-index', '-z', ...flags], { input: nulTerminated(lines) });
    return git.text(['commit-tree', await git.text(['write-tree'])], { input: `${nameSome(paths)}\n` });
  });
}

/** Newest first. */
export async function listKept(repository: Repository, within = ''): Promise<KeptWork[]> {
  const rows = await queryRefs(
    repository,
    ['refname', 'objectname', '*objectname', 'subject'],
    ['--sort=-refname', KEPT + within],
  );
  return rows.flatMap(([ref = '', object = '', peeled, subject = '']) => {
    const id = ref.slice(KEPT.length);
    const [, stamp, action = '', kind, name = ''] =
      /^(\d{8}T\d{9})-(\w+)\/(files|staged|branch|remote|tag)(?:\/(.+))?$/.exec(id) ?? [];
    if (!stamp) return [];
    const time = stamp.replace(/(....)(..)(..)T(..)(..)(..)(...)/, '$1-$2-$3T$4:$5:$6.$7Z');
    return {
      id,
      ref,
      time,
      action,
      kind: kind as KeptWork['kind'],
      name,
      commit: peeled || object,
      subject: clipEnd(subject, MAX_SUBJECT_LENGTH),
    };
  });
}

export async function keep(repository: Repository, action: string, keepsakes: Keepsakes): Promise<KeptWork[]> {
  if (!holdsAnything(keepsakes)) return [];
  const { files = [], staged = [], refs = [] } = keepsakes;
  const pins = refs.map(({ kind, name, id }) => `${kind}/${name} ${id}`);
  if (files.length > 0) pins.push(`files ${await commitFiles(repository, ['--add', '--stdin'], files, files)}`);
  if (staged.length > 0) {
    const lines = staged.map(({ mode, id, path: file }) => `${mode} ${id}\t${file}`);
    pins.push(
      `staged ${await commitFiles(
        repository,
        ['--index-info'],
        lines,
        staged.map((item) => item.path),
      )}`,
    );
  }
  const folder = `${new Date().toISOString().replace(/[-:.Z]/g, '')}-${action}/`;
  await repository.git.run(['update-ref', '--stdin'], {
    input: pins.map((pin) => `create ${KEPT}${folder}${pin}\n`).join(''),
  });
  return fitPage(await listKept(repository, folder));
}
