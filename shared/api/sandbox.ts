import Type from 'typebox';
import { Job, SandboxStatus } from '../domain/sandbox';
import { anyoneLooks, method } from './define';

export const sandboxApi = {
  'sandbox.status': method({ projectId: Type.String() }, SandboxStatus, anyoneLooks),
  /** The background jobs that are running: the tenant's, or one task's. */
  'sandbox.jobs': method({ taskId: Type.Optional(Type.String()) }, Type.Array(Job), anyoneLooks),
  /** Returns the job once its processes are gone. */
  'sandbox.stopJob': method({ taskId: Type.String(), id: Type.String() }, Job, { needs: 'anyone' }),
};
