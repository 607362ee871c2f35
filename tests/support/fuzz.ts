// The parsers of text that a model, a tool or a user writes, each with the pieces that its input is made of.
import fs from 'node:fs';
import path from 'node:path';
import { parseCommandLine } from '@shared/domain/command-line';
import { ForgeError } from '@shared/errors';
import { parsePatch } from '@shared/tools/patch';
import * as fc from 'fast-check';
import { classifyCommand, MAX_COMMAND_LENGTH } from '../../main/gate/commands/classify';
import { ExcessiveReply } from '../../workers/agent/providers/failures';
import { withTextCalls } from '../../workers/agent/providers/text-calls';
import { recordOf } from '../../workers/exec/checks/read-run';
import { parseHooks } from '../../workers/exec/hooks/parse';
import { readEntries } from '../../workers/exec/mcp/configuration';
import { parseSkill } from '../../workers/exec/skills/parse';
import { evaluatorOf, rulesNothingOut } from '../../workers/indexer/text/gram-evaluator';
import { neededByRegex } from '../../workers/indexer/text/gram-query';

/** A start, a part that repeats, a middle, another part that repeats as often, and an end. */
export type Shape = [string, string, string, string, string];

export interface Target {
  name: string;
  /** The most that it can be given, or enough to show how its time grows. */
  length: number;
  pieces: string[];
  /** What chance would seldom put together. */
  extremes: Shape[];
  /** Whether it made anything of the text. It throws only where it crashes. */
  parse(text: string): boolean;
}

const noise = [...' \t\n\r\0\x1b;"\'\\/.:-_=()[]{}a1中😀\ufeff\u2028', '\ud83d', '\r\n', '__proto__', 'constructor'];
const listed = (text: string): string[] => text.split('¦');

function unlessRefused<Value>(parse: () => Value): Value | null {
  try {
    return parse();
  } catch (error) {
    if (error instanceof ExcessiveReply) return null;
    if (error instanceof ForgeError && error.code === 'INVALID_INPUT') return null;
    throw error;
  }
}

const recordings = path.join(import.meta.dirname, '../recordings');
const recordedLines = fs
  .readdirSync(recordings)
  .sort()
  .flatMap((name) => fs.readFileSync(path.join(recordings, name), 'utf8').split(/(?<=\n)/));

const lint = '{"ruleId":1,"severity":2,"message":""}';
const tools = [{ name: 'read', description: '', parameters: { properties: { path: { type: 'string' } } } }];

