// Puts Istanbul's counters into the TypeScript itself, so that bundles and unit tests count the same statements and no
// source map is needed.
import path from 'node:path';
import { createInstrumenter } from 'istanbul-lib-instrument';
import { root } from '../bootstrap/run.js';

export const measuredFolders = ['main', 'workers', 'shared'];

const recorder = path.join(import.meta.dirname, 'recorder.js');
const instrumenter = createInstrumenter({ esModules: true, parserPlugins: ['typescript'] });

/** @param {string} file Relative to the repository. */
export function isMeasured(file) {
  return measuredFolders.includes(file.split(path.sep)[0] ?? '') && /(?<!\.d)\.ts$/.test(file);
}

/**
 * @param {string} source
 * @param {string} file
 */
export function instrument(source, file) {
  const code = instrumenter.instrumentSync(source, file);
  return { code, statements: instrumenter.lastFileCoverage().statementMap };
}

/**
 * @param {string} folder Where each process leaves its counts. It is built in, because workers inherit few variables.
 * @returns {import('vite').Plugin}
 */
export function countingPlugin(folder) {
  return {
    name: 'coverage-counters',
    enforce: 'pre',
    transform(source, id) {
      if (path.resolve(id) === recorder) return `${source}\nrecordInto(${JSON.stringify(folder)});`;
      const file = path.relative(root, id);
      if (isMeasured(file)) return `import ${JSON.stringify(recorder)};\n${instrument(source, file).code}`;
    },
  };
}
