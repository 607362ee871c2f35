import type { FileEntry } from '../catalog/entry';
import type { Patience } from '../context/patience';
import { shareOf } from '../context/roles';
import { countLanguages } from '../detection/languages';
import type { View } from '../view';

/** A reader takes in no more at a glance, and the largest hold most of the code. */
export const MAX_MODULES = 14;
/** A folder with this share of the code says too little as one module, so its subfolders stand for it. */
const SPLIT_SHARE = 0.6;
const MAX_SPLITS = 8;
/** In a larger one, a folder with a single script is no module. */
const SMALL_PROJECT_FILES = 30;
const FILES_PER_TURN = 1000;

const manifestName =
  /^(package\.json|cargo\.toml|go\.mod|pyproject\.toml|requirements\.txt|pom\.xml|build\.gradle(\.kts)?)$/i;
const buildFileName = /^(gnumakefile|makefile|cmakelists\.txt|dockerfile|setup\.(py|cfg)|pnpm-workspace\.yaml)$/i;
const readmeName = /^readme(\.(md|markdown|rst|txt|adoc))?$/i;
const designDocument = /^(docs?\/)?(architecture|design|overview)\.(md|rst|txt)$/i;
const testPath = /(^|\/)(_*tests?_*|specs?|e2e)\/|(^|\/)test_|[._-](test|spec)s?\.|[a-z]Tests?\.\w+$/;

export interface Module {
  /** Empty for the project's own folder. */
  folder: string;
  /** Its source, without tests, examples and copies of other projects. */
  code: FileEntry[];
  manifests: FileEntry[];
  readme?: FileEntry;
}

export interface Layout {
  root: Module;
  /** The largest first, and all of them. */
  modules: Module[];
  tests: FileEntry[];
  /** Those whose change makes a brief outdated. */
  keyFiles: FileEntry[];
  designDocuments: FileEntry[];
}

export const nameOf = ({ path: file }: FileEntry): string => file.slice(file.lastIndexOf('/') + 1);
const folderOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** `own` holds the files that lie directly in `folder`. */
function splitFolder(folder: string, code: FileEntry[]): { own: FileEntry[]; below: [string, FileEntry[]][] } {
  const start = folder ? folder.length + 1 : 0;
  const groups = Map.groupBy(code, (file) => file.path.slice(0, Math.max(0, file.path.indexOf('/', start))));
  return { own: groups.get('') ?? [], below: [...groups].filter(([name]) => name !== '') };
}

/** Top folders, but in place of `src/`, `packages/` or `src/main/java/org/` the folders below. */
function findModules(code: FileEntry[], packages: Set<string>): Map<string, FileEntry[]> {
  const found = new Map(splitFolder('', code).below);
  const settled = new Set<string>();
  const holdsPackages = (folder: string): boolean =>
    !packages.has(folder) && [...packages].some((inner) => inner.startsWith(`${folder}/`));
  for (let splits = 0; splits < MAX_SPLITS; splits++) {
    const next = [...found].find(
      ([folder, { length }]) =>
        !settled.has(folder) &&
        (holdsPackages(folder) || (length > code.length * SPLIT_SHARE && !packages.has(folder))),
    );
    if (!next) break;
    const [folder, files] = next;
    const { own, below } = splitFolder(folder, files);
    settled.add(folder);
    if (own.length > 0) found.set(folder, own);
    else found.delete(folder);
    for (const [name, held] of below) found.set(name, held);
  }
  return found;
}

async function readLayout(files: readonly FileEntry[], patience: Patience): Promise<Layout> {
  const [code, tests, described]: [FileEntry[], FileEntry[], FileEntry[]] = [[], [], []];
  for (const [place, file] of files.entries()) {
    if (place % FILES_PER_TURN === 0) await patience.giveWay();
    if (file.omitted !== null) continue;
    if (manifestName.test(nameOf(file)) || readmeName.test(nameOf(file))) described.push(file);
    else if (testPath.test(file.path)) tests.push(file);
    else if (!file.path.startsWith('.') && shareOf(file.path, '') === 1) code.push(file);
  }
  const describing = Map.groupBy(described, (file) => folderOf(file.path));
  const moduleOf = (folder: string, held: FileEntry[]): Module => ({
    folder,
    code: held,
    manifests: describing.get(folder)?.filter((file) => manifestName.test(nameOf(file))) ?? [],
    readme: describing.get(folder)?.find((file) => readmeName.test(nameOf(file))),
  });
  const packages = new Set(
    described
      .filter((file) => manifestName.test(nameOf(file)) && !testPath.test(file.path))
      .map((file) => folderOf(file.path)),
  );
  const root = moduleOf('', code);
  const modules = [...findModules(code, packages)]
    .filter(([folder, { length }]) => length > 1 || code.length < SMALL_PROJECT_FILES || packages.has(folder))
    .map(([folder, held]) => moduleOf(folder, held))
    .sort((one, other) => other.code.length - one.code.length || (one.folder < other.folder ? -1 : 1));
  const designDocuments = files.filter((file) => designDocument.test(file.path));
  // By name, so that one module's outgrowing another changes no digest.
  const listed = modules.slice(0, MAX_MODULES).sort((one, other) => (one.folder < other.folder ? -1 : 1));
  const keyFiles = [
    ...[root, ...listed].flatMap(({ manifests, readme }) => [...(readme ? [readme] : []), ...manifests]),
    ...designDocuments,
    ...files.filter((file) => buildFileName.test(file.path)),
  ];
  const testCode = tests.filter((file) => countLanguages([file.path]).length > 0);
  return { root, modules, tests: testCode, keyFiles, designDocuments };
}

const layouts = new WeakMap<readonly FileEntry[], Promise<Layout>>();

/** From the files' names alone. */
export function layoutOf({ files }: View, patience: Patience): Promise<Layout> {
  const layout = layouts.get(files) ?? readLayout(files, patience);
  layouts.set(files, layout);
  return layout;
}
