import fs from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { realPaths } from './paths';

const inHome = `.ssh .gnupg .aws .azure .kube .docker .oci .netrc .git-credentials .pypirc .pgpass .my.cnf .s3cfg
  .vault-token .password-store .pki .terraform.d/credentials.tfrc.json .gem/credentials .composer/auth.json
  .cargo/credentials .cargo/credentials.toml .m2/settings-security.xml .cache/huggingface/token
  .cache/huggingface/stored_tokens .claude .claude.json .codex .gemini .mozilla .thunderbird .bash_history .zsh_history
  .local/share/keyrings .local/share/kwalletd Library/Keychains Library/Cookies Library/Safari`.split(/\s+/);
const inConfig = `gh hub glab-cli gcloud git/credentials op rclone doctl sops containers/auth.json pypoetry/auth.toml
  github-copilot google-chrome chromium BraveSoftware microsoft-edge Google/Chrome Firefox`.split(/\s+/);
/** Mostly settings, and some tools fail where they cannot read them. They are hidden only if they hold a secret. */
const settingsInHome = ['.npmrc', '.yarnrc', '.yarnrc.yml', '.m2/settings.xml', '.gradle/gradle.properties'];
const settingsInConfig = ['pip/pip.conf', 'uv/uv.toml'];
const SECRET = /auth|token|passw|passphrase|secret|key\b|:\/\/[^/\s]*@/i;

export function homeOf(env: Record<string, string>): string {
  return env.HOME ?? homedir();
}

export function readSettingsFile(file: string): Promise<string> {
  return fs.readFile(file, 'utf8').catch(() => '');
}

/** The real paths of the user's credentials, as far as they exist. */
export async function findCredentials(env: Record<string, string>): Promise<string[]> {
  const homes = [...new Set([homeOf(env), homedir()])];
  const configs = homes.flatMap((home) => [path.join(home, '.config'), path.join(home, 'Library/Application Support')]);
  if (env.XDG_CONFIG_HOME) configs.push(env.XDG_CONFIG_HOME);
  const below = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  const settings = [...below(homes, settingsInHome), ...below(configs, settingsInConfig)];
  const texts = await Promise.all(settings.map(readSettingsFile));
  return realPaths([
    ...below(homes, inHome),
    ...below(configs, inConfig),
    ...below(env.CARGO_HOME ? [env.CARGO_HOME] : [], ['credentials', 'credentials.toml']),
    ...settings.filter((_, index) => SECRET.test(texts[index] ?? '')),
  ]);
}

/** Blank, a comment, or `name=value`. A registry's address may have no path, where some put a token. */
const PLAIN_NPM_LINE = /^([#;].*|(@[\w.-]+:)?[a-z][a-z\d-]*(\[\])? *= *([^:]{0,80}|https?:\/\/[\w.:-]+\/?))?$/;

export function holdsOnlyNpmSettings(text: string): boolean {
  return !SECRET.test(text) && text.split(/[\r\n]+/).every((line) => PLAIN_NPM_LINE.test(line.trim()));
}

/** Keeps such settings as the registry and `ignore-scripts`. */
export function npmSettingsWithoutSecrets(text: string): string {
  return text
    .split(/[\r\n]+/)
    .filter((line) => !SECRET.test(line))
    .join('\n');
}

/** Keeps the mirrors and repositories. */
export function mavenSettingsWithoutSecrets(text: string): string {
  return text
    .replace(/<!--.*?-->/gs, '')
    .replace(/<(servers|proxies|[\w.-]*(?:passw|passphrase|token|secret|key)[\w.-]*)>.*?<\/\1>/gis, '')
    .replace(/:\/\/[^/\s<]*@/g, '://');
}
