import type { CommandKind } from '@shared/domain/command-kinds';
import { patternMatcher } from '@shared/domain/path-rules';

/** CI, release and environment configuration: what is written there later runs outside the sandbox, often with secrets. */
export const isProtectedFile = patternMatcher(
  `**/.github/workflows **/.github/actions .gitlab-ci.yml .circleci .buildkite .ci .travis.yml .drone.yml .woodpecker*
  Jenkinsfile* azure-pipelines*.yml bitbucket-pipelines.yml cloudbuild.yaml appveyor.yml
  .releaserc* release.config.* .release-it.* release-please-config.json .goreleaser.* electron-builder.*
  vercel.json netlify.toml fly.toml wrangler.toml serverless.yml Procfile *.tf *.tfvars
  Dockerfile Dockerfile.* *.dockerfile Containerfile docker-compose*.yml docker-compose*.yaml compose.yml compose.yaml
  .devcontainer .env* .yarnrc* .pnpmfile.cjs **/.cargo/config* .mvn .gitmodules
  .husky .githooks .pre-commit-config.yaml lefthook.yml **/.vscode/tasks.json **/.vscode/settings.json
  **/.vscode/mcp.json .mcp.json .worktreeinclude .forgepilot
  **/.claude/settings*.json **/.claude/hooks **/.codex/hooks* **/.cursor/hooks*`.split(/\s+/),
);

/** Whether a command may edit such a file: it names one, and is not known to leave its operands alone. */
export function mayEditProtectedFile(kind: CommandKind | undefined, paths: string[]): boolean {
  return (kind === 'unknown' || kind === 'format') && paths.some(isProtectedFile);
}

/** Of the sensitive files, those that no approval opens. */
export const isPrivateKey = patternMatcher(['*.pem', '*.key', 'id_rsa', 'id_ed25519', '.ssh']);
