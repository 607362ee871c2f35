import type { ToolHandlers } from '@shared/tools';
import type { ExecScope } from '@shared/workers/exec';
import { createFile, deleteFile, editFile, renameFile, restoreFile } from './editing';
import { getGitDiff, getGitLog, getGitStatus } from './git';
import { applyPatch } from './patching';
import { getCommandOutput, readFile } from './reading';

export const toolHandlers: ToolHandlers<'exec', ExecScope> = {
  read_file: readFile,
  get_git_status: getGitStatus,
  get_git_diff: getGitDiff,
  get_git_log: getGitLog,
  get_command_output: getCommandOutput,
  create_file: createFile,
  edit_file: editFile,
  apply_patch: applyPatch,
  delete_file: deleteFile,
  rename_file: renameFile,
  restore_file: restoreFile,
};
