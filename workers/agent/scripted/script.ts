import type { Message, Reply } from '@shared/domain/conversation';
import type { AgentRole } from '@shared/domain/vocabulary';
import type { Call, Line } from './line';
import * as lines from './lines';
import { solutionLine } from './solution';

type Conversation = readonly Message[];

/** A second try covers an interrupted call, without asking again and again for one that the user refuses. */
const MAX_TRIES = 2;

const reads = (path: string): Call => ({ name: 'read_file', args: { path } });

/** The results that this very call has had, oldest first. */
function resultsOf({ name, args }: Call, conversation: Conversation): Extract<Message, { kind: 'tool' }>[] {
  const ids = conversation
    .flatMap((message) => (message.kind === 'assistant' ? message.calls : []))
    .filter((call) => call.name === name && call.arguments === JSON.stringify(args))
    .map(({ id }) => id);
  return conversation.flatMap((message) => (message.kind === 'tool' && ids.includes(message.callId) ? [message] : []));
}

function succeeded(call: Call, conversation: Conversation): boolean {
  return resultsOf(call, conversation).some(({ isError }) => !isError);
}

function lookAround(conversation: Conversation): Line | undefined {
  const search: Call = { name: 'search_text', args: { query: 'coupon', ignoreCase: true } };
  if (resultsOf(search, conversation).length === 0) {
    return { text: "I'll find where coupons are handled.", calls: [search] };
  }
  if (resultsOf(reads(lines.CART), conversation).length > 0) return undefined;
  return {
    text: 'The pricing is in `priceCart`. Next, the code and its tests.',
    calls: [reads(lines.CART), reads(lines.CART_TEST)],
  };
}

function planner(conversation: Conversation): Line {
  const submit: Call = { name: 'submit_plan', args: lines.plan };
  const isFirstPlan = resultsOf(submit, conversation).length === 0;
  const text = isFirstPlan ? lines.analysis : `${lines.notAModel}\n\nHere is the same plan again.`;
  return lookAround(conversation) ?? { text, calls: [submit] };
}

function analyst(conversation: Conversation): Line {
  return lookAround(conversation) ?? { text: `${lines.notAModel}\n\nIn the sample as it came, ${lines.analysis}` };
}

/** The first turn leaves the shipping rule wrong on purpose, so that the demo shows a failed check and its repair. */
function coder(conversation: Conversation): Line {
  const fixDiscount: Call = { name: 'edit_file', args: lines.discountEdit };
  const addTest: Call = { name: 'create_file', args: lines.roundingTest };
  const fixShipping: Call = { name: 'edit_file', args: lines.shippingEdit };
  const isDue = (call: Call): boolean =>
    !succeeded(call, conversation) && resultsOf(call, conversation).length < MAX_TRIES;
  const last = conversation.at(-1);

  if (last?.kind === 'tool' && last.isError) {
    return { text: 'That step was refused or failed. I am a **script**, so I know no other way and stop here.' };
  }
  if (isDue(fixDiscount)) return { text: 'First, the discount.', calls: [fixDiscount] };
  if (isDue(addTest)) return { text: 'Now a test for the rounding.', calls: [addTest] };
  if (last?.kind === 'tool') {
    return succeeded(fixShipping, conversation)
      ? { text: summaryOfChange }
      : { text: 'The discount now covers the goods only and is rounded. The checks can run.' };
  }
  if (!isDue(fixShipping)) return { text: lines.notAModel };
  const checkFailed = last?.text.includes('charges shipping when a coupon');
  const text = checkFailed
    ? 'One test still fails: a $52.00 kettle costs $46.80 with the coupon, yet ships for free. ' +
      'Shipping has to be decided **after** the discount.'
    : `${lines.notAModel}\n\nOne step of the plan is left: the shipping rule.`;
  return { text, calls: [fixShipping] };
}

const summaryOfChange = `Coupons now follow the rules in the README:

- The discount covers the goods only, rounded to a whole cent.
- Free shipping depends on the price after the discount.
- A new test covers the rounding of half a cent.`;

function reviewer(conversation: Conversation): Line {
  const last = conversation.at(-1);
  if (last?.kind !== 'tool' || last.name !== 'read_file') {
    return { text: "I'll read the change in its context.", calls: [reads(lines.CART)] };
  }
  if (last.text.includes(lines.repairedShipping)) {
    return {
      text: 'The change meets the request, with one minor note.',
      calls: [{ name: 'submit_review', args: lines.review }],
    };
  }
  const summary = "This is not the demo's finished fix, and a script cannot review anything else.";
  return { text: lines.notAModel, calls: [{ name: 'submit_review', args: { summary, findings: [] } }] };
}

const scripts: Record<AgentRole, (conversation: Conversation) => Line> = {
  planner,
  coder,
  reviewer,
  analyst,
  researcher: analyst,
};

/** Depends on nothing but its arguments, so the demo goes on correctly after a pause or a restart. */
export function scriptedReply(role: AgentRole, conversation: Conversation): Reply {
  const { text, calls = [] } = solutionLine(role, conversation) ?? scripts[role](conversation);
  return {
    text,
    calls: calls.map(({ name, args }, index) => ({
      id: `${role}_${conversation.length}_${index}`,
      name,
      arguments: JSON.stringify(args),
    })),
  };
}
