import type { FastifyRequest } from 'fastify';
import type { TObject } from 'typebox';
import { ForgeError } from '@shared/errors';
import { requestText } from '../../../request-text';
import { findProblems } from '../../../validation';
import { hasBody, type Route } from './route';

function invalid(problems: string): ForgeError {
  return new ForgeError('INVALID_INPUT', `The request is not valid: ${problems}.`, {
    detail: 'Correct it and try again.',
  });
}

/** A URL holds only text. What does not look like its field's type stays text, for the schema to refuse. */
function withTypes(fields: unknown, { properties }: TObject): Record<string, unknown> {
  const typed = Object.entries(fields as Record<string, unknown>).map(([name, value]): [string, unknown] => {
    const { type } = (properties[name] ?? {}) as { type?: string };
    if (typeof value !== 'string') return [name, value];
    if ((type === 'integer' || type === 'number') && /^-?\d+(\.\d+)?$/.test(value)) return [name, Number(value)];
    if (type === 'boolean' && /^(true|false)$/.test(value)) return [name, value === 'true'];
    return [name, type === 'array' ? [value] : value];
  });
  return Object.fromEntries(typed);
}

/** A route's input, from the path and the query or the body. Nothing that was sent is silently left unused. */
export function readInput(route: Pick<Route, 'verb' | 'input'>, request: FastifyRequest): Record<string, unknown> {
  const inPath = withTypes(request.params, route.input);
  const inQuery = withTypes(request.query, route.input);
  const given = hasBody(route) ? (request.body === undefined ? {} : request.body) : inQuery;
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw invalid('the body must be a JSON object');
  const misplaced = hasBody(route) ? Object.keys(inQuery)[0] : undefined;
  if (misplaced !== undefined) throw invalid(`${misplaced} belongs in the body`);
  const repeated = Object.keys(inPath).find((name) => name in given);
  if (repeated !== undefined) throw invalid(`${repeated} is already in the path`);

  const input = { ...given, ...inPath };
  const problems = findProblems(route.input, input);
  if (problems) throw invalid(problems);
  return input;
}

/** Whatever its content type, since `curl -d` names another. A token never travels by itself, so no form can forge one. */
export function parseBody(body: Buffer): unknown {
  const json = requestText(body).trim();
  try {
    return json === '' ? undefined : JSON.parse(json);
  } catch (error) {
    throw new ForgeError('INVALID_INPUT', 'The body is not JSON.', { detail: (error as Error).message });
  }
}
