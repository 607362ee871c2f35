// Gathers the licences of all that a release carries: what the bundles hold, and the packages that are loaded beside them.
import { globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { readJson, root } from './bootstrap/run.js';

/** Vite lists what went into a bundle in a file of this name. */
export const licenceList = 'licenses.json';

/** No module of these is bundled, but the build copies their grammars. */
const copiedFrom = ['@vscode/tree-sitter-wasm', '@tree-sitter-grammars/tree-sitter-kotlin'];
const LEGAL_FILE = /^(licen[cs]e|copying|notice|third-?party-?notices)/i;

/** @typedef {{ name: string, version: string, identifier?: string, text?: string }} Notice */

/**
 * @param {string} place A package's folder, from the root.
 * @returns {Notice[]} None for a package that is not installed, as those for other systems are not.
 */
function noticeIn(place) {
  const folder = path.join(root, place);
  const manifest = readJson(path.join(folder, 'package.json'));
  if (!manifest) return [];
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map(({ name }) => readFileSync(path.join(folder, name), 'utf8').trim());
  return [{ name: manifest.name, version: manifest.version, identifier: manifest.license, text: texts.join('\n\n') }];
}

/** @param {Notice} notice */
const titleOf = ({ name, version }) => `${name} ${version}`;

/** @param {Notice} notice */
function section(notice) {
  const text = notice.text ? `\`\`\`\`text\n${notice.text}\n\`\`\`\`` : 'Its package holds no licence text.';
  return `## ${titleOf(notice)} (${notice.identifier ?? 'see the text'})\n\n${text}\n`;
}

export function writeNotices() {
  /** @type {Notice[]} */
  const bundled = globSync(`dist/*/${licenceList}`, { cwd: root }).flatMap((file) => readJson(path.join(root, file)));
  /** @type {[place: string, { dev?: boolean }][]} */
  const locked = Object.entries(readJson(path.join(root, 'package-lock.json')).packages);
  const loaded = locked.filter(([place, { dev }]) => place !== '' && !dev).map(([place]) => place);
  const copied = copiedFrom.map((name) => `node_modules/${name}`);
  // Vite takes one file of a package, and so misses a NOTICE or Monaco's own third parties.
  const fuller = bundled.flatMap((notice) =>
    noticeIn(`node_modules/${notice.name}`).filter(({ version, text }) => text && version === notice.version),
  );
  const all = [...bundled, ...fuller, ...[...loaded, ...copied].flatMap(noticeIn)];
  const sections = [...new Map(all.map((notice) => [titleOf(notice), notice])).values()].map(section).sort();
  const heading = '# Third-party notices\n\nForgePilot includes these packages, each under its own licence.\n';
  writeFileSync(path.join(root, 'dist/THIRD-PARTY-NOTICES.md'), [heading, ...sections].join('\n'));
}
