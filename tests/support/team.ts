import { calls, edits, type ModelRequest, says, type Step } from './model-server';

/** Its check fails as soon as any module is broken, and passes before each part is done. */
export const shop = {
  'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'node check.js' } }),
  'check.js': "for (const name of ['price', 'label', 'receipt']) require(`./${name}`);\n",
  'price.js': 'exports.price = 0;\n',
  'label.js': "exports.label = '';\n",
  'receipt.js': "exports.receipt = '';\n",
};

const step = (title: string, file: string, description?: string) => ({
  title,
  kind: 'edit',
  description,
  expectedFiles: [file],
  expectedCommands: [],
});

/** Three parts, of which the last needs the other two. */
export const plansShop = calls('submit_plan', {
  goal: 'Print a receipt',
  steps: [
    step('Set the price', 'price.js'),
    step('Set the label', 'label.js'),
    step('Print the receipt', 'receipt.js', 'Use price.js and label.js.'),
  ],
});

export const setsPrice = edits('price.js', '0', '5');
export const setsLabel = edits('label.js', "''", "'Tea'");
export const printsReceipt = edits('receipt.js', "''", "require('./label').label + ' ' + require('./price').price");

export const textOf = ({ body }: ModelRequest) => body.messages.map(({ content }) => content).join('\n');
const partOf = (request: ModelRequest) => /this is part (\d+) of/.exec(textOf(request))?.[1] ?? '';

/** Members ask in any order, so each has a queue of its own. When that is empty, its turn ends. */
export function byMember(queues: Record<string, Step[]>, keyOf = partOf): Step[] {
  const next: Step = (request) => {
    const step = queues[keyOf(request)]?.shift() ?? says('Done.');
    return typeof step === 'function' ? step(request) : step;
  };
  return Array<Step>(60).fill(next);
}
