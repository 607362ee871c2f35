import type { ContextBudget } from '@shared/domain/context';
import type { Message } from '@shared/domain/conversation';
import type { RequestShape } from '@shared/workers/agent';
import type { Outlook } from '@shared/workers/agent-context';
import { capOf } from '../context-window';
import { buildRequest, shapeFor } from '../request';
import { groupOf, type Listed, listLayout } from './items';
import { type Layout, layOut } from './layout';
import { findLive } from './live';
import { estimateTokens } from './tokens';

/** As for any model whose window is not known. */
const ASSUMED_WINDOW = 128_000;

export interface NextRequest extends ContextBudget {
  layout: Layout;
  listed: Listed[];
  budget: number;
}

/** The last request's, unless the cap has changed since. */
function nextShape(stored: readonly Message[], conversation: readonly Message[], outlook: Outlook): RequestShape {
  const last = outlook.last as RequestShape | null;
  const [cap, lastCap] = [capOf(conversation), capOf(stored.slice(0, last?.entries))];
  if (last && cap === lastCap) return last;
  const wasCapped = !last || last.window >= lastCap;
  const first = outlook.firstWindow ?? 0;
  const own = wasCapped ? (last && first > last.window ? first : ASSUMED_WINDOW) : last.window;
  const compact = !wasCapped && last.compact;
  const wanted = { entries: conversation.length, window: Math.min(own, cap), compact, afterCutReply: false };
  return shapeFor(outlook.role, outlook.tools, wanted);
}

export function foresee(stored: readonly Message[], outlook: Outlook): NextRequest {
  const { revision } = findLive(stored).choices;
  const { choices, added } = outlook.pending;
  const parts = added.flatMap((file) => (file.revision > revision ? file.part : []));
  const pending: Message = { kind: 'user', text: '', parts, ...(choices && { choices }) };
  const conversation = [...stored, pending];
  const shape = nextShape(stored, conversation, outlook);
  const { system, tools } = buildRequest(outlook.role, outlook.tools, [], shape);
  const layout = layOut(conversation, shape.budget);
  const listed = listLayout(layout);
  const rules = estimateTokens([system, tools]);
  const output = Math.max(Math.round(shape.window - shape.budget - rules), 0);
  const tokens = { rules, request: 0, instructions: 0, source: 0, results: 0, history: 0, output };
  for (const { item } of listed) tokens[groupOf(item.source)] += item.tokens;
  return { window: Math.round(shape.window), tokens, layout, listed, budget: shape.budget };
}
