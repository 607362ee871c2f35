// What an action takes away is pinned first. A ref's name says all there is to know of it:
// refs/forgepilot/kept/<time>-<action>/ and then files, staged, branch/<name>, remote/<name> or tag/<name>.
import fs from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { KeptWork } from '@shared/domain/git-actions';
import type { Git } from '@shared/node/git';
import { NO_CONVERSION } from '../repository/private-git';
import type { Repository } from '../repository/repository';
import { nulTerminated, type TreeItem } from '../repository/trees';
import { nameSome } from '../wording';
import { MAX_SUBJECT_LENGTH } from './log';
import { fitPage } from './pages';
import { queryRefs } from './refs';

export const KEPT = 'refs/forgepilot/kept/';

/** The settings that describe a repository's disk, which may be of another kind than the temporary folder's. */
const diskDefaults: Record<string, string> = {
  'core.fileMode': 'true',
  'core.symlinks': 'true',
  'core.ignoreCase': 'false',
  'core.sharedRepository': 'umask',
};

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

/**
 * Reads and writes files byte for byte. The repository's attributes would change line ends, and a filter can drop
 * content, such as a notebook's results. Only a git directory's own attributes outrank them, so it gets another.
 */
async function withoutConversion({ git, commonDir }: Repository, folder: string): Promise<Git> {
  const exact = git.withVariables({ GIT_DIR: folder, GIT_OBJECT_DIRECTORY: path.join(commonDir, 'objects') });
  await exact.run(['init', '--quiet', `--object-format=${await git.text(['rev-parse', '--show-object-format'])}`]);
  await fs.mkdir(path.join(folder, 'info'), { recursive: true });
  await fs.writeFile(path.join(folder, 'info', 'attributes'), NO_CONVERSION);
  const settings = { ...diskDefaults };
  for (const [key, usual] of Object.entries(diskDefaults)) settings[key] = (await git.configured(key)) || usual;
  return exact.withSettings(settings);
}

/** What is kept as `files` is as it was on disk, and what is kept as `staged` as git stores it. */
export async function withEmptyIndex<Value>(
  repository: Repository,
  kind: KeptWork['kind'],
  use: (git: Git) => Promise<Value>,
): Promise<Value> {
  const folder = await fs.mkdtemp(path.join(tmpdir(), 'forgepilot-index-'));
  try {
    const git = kind === 'files' ? await withoutConversion(repository, folder) : repository.git;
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
function commitFiles(
  repository: Repository,
  kind: 'files' | 'staged',
  lines: string[],
  paths: string[],
): Promise<string> {
  const flags = kind === 'files' ? ['--add', '--stdin'] : ['--index-info'];
  return withEmptyIndex(repository, kind, async (git) => {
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
  if (files.length > 0) pins.push(`files ${await commitFiles(repository, 'files', files, files)}`);
  if (staged.length > 0) {
    const lines = staged.map(({ mode, id, path: file }) => `${mode} ${id}\t${file}`);
    const paths = staged.map((item) => item.path);
    pins.push(`staged ${await commitFiles(repository, 'staged', lines, paths)}`);
  }
  const folder = `${new Date().toISOString().replace(/[-:.Z]/g, '')}-${action}/`;
  await repository.git.run(['update-ref', '--stdin'], {
    input: pins.map((pin) => `create ${KEPT}${folder}${pin}\n`).join(''),
  });
  return fitPage(await listKept(repository, folder));
}
