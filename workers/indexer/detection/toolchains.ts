import type { Check } from '@shared/domain/project';
import type { CheckKind } from '@shared/domain/vocabulary';
import { field, type ManifestFolder } from './manifest-folder';

interface Evidence {
  folder: ManifestFolder;
  paths: string[];
  checksSoFar: readonly Check[];
}

/** Gives null for a project that does not use it. */
export type Toolchain = (evidence: Evidence) => Promise<{ tools: string[]; checks: Check[] } | null>;

export function check(kind: CheckKind, program: string, ...args: string[]): Check {
  return { kind, program, args };
}

export const cargo: Toolchain = async ({ folder }) => {
  if (!folder.find('Cargo.toml')) return null;
  const manifest = await folder.toml('Cargo.toml');
  if (!manifest) return { tools: ['cargo'], checks: [] };
  const members = field(manifest, 'workspace') ? ['--workspace'] : [];
  // rustfmt and clippy are optional parts of a toolchain, so they run only where the project configures them.
  const usesRustfmt = folder.find('rustfmt.toml', '.rustfmt.toml');
  const usesClippy =
    folder.find('clippy.toml', '.clippy.toml') ??
    field(manifest, 'lints', 'clippy') ??
    field(manifest, 'workspace', 'lints', 'clippy');
  return {
    tools: ['cargo'],
    checks: [
      ...(usesRustfmt ? [check('format', 'cargo', 'fmt', '--all', '--check')] : []),
      ...(usesClippy ? [check('lint', 'cargo', 'clippy', ...members)] : []),
      check('build', 'cargo', 'build', ...members),
      check('test', 'cargo', 'test', ...members),
    ],
  };
};

/** `go vet` compiles everything too, and `go build` would leave a lone main package's binary among the changes. */
export const go: Toolchain = async ({ folder }) => {
  if (!folder.find('go.mod')) return null;
  return { tools: ['go'], checks: [check('lint', 'go', 'vet', './...'), check('test', 'go', 'test', './...')] };
};

interface WrappedTool {
  name: string;
  manifests: string[];
  program: string;
  wrapper: { posix: string; windows: string };
  testArguments: string[];
}

function wrapped({ name, manifests, program, wrapper, testArguments }: WrappedTool): Toolchain {
  return async ({ folder, checksSoFar }) => {
    if (!folder.find(...manifests)) return null;
    // A project that offers both Maven and Gradle has one test suite, not two.
    if (checksSoFar.some((found) => /\bmvnw?\b/i.test(found.program))) return { tools: [name], checks: [] };
    const script = folder.find(process.platform === 'win32' ? wrapper.windows : wrapper.posix);
    return { tools: [name], checks: [check('test', script ? `./${script}` : program, ...testArguments)] };
  };
}

export const maven: Toolchain = wrapped({
  name: 'maven',
  manifests: ['pom.xml'],
  program: 'mvn',
  wrapper: { posix: 'mvnw', windows: 'mvnw.cmd' },
  testArguments: ['--batch-mode', 'test'],
});

export const gradle: Toolchain = wrapped({
  name: 'gradle',
  manifests: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
  program: 'gradle',
  wrapper: { posix: 'gradlew', windows: 'gradlew.bat' },
  // A daemon would outlive the check.
  testArguments: ['--no-daemon', 'test'],
});
