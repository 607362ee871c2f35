// What the demo's model says and does. The edits quote the files of `demoSample`.
import type { Plan } from '@shared/domain/plan';
import type { Review } from '@shared/domain/review';
import type { ToolArgs } from '@shared/tools';

export const CART = 'src/cart.js';
export const CART_TEST = 'test/cart.test.js';

export const notAModel =
  'I am a **script**, not a model: I cannot understand messages, and I only know the fix for this sample. ' +
  'Set up a model to work on requests of your own.';

export const analysis = `\`priceCart\` has three faults when a coupon is used:

- The coupon is taken off shipping as well as the goods (\`${CART}:14\`).
- The discount is not rounded, so a total can hold a fraction of a cent (\`${CART}:14\`).
- Free shipping is decided before the discount, against the rule in \`README.md:6\` (\`${CART}:13\`).`;

export const plan: Plan = {
  goal: 'Price carts with a coupon as the README describes, in whole cents',
  knownFacts: [
    `${CART}:14 takes the coupon off goods and shipping, and does not round.`,
    `${CART}:13 decides free shipping before the discount.`,
    `${CART_TEST} already has two tests for these rules.`,
  ],
  assumptions: ['Half a cent is rounded in favour of the customer.'],
  nonGoals: ['New coupon codes or shipping rates.'],
  modules: ['corner-shop'],
  filesToChange: [CART],
  filesToCreate: ['test/rounding.test.js'],
  filesToDelete: [],
  steps: [
    {
      title: 'Correct the discount and the shipping rule',
      kind: 'edit',
      description: 'Take the coupon off the goods only, round it, and decide shipping on what is left.',
      expectedFiles: [CART],
      expectedCommands: [],
      riskLevel: 'low',
    },
    {
      title: 'Add a test for half a cent',
      kind: 'edit',
      description: 'No test says yet which way half a cent goes.',
      expectedFiles: ['test/rounding.test.js'],
      expectedCommands: [],
      riskLevel: 'low',
    },
    { title: 'Run the tests', kind: 'test', expectedFiles: [], expectedCommands: ['npm test'], riskLevel: 'low' },
  ],
  verification: ['npm test passes, with the existing tests unchanged.'],
  risks: ['An order just over $50 with a coupon now pays for shipping.'],
  rollback: 'Roll the task back. No stored data changes.',
  openQuestions: ['Should customers who were charged a wrong total be told?'],
};

export const discountEdit: ToolArgs<'edit_file'> = {
  path: CART,
  oldText: '((goods + shipping) * percentOff(coupon)) / 100',
  newText: 'Math.round((goods * percentOff(coupon)) / 100)',
  reason: 'Discount the goods only, in whole cents',
};

export const roundingTest: ToolArgs<'create_file'> = {
  path: 'test/rounding.test.js',
  content: `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priceCart } from '../src/cart.js';

test('rounds half a cent in favour of the customer', () => {
  const tea = { name: 'Tea', price: 425, quantity: 1 };
  assert.equal(priceCart([tea], 'WELCOME10').discount, 43);
});
`,
  reason: 'Pin down the rounding',
};

const discountLine = `  const discount = ${discountEdit.newText};`;
export const repairedShipping = '  const shipping = shippingFor(goods - discount);';

export const shippingEdit: ToolArgs<'edit_file'> = {
  path: CART,
  oldText: `  const shipping = shippingFor(goods);\n${discountLine}`,
  newText: `${discountLine}\n${repairedShipping}`,
  reason: 'Decide shipping after the discount',
};

export const review: Review = {
  summary:
    'The coupon now applies to the goods only, in whole cents, and shipping is decided after the discount, ' +
    'as the README says. No existing test was changed.',
  findings: [
    {
      severity: 'low',
      path: CART,
      line: 13,
      message: 'A coupon code in lower case silently gives no discount. It did so before this change too.',
      trigger: "priceCart(items, 'welcome10')",
      suggestion: 'Convert the code to upper case in percentOff.',
    },
  ],
};
