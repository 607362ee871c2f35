import Type from 'typebox';
import { Revealed } from '../domain/files';
import { method } from './define';
import { taskId } from './tasks';

/** With a task that has a worktree, that task's files. */
const where = { projectId: Type.String({ maxLength: 100 }), taskId: Type.Optional(taskId) };
const path = Type.String({ minLength: 1, maxLength: 4096 });

export const filesApi = {
  /** Shows a file or a folder in the file manager of the broker's machine. */
  'files.reveal': method({ ...where, path }, Revealed, { needs: 'edit' }),
};
