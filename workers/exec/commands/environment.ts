import path from 'node:path';
import { findPythonPaths } from '../worktree/python';

export const unattended = {
  CI: 'true',
  // The gate takes a plain `npx` for a wrapper, so it must not download.
  npm_config_yes: 'false',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_EDITOR: 'false',
  GIT_TERMINAL_PROMPT: '0',
  GH_PROMPT_DISABLED: '1',
  GCM_INTERACTIVE: 'never',
  PIP_NO_INPUT: '1',
  PYTHONUNBUFFERED: '1',
  // Cached bytecode hides an edit of the same size in the same second, and would land in the user's environment.
  PYTHONDONTWRITEBYTECODE: '1',
};

/** These would open a prompt, or lead a command's git from the worktree to the user's checkout. */
const dropped = /^((GIT|SSH)_ASKPASS|FORCE_COLOR|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX))$/;
/** In a folder that worktrees share, Cargo takes another task's output for this one's, and broken code passes. */
const sharedBuildFolder = /^CARGO_(BUILD_)?(TARGET|BUILD)_DIR$/;

export async function commandEnvironment(
  given: Record<string, string>,
  root: string,
  cwd: string,
): Promise<Record<string, string>> {
  const env = Object.fromEntries(
    Object.entries(given).filter(([name]) => !dropped.test(name) && !sharedBuildFolder.test(name)),
  );
  const prepend = (variable: string, folders: string[]): void => {
    // Windows spells it "Path".
    const name = Object.keys(env).find((key) => key.toUpperCase() === variable) ?? variable;
    if (folders.length > 0) env[name] = [...folders, env[name]].filter(Boolean).join(path.delimiter);
  };
  const python = await findPythonPaths(root);
  prepend('PATH', python.programs);
  prepend('PYTHONPATH', python.modules);
  return { ...env, ...(python.environment && { VIRTUAL_ENV: python.environment }), ...unattended, PWD: cwd };
}
