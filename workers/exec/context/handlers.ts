import type { Handlers } from '@shared/rpc/peer';
import type { ExecContextProtocol } from '@shared/workers/exec-context';
import { readExcerpt } from './excerpts';
import { findInstructions, readInstructions } from './instructions';

export const contextHandlers: Handlers<ExecContextProtocol> = {
  findInstructions: ({ scope, folders }) => findInstructions(scope, folders),
  readInstructions: ({ scope, paths }) => readInstructions(scope, paths),
  readExcerpt: ({ scope, ...wanted }) => readExcerpt(scope, wanted),
};
