import type { TObject, TSchema } from 'typebox';
import Type from 'typebox';
import { AuditRecord } from '@shared/domain/audit';
import { MessageDelta, TaskEvent } from '@shared/domain/events';
import { Permit } from '@shared/domain/permit';
import { Policy } from '@shared/domain/policy';
import { ErrorSchema } from '@shared/domain/schema';
import { Task } from '@shared/domain/task';
import { statusOfCode } from '../refusals';
import { describeInbound } from './inbound-description';
import { type Description, hasBody, pathFieldsOf } from './route';
import { routes } from './routes';
import { streamRoutes } from './stream-routes';

type Json = Record<string, unknown>;

export const HEALTH_PATH = '/api/health';
export const OPENAPI_PATH = '/api/openapi.json';

/** Generated clients get a type of each name, in place of a copy in every route. */
const namedSchemas = { Task, TaskEvent, MessageDelta, Permit, Policy, AuditRecord, Error: ErrorSchema };

/** Typebox copies a schema that it wraps, so a named one is known by its text. */
const namesByText = new Map(Object.entries(namedSchemas).map(([name, schema]) => [JSON.stringify(schema), name]));

function withReferences(schema: unknown, isDefinition = false): unknown {
  if (typeof schema !== 'object' || schema === null) return schema;
  if (Array.isArray(schema)) return schema.map((item) => withReferences(item));
  const name = isDefinition ? undefined : namesByText.get(JSON.stringify(schema));
  if (name) return { $ref: `#/components/schemas/${name}` };
  return Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, withReferences(value)]));
}

const json = (schema: unknown): Json => ({ 'application/json': { schema: withReferences(schema) } });

function codesWith(status: number): string {
  const codes = Object.entries(statusOfCode).filter(([, own]) => own === status);
  return codes.map(([code]) => `\`${code}\``).join(', ');
}

const refusals: Record<string, [name: string, description: string]> = {
  400: ['BadRequest', `The request is not valid: ${codesWith(400)}.`],
  401: ['Unauthorized', 'The token is missing, wrong or revoked, or the signature is wrong.'],
  403: ['Forbidden', `The caller, the project or the host name is not allowed this: ${codesWith(403)}.`],
  404: ['NotFound', `The tenant has no such thing: ${codesWith(404)}.`],
  409: ['Conflict', `It does not fit the present state: ${codesWith(409)}.`],
  413: ['TooLarge', 'The body is over 1 MB.'],
  429: ['TooManyRequests', `A budget or a rate is used up: ${codesWith(429)}. \`Retry-After\` says for how long.`],
  default: ['Failure', 'The server, or something that it needs, has failed.'],
};

const refusalReferences = Object.fromEntries(
  Object.entries(refusals).map(([status, [name]]) => [status, { $ref: `#/components/responses/${name}` }]),
);

function describeOperation(route: Description & { input: TObject }, successes: Json): Json {
  const { properties, required = [] as string[] } = route.input;
  const inPath = pathFieldsOf(route.path);
  const others = Object.entries<TSchema>(properties).filter(([name]) => !inPath.includes(name));
  const parameter = (name: string, place: string): Json => ({
    name,
    in: place,
    required: required.includes(name),
    schema: withReferences(properties[name]),
  });
  const body = Type.Object(Object.fromEntries(others), { additionalProperties: false });
  return {
    operationId: route.name,
    summary: route.summary,
    parameters: [
      ...inPath.map((name) => parameter(name, 'path')),
      ...(hasBody(route) ? [] : others.map(([name]) => parameter(name, 'query'))),
      ...Object.entries(route.headers ?? {}).map(([name, header]) => ({ name, in: 'header', ...header })),
    ],
    ...(hasBody(route) && {
      requestBody: { required: others.some(([name]) => required.includes(name)), content: json(body) },
    }),
    responses: { ...successes, ...refusalReferences },
  };
}

function describePaths(): Record<string, Json> {
  const success = (schema: TSchema): Json => ({ description: 'Done.', content: json(schema) });
  const plain = (operationId: string, summary: string, schema: TSchema): Json => ({
    operationId,
    summary,
    responses: { 200: success(schema), default: { $ref: '#/components/responses/Failure' } },
  });
  const paths: Record<string, Json> = {
    [HEALTH_PATH]: {
      get: { ...plain('health', 'See that the server answers', Type.Object({ ok: Type.Boolean() })), security: [] },
    },
    [OPENAPI_PATH]: { get: plain('openapi', 'Get this document', Type.Object({})) },
  };
  function add(route: Description & { input: TObject }, successes: Json): void {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.verb.toLowerCase()]: describeOperation(route, successes) };
  }

  for (const route of routes) add(route, { [route.status ?? 200]: success(route.output) });
  for (const route of streamRoutes) {
    const content = { [route.contentType]: { schema: { type: 'string' } } };
    const successes = Object.entries(route.successes).map(([status, description]) => [
      status,
      { description, ...(status === '200' && { content }) },
    ]);
    add(route, Object.fromEntries(successes) as Json);
  }
  return { ...paths, ...describeInbound(refusalReferences) };
}

/** OpenAPI 3.1, whose schemas are JSON Schema, and so the very ones that check each request. */
export function describeApi(version: string): Json {
  const content = json(Type.Object({ error: ErrorSchema }));
  return {
    openapi: '3.1.0',
    info: { title: 'ForgePilot', version, description: 'Turns a request into a reviewed, tested change.' },
    servers: [{ url: '/' }],
    security: [{ token: [] }],
    paths: describePaths(),
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: Object.fromEntries(
        Object.values(refusals).map(([name, description]) => [name, { description, content }]),
      ),
      schemas: Object.fromEntries(
        Object.entries(namedSchemas).map(([name, schema]) => [name, withReferences(schema, true)]),
      ),
    },
  };
}
