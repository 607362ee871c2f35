import Type from 'typebox';
import { TrustReport } from '../domain/trust-report';
import { method, readerLooks } from './define';

export const trustApi = {
  /** Reads the project's files afresh, and runs none of them. */
  'trust.report': method({ projectId: Type.String() }, TrustReport, readerLooks),
};
