import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';

/**
 * Holds a copy of each skill that the task has loaded, which its commands can read and not change. The originals stay
 * hidden, since they lie beside credentials, as in `~/.claude`, or in the data folder.
 */
export const skillCopiesOf = ({ folders }: ExecScope): string => path.join(folders.task, 'skills');
