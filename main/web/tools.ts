import type { WebPage, WebResult } from '@shared/domain/web';
import { hasCode, toErrorData } from '@shared/errors';
import { parseWebUrl } from '@shared/node/address-rules';
import type { webTools } from '@shared/tools/web';
import { isSameSite } from '../gate/web';
import { unlessStopped } from '../tasks/context';
import type { BrokerTools, CallContext, Settlement } from '../tools/broker-call';
import { auditVerdict, judgeEffects } from '../tools/judgement';
import { fetchFor, searchFor, type WebSender } from './requests';

function describePage(page: WebPage | { redirect: string }): string {
  if ('redirect' in page)
    return `It redirects to another site, which was not fetched: ${page.redirect}\nTo read that, call web_fetch with it.`;
  const { url, title, text, part, parts } = page;
  const next = part < parts ? ` For more, call web_fetch with "part": ${part + 1}.` : '';
  const head = [`Address: ${url}`, title && `Title: ${title}`, parts > 1 && `Part ${part} of ${parts}.${next}`];
  return `${head.filter(Boolean).join('\n')}\n\n${text || 'The page has no text. It may need scripts, which are not run.'}`;
}

function describeResults(results: WebResult[]): string {
  const entries = results.map(({ title, url, snippet }, index) => `${index + 1}. ${title}\n${url}\n${snippet}`.trim());
  return entries.join('\n\n') || 'Nothing was found.';
}

async function send(
  { run, record, call }: CallContext,
  subject: string,
  work: (sender: WebSender) => Promise<string>,
): Promise<Settlement> {
  const { caller, exec, signal, ref } = run;
  try {
    const sender = { caller, access: record.project.access, taskId: ref.id, exec, signal };
    const text = await unlessStopped(run, work(sender));
    return () => ({ text });
  } catch (error) {
    // The gate's verdict is on record, but a redirect or a name's address is judged only now.
    if (hasCode(error, 'TOOL_NOT_ALLOWED')) await auditVerdict(run, `tool.${call.name}`, subject, toErrorData(error));
    throw error;
  }
}

export const webToolHandlers: BrokerTools<keyof typeof webTools> = {
  web_fetch({ url, part }, context) {
    const { run, record } = context;
    const asked = parseWebUrl(url);
    /** Another site is a new effect. Where the gate would ask, the model is given the address to call with. */
    async function mayFollow(target: URL): Promise<boolean> {
      if (isSameSite(asked, target)) return true;
      const decision = await judgeEffects(run, record, [{ kind: 'fetch', url: target.href }]);
      if (decision.verdict === 'allow') await auditVerdict(run, 'tool.web_fetch', decision.subject, decision);
      return decision.verdict === 'allow';
    }
    return send(context, asked.href, async (sender) =>
      describePage(await fetchFor(run, { ...sender, mayFollow }, asked.href, part)),
    );
  },

  web_search: ({ query }, context) =>
    send(context, query, async (sender) => describeResults(await searchFor(context.run, sender, query))),
};
