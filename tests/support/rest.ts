import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';

interface Options {
  body?: unknown;
  headers?: Record<string, string>;
}

/** A client that fails its test when an answer is not one that the server's own OpenAPI document describes. */
export async function restClient(origin: string, token: string) {
  const authorization = `Bearer ${token}`;
  const open = (verb: string, address: string, { body, headers }: Options = {}) =>
    fetch(new URL(address, origin), {
      method: verb,
      headers: { authorization, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  const document = JSON.parse(await (await open('GET', '/api/openapi.json')).text());
  const ajv = new Ajv2020({ strict: false }).addSchema(document, 'api');

  function expectToFit(pointer: string, value: unknown) {
    const validate = ajv.getSchema(`api${pointer}`)!;
    expect(validate(value) ? [] : validate.errors, pointer).toEqual([]);
  }

  async function send(verb: string, address: string, options?: Options) {
    const response = await open(verb, address, options);
    const body = JSON.parse(await response.text());
    const { pathname } = new URL(address, origin);
    const path = Object.keys(document.paths).find((own) =>
      new RegExp(`^${own.replace(/\{\w+\}/g, '[^/]+')}$`).test(pathname),
    )!;
    const { responses } = document.paths[path][verb.toLowerCase()];
    const own = `#/paths/${encodeURIComponent(path.replaceAll('/', '~1'))}/${verb.toLowerCase()}/responses/${response.status}`;
    const described = responses[response.status] ?? (response.status >= 500 ? responses.default : undefined);
    expect(described, `${verb} ${path} answered ${response.status}`).toBeDefined();
    expectToFit(`${described.$ref ?? own}/content/application~1json/schema`, body);
    return { status: response.status, headers: response.headers, body };
  }

  return {
    origin,
    open,
    expectToFit,
    get: (address: string) => send('GET', address),
    post: (address: string, body?: unknown, headers?: Options['headers']) => send('POST', address, { body, headers }),
  };
}

/** The server-sent events of an answer, as they arrive. */
export async function* serverEvents(response: Response) {
  let unread = '';
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    const blocks = (unread + text).split('\n\n');
    unread = blocks.pop()!;
    for (const block of blocks.filter((own) => !own.startsWith(':'))) {
      const field = (name: string) => new RegExp(`^${name}: ([^\n]*)`, 'm').exec(block)?.[1];
      yield { id: field('id'), name: field('event'), data: JSON.parse(field('data')!) };
    }
  }
}
