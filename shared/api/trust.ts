import Type from 'typebox';
import { TrustReport } from '../domain/trust-report';
import { method } from './define';

export const trustApi = {
  /** Reads the project's files afresh, and runs none of them. */
  'trust.report': method({ projectId: Type.String() }, TrustReport, { needs: 'read', onlyLooks: true }),
};
