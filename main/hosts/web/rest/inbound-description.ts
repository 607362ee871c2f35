import Type from 'typebox';
import { INBOUND_PATH, SIGNATURE_HEADER, TIMESTAMP_HEADER } from '@shared/domain/notify-terms';
import { Task } from '@shared/domain/task';
import { InboundBody } from '../../../notify/inbound-request';

type Json = Record<string, unknown>;

const text = { schema: { type: 'string' } };
const parameter = (place: string, name: string, required: boolean, description: string): Json => ({
  name,
  in: place,
  required,
  description,
  ...text,
});

const channel = [
  parameter('path', 'tenant', true, "The channel's tenant."),
  parameter('path', 'name', true, "The channel's name."),
];
const weCom = (required: boolean): Json[] =>
  ['msg_signature', 'timestamp', 'nonce'].map((name) => parameter('query', name, required, 'As WeCom sends it.'));

/** The routes that take a signature in place of a token. `refusals` are the responses that every route has. */
export function describeInbound(refusals: Json): Record<string, Json> {
  const started = Type.Object({ id: Task.properties.id, status: Task.properties.status });
  const signature = `\`sha256=\` and the hex HMAC-SHA256, under the channel's secret, of the timestamp, a dot and the body.`;
  return {
    [`${INBOUND_PATH}/{tenant}/{name}`]: {
      get: {
        operationId: 'inboundCheck',
        summary: "Answer WeCom's check of a channel's address",
        security: [],
        parameters: [...channel, ...weCom(true), parameter('query', 'echostr', true, 'As WeCom sends it.')],
        responses: { 200: { description: 'The decrypted `echostr`.', content: { 'text/plain': text } }, ...refusals },
      },
      post: {
        operationId: 'inboundReceive',
        summary: 'Queue a task with a signed request',
        description: 'An `inbound` channel needs the two headers and JSON; a `wecom-inbound` one, the query and XML.',
        security: [],
        parameters: [
          ...channel,
          parameter('header', TIMESTAMP_HEADER, false, "Unix time in seconds, within five minutes of the server's."),
          parameter('header', SIGNATURE_HEADER, false, signature),
          ...weCom(false),
        ],
        requestBody: { required: true, content: { 'application/json': { schema: InboundBody }, 'text/xml': text } },
        responses: {
          200: {
            description: 'For WeCom: an encrypted reply, or nothing if the message is ignored.',
            content: { 'application/xml': text, 'text/plain': text },
          },
          202: { description: 'The task is queued.', content: { 'application/json': { schema: started } } },
          ...refusals,
        },
      },
    },
  };
}