export const targets: Target[] = [
  {
    name: 'patches',
    length: 400_000,
    pieces: listed(
      '--- a/f\n+++ b/f\n@@\n-a\n+b\n¦--- a/f\n¦+++ b/f\n¦--- /dev/null\n¦--- "¦+++ "¦\\303¦@@ -1 +1 @@\n¦@@ ¦-a\n¦+b\n¦ c\n¦' +
        'diff --git ¦a/f b/f\n¦rename from ¦rename to ¦new file mode 100755\n¦deleted file mode 100644\n¦```\n¦' +
        '*** Begin Patch\n¦*** Add File: f\n¦*** Update File: ¦*** Move to: ¦*** End of File\n¦\\ No newline\n¦Binary files ¦ differ',
    ),
    extremes: [
      ['--- "', '\\303', '"\n+++ b/f\n@@\n+a', '', ''],
      ['--- a/f\n+++ b/f\n@@\n', '\n', '-a', ' ', 'b'],
    ],
    parse: (text) => unlessRefused(() => parsePatch(text)) !== null,
  },
  {
    name: 'text tool calls',
    length: 400_000,
    pieces: listed(
      '<tool_call>{"name":"read"}</tool_call>¦<tool_call>¦</tool_call>¦[TOOL_CALLS]¦{"name":"read","arguments":¦{"name":"read"}¦' +
        '{"a":¦,¦null¦<function=read>¦<function=¦</function>¦<parameter=path>¦<parameter=a>¦</parameter>¦```¦`¦~~~¦> ',
    ),
    extremes: [
      ['<tool_call>{"name":"read","arguments":', '{"a":', '1', '}', '}'],
      ['<function=read><parameter=a>', '[', '', ']', '</parameter></function>'],
      ['[TOOL_CALLS][', '{"name":"read"},', '{"name":"read"}]', '', ''],
    ],
    parse: (text) => Boolean(unlessRefused(() => withTextCalls({ text, calls: [] }, tools))?.calls.length),
  },
  {
    name: 'the command classifier',
    length: MAX_COMMAND_LENGTH - 100,
    pieces: (
      'git status push config -C -c npm run exec npx pnpm dlx env A=1 timeout 5 xargs nice sudo sh bash python -m node -e rm -rf ' +
      'find -exec sed awk curl docker make cargo go uv chmod dd tar -- --x= -x ../ ~ * @ | ; $( `'
    )
      .split(' ')
      .flatMap((word) => [word, `${word} `]),
    extremes: [
      ['', 'env ', 'git', ' -C', ''],
      ['rm -', 'r', ' ', '../', ''],
    ],
    parse(text) {
      const [program = '', ...args] = text.split(' ');
      const commands = [unlessRefused(() => parseCommandLine(text)) ?? [], { program, args }].flat();
      return commands.map((command) => classifyCommand(command).kind).some((kind) => kind !== 'unknown');
    },
  },
  {
    name: 'check output',
    length: 200_000,
    pieces: [
      // Whole lines, and their beginnings, after which a pattern meets what it does not expect.
      ...new Set(recordedLines.flatMap((line) => [line, line.slice(0, 8), line.slice(0, 16)])),
    ],
    extremes: [
      ['npm error path ', 'a/', '\nx.js:1:1: no\n', '', ''],
      ['npm error path ', 'a', '\n', 'x.js:1:1: no\n', ''],
      ['[{"filePath":"', 'aaaaaaaaa/', '","messages":[', `${lint},`, `${lint}]}]`],
      ['', '{"a":', '1', '}', ''],
      ['<testsuites>', '<a>', '', '</a>', '</testsuites>'],
      ['\x1b', ';', '', '', ''],
      ['\x1b]', ';a', '', '', ''],
      ['', '\x1b]', '', '', ''],
    ],
    parse(output) {
      const reports = { tests: [{ folder: '.', text: output }], coverage: [output] };
      const run = { root: '/project', output, paths: ['src/sum.js'], passed: false, cutShort: null, reports };
      return recordOf(run).digest === null;
    },
  },
  {
    name: 'the regex planner',
    length: 2000,
    pieces: listed(
      'abc¦(?:¦(?i)¦(?P<n>¦(?=¦(a|b)¦[ab]¦[^¦[:alpha:]¦|¦*¦+¦?¦)+¦)?¦{2,}¦{99999999}¦^¦$¦\\b¦\\1¦\\p{L}¦\\u{¦&&',
    ),
    extremes: [
      ['', '(', 'abc', ')', ''],
      ['', '(|', 'abc', ')', ''],
      ['', '(', 'abc', ')+', ''],
    ],
    parse(text) {
      const query = neededByRegex(text);
      evaluatorOf(query)(() => [0]);
      return !rulesNothingOut(query);
    },
  },
  {
    name: "users' files",
    length: 200_000,
    pieces: listed(
      '{"hooks":{"Stop":["ls"]}}¦{"mcpServers":{"a":{"command":"ls"}}}¦---\ndescription: a\n---\n¦{"hooks":¦{"Stop":¦"Stop":["ls"],¦' +
        '{"mcpServers":¦{"command":¦[mcp_servers.a]\n¦command = ¦,¦null¦//¦/*¦*/¦```¦---\n¦description: ¦- ¦&a ¦*a ¦# ',
    ),
    extremes: [
      ['{"hooks":', '[', '', ']', '}'],
      ['{"hooks":{', '"Stop":[0],', '}}', '', ''],
      ['```', 'a', '', '', ''],
      ['', '\n', 'a', '', ''],
      ['[mcp_servers', '.a', ']', '', ''],
      ['---\na: ', '[', '', ']', '\n---\n'],
    ],
    parse: (text) =>
      [parseHooks, readEntries, parseSkill].map((read) => unlessRefused<unknown>(() => read(text, 'a'))).some(Boolean),
  },
];

function stretchOf({ pieces }: Target, minLength: number, maxLength: number): fc.Arbitrary<string> {
  const oneOf = (all: string[]): fc.Arbitrary<string> => fc.nat(all.length - 1).map((at) => all[at]!);
  const piece = fc.oneof({ weight: 3, arbitrary: oneOf(pieces) }, { weight: 1, arbitrary: oneOf(noise) });
  return fc.array(piece, { minLength, maxLength, size: 'max' }).map((parts) => parts.join(''));
}

export const textsFor = (target: Target): fc.Arbitrary<string> => stretchOf(target, 0, 20);

export function shapesFor(target: Target): fc.Arbitrary<Shape> {
  const repeated = fc.oneof(stretchOf(target, 1, 2), fc.constantFrom(...noise));
  const once = stretchOf(target, 0, 3);
  return fc.tuple(once, repeated, once, fc.oneof(fc.constant(''), repeated), once);
}

export function grown([start, opening, middle, closing, end]: Shape, length: number): string {
  const times = Math.ceil(length / (opening + closing).length);
  return start + opening.repeat(times) + middle + closing.repeat(times) + end;
}
