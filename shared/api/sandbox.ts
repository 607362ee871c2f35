import Type from 'typebox';
import { SandboxStatus } from '../domain/sandbox';
import { method } from './define';

export const sandboxApi = {
  'sandbox.status': method({ projectId: Type.String() }, SandboxStatus),
};
