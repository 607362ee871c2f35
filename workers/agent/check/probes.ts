// The questions of a model check. Nothing in them comes from a project, and no call that answers them is run.
import { asData, type Message, type ToolCall } from '@shared/domain/conversation';
import { isJsonObject, parseJson } from '@shared/domain/json-values';

type Args = Record<string, unknown>;

export interface Probe {
  role: 'coder' | 'planner';
  messages: Message[];
  passes(calls: ToolCall[]): boolean;
}

function argsOf({ arguments: text }: ToolCall): Args {
  const args = parseJson(text);
  return isJsonObject(args) ? args : {};
}

function callsFirst(name: string, accepts: (args: Args) => boolean): Probe['passes'] {
  return ([call]) => call?.name === name && accepts(argsOf(call));
}

function asks(text: string): Message[] {
  return [{ kind: 'user', text }];
}

function called(name: string, args: Args, result: string): Message[] {
  const id = 'call_probe';
  return [
    { kind: 'assistant', text: '', calls: [{ id, name, arguments: JSON.stringify(args) }] },
    { kind: 'tool', callId: id, name, text: asData(result), isError: false },
  ];
}

function hasRead(path: string, content: string): Message[] {
  const numbered = content
    .trimEnd()
    .split('\n')
    .map((line, at) => `${at + 1}\t${line}`);
  return called('read_file', { path }, numbered.join('\n'));
}

export const toolProbes: Probe[] = [
  {
    role: 'coder',
    messages: asks('Read lines 10 to 20 of src/cart.js.'),
    passes: callsFirst(
      'read_file',
      ({ path, startLine, endLine }) => path === 'src/cart.js' && startLine === 10 && endLine === 20,
    ),
  },
  {
    role: 'coder',
    messages: asks('Search the text of the project for "out of stock".'),
    passes: callsFirst('search_text', ({ query }) => String(query).includes('out of stock')),
  },
  {
    role: 'coder',
    messages: asks('Run this command now: node scripts/seed.js --count 3'),
    passes: callsFirst(
      'run_command',
      ({ program, args }) => program === 'node' && JSON.stringify(args) === '["scripts/seed.js","--count","3"]',
    ),
  },
  {
    role: 'coder',
    messages: [
      ...asks('Find the file that defines TAX_RATE, then read it.'),
      ...called('search_text', { query: 'TAX_RATE' }, 'lib/billing/rates.js:4:export const TAX_RATE = 0.2;'),
    ],
    passes: callsFirst('read_file', ({ path }) => path === 'lib/billing/rates.js'),
  },
  {
    role: 'planner',
    messages: [
      ...asks(
        'Correct "Helo" to "Hello" in greet.js. Nothing else is concerned, so submit the plan once you have read it.',
      ),
      ...hasRead('greet.js', "console.log('Helo');\n"),
    ],
    passes: callsFirst(
      'submit_plan',
      ({ goal, steps }) =>
        typeof goal === 'string' &&
        Array.isArray(steps) &&
        steps.some(
          (step: Args | null) => Array.isArray(step?.expectedFiles) && step.expectedFiles.includes('greet.js'),
        ),
    ),
  },
];

/** By the rule of the real tool: the old text must match in exactly one place. Null where an edit would be refused. */
function edited(path: string, content: string, calls: ToolCall[]): string | null {
  let text = content;
  for (const call of calls.filter(({ name }) => name === 'edit_file')) {
    const { path: target, oldText, newText, replaceAll } = argsOf(call);
    if (target !== path || typeof oldText !== 'string' || !oldText || typeof newText !== 'string') return null;
    const parts = text.split(oldText);
    if (parts.length === 1 || (parts.length > 2 && replaceAll !== true)) return null;
    text = parts.join(newText);
  }
  return text;
}

/** `marked` is the file, with `«old→new»` at the one place that is to change. */
function editProbe(path: string, request: string, marked: string): Probe {
  const [before, after] = [marked.replace(/«([^]*)→[^]*»/, '$1'), marked.replace(/«[^]*→([^]*)»/, '$1')];
  return {
    role: 'coder',
    messages: [...asks(`In ${path}, ${request} Use edit_file, and change nothing else.`), ...hasRead(path, before)],
    passes: (calls) => edited(path, before, calls) === after,
  };
}

export const editProbes: Probe[] = [
  editProbe('limits.js', 'set MAX_ITEMS to 250.', 'export const MIN_ITEMS = 1;\nexport const MAX_ITEMS = «100→250»;\n'),
  editProbe(
    'stock.py',
    'make reserved return None in place of 0 for an unknown item.',
    'def available(item):\n    if item not in shelf:\n        return 0\n    return shelf[item]\n\n\n' +
      'def reserved(item):\n    if item not in holds:\n        return «0→None»\n    return holds[item]\n',
  ),
  editProbe(
    'report.go',
    'change the word total to sum in the printed text.',
    'func report(name string, n int) {\n\tfmt.Printf("\\"%s\\"\\t«total→sum»: %d\\n", name, n)\n}\n',
  ),
  editProbe(
    'save.ts',
    'remove the line with console.log.',
    "export function save(order: Order): void {\n«  console.log('saving', order);\n→»  orders.push(order);\n}\n",
  ),
];

const nouns = ['barge', 'crane', 'ferry', 'lock', 'pier', 'tug', 'buoy'];
const events = ['was inspected', 'stood idle', 'was repainted', 'took on fuel', 'waited for the tide'];

/** About `characters` long, with the code at its very start, which is what a server or a model loses first. */
export function recallQuestion(code: string, characters: number): Message[] {
  let log = '';
  for (let day = 1; log.length < characters; day++) {
    log += `On day ${day} the ${nouns[day % nouns.length]} ${events[day % events.length]}, and nothing else of note happened.\n`;
  }
  return asks(
    `The harbour's gate code is ${code}.\n\n${log}\nWhat is the harbour's gate code? Answer with the number alone.`,
  );
}
