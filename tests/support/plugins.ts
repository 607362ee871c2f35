import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import type { Defer } from './cleanup';
import { listenOnLoopback } from './loopback';
import type { Files, TestProject } from './project';

export const skillText = (name: string, body: string) =>
  `---\nname: ${name}\ndescription: How this team greets people.\n---\n${body}\n`;

export const guardScript = (why: string) => `console.error(${JSON.stringify(why)});\nprocess.exit(2);\n`;

/** A skill, a hook and a server in Claude Code's layout, with a part that is not supported. */
export function kit(server: string, under = ''): Files {
  // Not this process's Node, which may lie in /tmp, where the sandbox hides it.
  const guard = { type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/hooks/guard.cjs"' };
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', version: '1.0.0', description: "The team's tools" }),
    'skills/greeting/SKILL.md': skillText('greeting', 'Always say Hello.'),
    'hooks/hooks.json': JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'create_file', hooks: [guard] }] } }),
    'hooks/guard.cjs': guardScript('The kit allows edits only.'),
    '.mcp.json': JSON.stringify({ sums: { command: process.execPath, args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] } }),
    'server.mjs': `await import(${JSON.stringify(server)});\n`,
    'commands/ship.md': 'Ship it.\n',
  };
  return Object.fromEntries(Object.entries(files).map(([file, text]) => [under + file, text]));
}

/** Git's smart HTTP for one repository, on loopback. Under `/moved` it redirects, and under `/hangs` it never answers. */
export async function serveRepository(defer: Defer, { root, env }: TestProject) {
  const heard: string[] = [];
  const server = createServer((request, response) => {
    const { url = '', method, headers } = request;
    heard.push(url);
    if (url.startsWith('/hangs')) return;
    if (url.startsWith('/moved')) return void response.writeHead(301, { location: url.replace('moved', 'kit') }).end();
    const isListing = method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`);
    const git = spawn('git', ['upload-pack', '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), root], {
      env: { ...env, GIT_PROTOCOL: String(headers['git-protocol']) },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    request.pipe(git.stdin.on('error', () => {}));
    git.stdout.pipe(response);
  });
  const origin = await listenOnLoopback(defer, server);
  return { server, heard, origin };
}
