import { field } from './manifest-folder';
import { check, type Toolchain } from './toolchains';

const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'Pipfile', 'tox.ini'];
const pytestFiles = ['pytest.ini', '.pytest.ini', 'pytest.toml', 'conftest.py'];
const pytestSection = /^\[(tool:)?pytest\]/im;
const testFile = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/i;
const testFileAtTop = /^(tests?\/)?(test_[^/]*|[^/]*_test)\.py$/i;

/** Tools that keep the project's environment, and so must be the ones to start pytest. */
const managerOfLockfile = { 'uv.lock': 'uv', 'poetry.lock': 'poetry', 'pdm.lock': 'pdm', 'Pipfile.lock': 'pipenv' };

export const python: Toolchain = async ({ folder, paths, checksSoFar }) => {
  const pyproject = await folder.toml('pyproject.toml');
  const sharedSettings = [await folder.text('setup.cfg'), await folder.text('tox.ini')];
  const isConfigured =
    folder.find(...pytestFiles) ??
    field(pyproject, 'tool', 'pytest') ??
    sharedSettings.find((text) => text && pytestSection.test(text));
  // Projects in other languages keep Python scripts too, so a file's name counts only where nothing else tests.
  const namedTests = folder.find(...manifests) ? testFile : testFileAtTop;
  const hasTests = !checksSoFar.some(({ kind }) => kind === 'test') && paths.some((path) => namedTests.test(path));

  const manager = Object.entries(managerOfLockfile).find(([lockfile]) => folder.find(lockfile))?.[1];
  const tools = manager ? [manager] : [];
  if (!isConfigured && !hasTests) return { tools, checks: [] };
  // "-m" puts the current folder on the import path, ahead of a copy of the project that is installed.
  const test = manager
    ? check('test', manager, 'run', 'pytest')
    : check('test', process.platform === 'win32' ? 'python' : 'python3', '-m', 'pytest');
  return { tools: [...tools, 'pytest'], checks: [test] };
};
