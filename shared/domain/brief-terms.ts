// The brief's closed lists, with their English words. They stand apart from its schemas, for thin clients.

export const sectionTitles = {
  purpose: 'Purpose',
  stack: 'Stack',
  modules: 'Modules',
  dataFlow: 'Data flow',
  dependencies: 'Dependencies',
  build: 'Build and test',
  risks: 'Risks',
};
export type BriefSection = keyof typeof sectionTitles;
export const briefSections = Object.keys(sectionTitles) as BriefSection[];

/** In the window's message format: `{count}` is filled in, and "|" parts the singular from the plural. */
export const noteTexts = {
  files: '{count} file | {count} files',
  buildTool: 'build tool',
  framework: 'framework',
  version: 'required version',
  container: 'container image',
  moreModules: '{count} smaller module is not listed | {count} smaller modules are not listed',
  design: 'design document',
  entryPoint: 'entry point',
  uses: 'uses',
  runtime: '{count} dependency | {count} dependencies',
  development: '{count} for development',
  format: 'checks the formatting',
  lint: 'lints',
  typecheck: 'checks the types',
  build: 'builds',
  test: 'runs the tests',
  start: 'starts it',
  tests: '{count} test file | {count} test files',
  ci: 'continuous integration',
  guide: 'guide for contributors',
  noTests: 'No test files were found',
  noTestCommand: 'No command that runs the tests was found, so tasks cannot run them by themselves',
  noLockfile: 'No lockfile pins the dependencies',
  noCi: 'No continuous integration was found',
  installScript: 'Installing runs a script',
  brokenManifest: 'A manifest cannot be read',
  largeFile: 'A source file of {count} lines',
};
export type BriefNote = keyof typeof noteTexts;
export const briefNotes = Object.keys(noteTexts) as BriefNote[];

export const doubtTexts = {
  noReadme: 'There is no README.',
  noManifest: 'No known manifest was found.',
  partial: 'The project is too large to list in full.',
  detectedOnly: 'It holds detected facts only.',
  outdated: 'Key files have changed since the model wrote.',
  dropped: 'Many of the model’s claims had no file, and were dropped.',
  unsure: 'The model was unsure.',
};
export type Doubt = keyof typeof doubtTexts;
export const doubts = Object.keys(doubtTexts) as Doubt[];

export const confidenceLevels = ['low', 'medium', 'high'] as const;
export type ConfidenceLevel = (typeof confidenceLevels)[number];

/** A claim in English, without its subject and its file. */
export function describeClaim({ note, count = 0, text }: { note?: BriefNote; count?: number; text: string }): string {
  const [singular = '', plural = singular] = note ? noteTexts[note].split(' | ') : [];
  return [(count === 1 ? singular : plural).replace('{count}', String(count)), text].filter(Boolean).join(': ');
}

export function placeOf({ path, line }: { path: string; line?: number }): string {
  return line ? `${path}:${line}` : path;
}
