import type { Check, ProjectFacts } from '@shared/domain/project';
import { checkKinds } from '@shared/domain/vocabulary';
import type { FileList } from '../file-list';
import { countLanguages } from './languages';
import { make } from './make';
import { ManifestFolder } from './manifest-folder';
import { node } from './node';
import { python } from './python';
import { cargo, go, gradle, maven, type Toolchain } from './toolchains';

/** make comes last, because it only fills the gaps that the others leave. */
const toolchains: Toolchain[] = [node, cargo, go, python, maven, gradle, make];

/** Reads manifests, and runs nothing. */
export async function detect(
  root: string,
  files: FileList,
  mayRead?: (name: string) => boolean,
): Promise<ProjectFacts> {
  const folder = await ManifestFolder.open(root, mayRead);
  const buildTools: string[] = [];
  const checks: Check[] = [];
  for (const toolchain of toolchains) {
    const found = await toolchain({ folder, paths: files.paths, checksSoFar: checks });
    buildTools.push(...(found?.tools ?? []));
    checks.push(...(found?.checks ?? []));
  }
  const tooLarge = { path: '.', message: 'The folder holds too many files to list; the counts cover a part of it.' };
  return {
    fileCount: files.paths.length,
    languages: countLanguages(files.paths),
    buildTools,
    checks: checkKinds.flatMap((kind) => checks.filter((check) => check.kind === kind)),
    problems: [...folder.problems, ...(files.complete ? [] : [tooLarge])],
  };
}
