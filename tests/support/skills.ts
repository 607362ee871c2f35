import { hash } from 'node:crypto';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, type HeaderData } from 'tar';
import type { Defer } from './cleanup';
import { listenOnLoopback } from './loopback';
import type { Files } from './project';

export const skillText = (name: string, description = `About ${name}`, body = `Follow ${name}.`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`;

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/** Each entry is a file's content, or a header's fields. */
export function tarGz(entries: Record<string, string | Buffer | (HeaderData & { text?: string })>) {
  const blocks = Object.entries(entries).flatMap(([name, given]) => {
    const isContent = typeof given === 'string' || Buffer.isBuffer(given);
    const content = Buffer.from(isContent ? given : (given.text ?? ''));
    const header = Buffer.alloc(512);
    new Header({ path: name, type: 'File', mode: 0o644, size: content.length, ...(!isContent && given) }).encode(
      header,
    );
    return [header, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 1 });
}

/** A site with a discovery index, on this machine. A URL among its `pages` is a redirect. */
export async function startSkillSite(defer: Defer) {
  const pages = new Map<string, string | Uint8Array | URL>();
  const entries = new Map<string, object>();
  const requested: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requested.push(url);
    const page = pages.get(url);
    if (page instanceof URL) response.writeHead(302, { location: page.href }).end();
    else response.writeHead(page === undefined ? 404 : 200).end(page);
  });
  const origin = await listenOnLoopback(defer, server);
  return {
    origin,
    pages,
    requested,
    /** Text is a SKILL.md, and bytes are an archive. */
    publish(name: string, content: string | Uint8Array, fields: object = {}) {
      const type = typeof content === 'string' ? 'skill-md' : 'archive';
      const digest = `sha256:${hash('sha256', content)}`;
      entries.set(name, { name, type, description: `About ${name}`, url: name, digest, ...fields });
      pages.set(`/.well-known/agent-skills/${name}`, content);
      const $schema = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
      pages.set('/.well-known/agent-skills/index.json', JSON.stringify({ $schema, skills: [...entries.values()] }));
    },
  };
}
