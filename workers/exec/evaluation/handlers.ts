import fs from 'node:fs/promises';
import path from 'node:path';
import type { Handlers } from '@shared/rpc/peer';
import type { ExecEvaluationProtocol } from '@shared/workers/exec-evaluation';
import { findClone, listInstances, readInstance } from './instances';
import { listPredictions, writePrediction } from './predictions';
import { createEvaluationProject, probeToolchain, removeEvaluationFiles } from './projects';

export const evaluationHandlers: Handlers<ExecEvaluationProtocol> = {
  probeToolchain: ({ env, ...command }) => probeToolchain(command, env),
  createEvaluationProject: ({ root, env, source }) => createEvaluationProject(root, env, source).then(() => null),
  writeHiddenTests: ({ root, file, content }) =>
    fs.writeFile(path.join(root, file), content, { flag: 'wx' }).then(() => null),
  removeEvaluationFiles: ({ scope, folders }) => removeEvaluationFiles(scope, folders).then(() => null),

  listInstances: ({ file }) => listInstances(file),
  readInstance: ({ file, id }) => readInstance(file, id),
  findClone: ({ folder, repository }) => findClone(folder, repository),
  listPredictions,
  writePrediction: ({ id, patchFile, ...target }) => writePrediction(target, id, patchFile).then(() => null),
};
