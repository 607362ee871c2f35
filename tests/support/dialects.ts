import type { ServedModel } from '@shared/workers/agent';
import { onTestFinished } from 'vitest';
import { startAgent } from './agent';
import { type Script, startModelServer } from './model-server';

/** The built agent, and a scripted server for it to talk to. */
export async function startDialogue(script: Script = {}) {
  const [server, agent] = await Promise.all([startModelServer(onTestFinished, script), startAgent()]);
  /** A turn from the start of the conversation. Gives the last request that it sent. */
  async function sentBy(model: ServedModel) {
    agent.conversation.splice(1);
    await agent.turn(model);
    return server.requests.at(-1)!.wire;
  }
  return { server, agent, sentBy };
}
