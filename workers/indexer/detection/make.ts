import { type CheckKind, checkKinds } from '@shared/domain/vocabulary';
import { check, type Toolchain } from './toolchains';

/** Best first. A plain `format` target rewrites files, so it is no check. */
const targetsOf: Record<CheckKind, string[]> = {
  format: ['format-check', 'check-format', 'fmt-check', 'check-fmt'],
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check'],
  build: ['build', 'all'],
  test: ['test', 'tests', 'check'],
};

/** The names before a rule's colon. Recipes, comments and assignments such as `a := b` do not match. */
const rule = /^(?!\t)([^:#=\r\n]+):(?!:*=)/gm;

export const make: Toolchain = async ({ folder, checksSoFar }) => {
  const name = folder.find('GNUmakefile', 'makefile');
  const text = name && (await folder.text(name));
  if (text === undefined) return null;
  const targets = [...text.matchAll(rule)].flatMap(([, names = '']) => names.trim().split(/\s+/));
  const checks = checkKinds
    .filter((kind) => !checksSoFar.some((found) => found.kind === kind))
    .flatMap((kind) => {
      const target = targetsOf[kind]
        // Beside another toolchain, "all" tends to format, install or release as well.
        .filter((wanted) => wanted !== 'all' || checksSoFar.length === 0)
        .map((wanted) => targets.find((name) => name.toLowerCase() === wanted))
        .find(Boolean);
      return target ? [check(kind, 'make', target)] : [];
    });
  return { tools: ['make'], checks };
};
