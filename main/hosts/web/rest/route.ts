import type { IncomingHttpHeaders } from 'node:http';
import type { Static, TObject, TSchema } from 'typebox';
import { api, type BrokerProtocol } from '@shared/api';
import type { Remote } from '@shared/rpc/peer';

export type Broker = Remote<BrokerProtocol>;
type Verb = 'GET' | 'POST' | 'PUT' | 'DELETE';

export interface Description {
  verb: Verb;
  /** A `:name` in it is the field of `input` that has this name. */
  path: string;
  /** OpenAPI's `operationId`, after which generated clients name their functions. */
  name: string;
  summary: string;
  /** The API method whose `needs` decides who may use the route. */
  calls: keyof BrokerProtocol;
  /** Of a success; 200 by default. */
  status?: number;
  /** The request headers that it reads. */
  headers?: Record<string, { description: string; schema: TSchema }>;
}

/** A route holds no rules: it reaches the broker as the token's caller, through the same session as any client. */
export interface Route<Input extends TObject = TObject, Output extends TSchema = TSchema> extends Description {
  /** The path's fields, and the query's (GET, DELETE) or the JSON body's (POST, PUT). */
  input: Input;
  output: Output;
  answer(broker: Broker, input: Static<Input>, headers: IncomingHttpHeaders): Promise<Static<Output>>;
}

/** A route with a shape of its own. */
export function shaped<Input extends TObject, Output extends TSchema>(route: Route<Input, Output>): Route {
  return route as unknown as Route;
}

/** A route that takes and gives exactly what an API method does. */
export function direct(
  verb: Verb,
  path: string,
  calls: keyof BrokerProtocol,
  summary: string,
  more: Partial<Pick<Description, 'name' | 'status'>> = {},
): Route {
  return {
    verb,
    path,
    name: calls.replace(/\.(.)/g, (_dot, letter: string) => letter.toUpperCase()),
    summary,
    calls,
    input: api[calls].params,
    output: api[calls].result,
    answer: (broker, input) => broker.call(calls, input as never),
    ...more,
  };
}

export function pathFieldsOf(path: string): string[] {
  return [...path.matchAll(/:(\w+)/g)].map(([, name = '']) => name);
}

export function hasBody({ verb }: Pick<Route, 'verb'>): boolean {
  return verb === 'POST' || verb === 'PUT';
}
