import Type from 'typebox';
import { ProjectAccess } from '../domain/access';
import { Project } from '../domain/project';
import { exactly } from '../domain/schema';
import { method } from './define';

export const accessApi = {
  /** Each given field replaces the saved one. It holds from each task's next call. */
  'access.update': method(
    { projectId: Type.String(), changes: exactly(Type.Partial(ProjectAccess).properties) },
    Project,
  ),
};
