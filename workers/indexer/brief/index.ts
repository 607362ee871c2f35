import { createHash } from 'node:crypto';
import type { Doubt } from '@shared/domain/brief-terms';
import { shownPaths } from '@shared/domain/shown-paths';
import type { Handlers } from '@shared/rpc/peer';
import type { BriefFacts, BriefProtocol, BriefState } from '@shared/workers/indexer-brief';
import type { FileEntry } from '../catalog/entry';
import { Patience } from '../context/patience';
import { detect } from '../detection';
import { ManifestFolder } from '../detection/manifest-folder';
import { withView } from '../indexes';
import type { View } from '../view';
import { type Layout, layoutOf, MAX_MODULES } from './layout';
import { type Described, describeModule } from './manifests';
import { entryPointsOf, type Fact, frontOf, moduleFact, purposeFacts, usesFacts } from './structure';
import { countLines, textOf } from './text';
import { buildFacts, dependencyFacts, riskFacts, stackFacts, type Survey } from './tooling';

/** For sampling imports. Someone is looking at an empty page meanwhile. */
const GATHERING_MS = 1500;
/** Prose that explains the project gets this many times the room of any other file. */
const PROSE_WEIGHT = 4;
/** Less than this shows only a file's imports. */
const MIN_EXCERPT_LENGTH = 700;

function stateOf(view: View, { keyFiles, modules }: Layout): BriefState {
  const digest = createHash('sha256').update(JSON.stringify(modules.map(({ folder }) => folder).sort()));
  for (const file of keyFiles) digest.update(`\0${file.path}\0${textOf(view, file)}`);
  return { keyDigest: digest.digest('hex'), fileCount: view.files.length };
}

async function describeModules(view: View, layout: Layout): Promise<{ root: Described; modules: Described[] }> {
  const listed = layout.modules.slice(0, MAX_MODULES);
  const modules = await Promise.all(listed.map((module) => describeModule(view, module)));
  return { root: await describeModule(view, layout.root), modules };
}

async function gather(view: View): Promise<BriefFacts> {
  const patience = new Patience(GATHERING_MS);
  const layout = await layoutOf(view, patience);
  // Before anything is read, so that an edit made meanwhile makes the result outdated.
  const state = stateOf(view, layout);
  const { root, modules } = await describeModules(view, layout);
  const isShown = shownPaths(view.scope.patterns);
  const files = { paths: view.files.map(({ path }) => path), complete: view.isComplete };
  const [detected, topFolder] = [
    await detect(view.root, files, isShown),
    await ManifestFolder.open(view.root, isShown),
  ];
  const survey: Survey = { view, layout, root, modules, detected, topFolder };
  const unlisted = layout.modules.slice(MAX_MODULES);
  const facts: Fact[] = [
    ...purposeFacts(view, root),
    ...stackFacts(survey),
    ...modules.flatMap((module) => moduleFact(view, module)),
    ...unlisted.slice(0, 1).map((module): Fact => {
      const path = frontOf(module)?.path ?? '';
      return { section: 'modules', subject: '', text: '', note: 'moreModules', count: unlisted.length, path };
    }),
    ...layout.designDocuments.map(({ path }): Fact => ({
      section: 'dataFlow',
      subject: '',
      text: '',
      note: 'design',
      path,
    })),
    ...entryPointsOf(view, root, modules).map(({ path }): Fact => ({
      section: 'dataFlow',
      subject: '',
      text: '',
      note: 'entryPoint',
      path,
    })),
    ...(await usesFacts(view, modules, patience)),
    ...dependencyFacts(survey),
    ...buildFacts(survey),
    ...riskFacts(survey),
  ];
  const doubts: (Doubt | false)[] = [
    !root.readme && 'noReadme',
    detected.buildTools.length === 0 && [root, ...modules].every(({ declared }) => !declared[0]) && 'noManifest',
    !view.isComplete && 'partial',
  ];
  return {
    ...state,
    claims: facts.filter(({ path }) => view.get(path)).map((fact) => ({ ...fact, source: 'detected' })),
    doubts: doubts.filter((doubt) => doubt !== false),
  };
}

/** Whole lines only, since no mask knows half a secret. Blank lines and overlong ones tell a model nothing. */
function excerptOf(text: string, maxLength: number): string {
  let excerpt = '';
  for (const [index, line] of text
    .slice(0, maxLength * 4)
    .split('\n')
    .entries()) {
    const numbered = line.trim() && line.length < MIN_EXCERPT_LENGTH ? `${index + 1}\t${line}\n` : '';
    if (excerpt.length + numbered.length > maxLength) break;
    excerpt += numbered;
  }
  return excerpt.trimEnd();
}

async function excerpts(view: View, maxLength: number): Promise<{ path: string; text: string }[]> {
  const layout = await layoutOf(view, new Patience(Infinity));
  const { root, modules } = await describeModules(view, layout);
  const prose = [root.readme ?? [], layout.designDocuments].flat();
  const fronts = [...modules, root].flatMap((module) => frontOf(module) ?? []);
  const wanted = new Set([...prose, ...entryPointsOf(view, root, modules), ...root.manifests, ...fronts]);
  const weightOf = (file: FileEntry): number => (prose.includes(file) ? PROSE_WEIGHT : 1);
  let [room, weights] = [maxLength, [...wanted].reduce((sum, file) => sum + weightOf(file), 0)];
  return [...wanted].flatMap((file) => {
    const share = Math.max(MIN_EXCERPT_LENGTH, (room * weightOf(file)) / weights);
    const text = share > room ? '' : excerptOf(textOf(view, file), share);
    [room, weights] = [room - text.length, weights - weightOf(file)];
    return text ? [{ path: file.path, text }] : [];
  });
}

export const briefHandlers: Handlers<BriefProtocol> = {
  checkBrief: ({ scope, paths }) =>
    withView(scope, async (view) => ({
      ...stateOf(view, await layoutOf(view, new Patience(Infinity))),
      // From the disk, since the index may not have heard of a deletion yet.
      lines: paths.map((path) => {
        const file = view.get(path);
        const content = file && view.read(file);
        return content ? countLines(content.toString('latin1')) : null;
      }),
    })),
  gatherBrief: ({ scope }) => withView(scope, gather),
  excerptsForBrief: ({ scope, maxLength }) => withView(scope, (view) => excerpts(view, maxLength)),
};
