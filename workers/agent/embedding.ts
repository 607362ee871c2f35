import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError } from '@shared/errors';
import type { Embeddings, EmbeddingRequest } from '@shared/workers/agent';
import { estimateTokens } from './context-window';
import { loadProvider } from './providers';
import { diagnose, Diagnosis } from './providers/diagnosis';
import { Refusal } from './providers/failures';
import type { Connection } from './providers/provider';
import { MAX_RETRIES, waitMs } from './retries';

/** Twice the largest model's. Five such vectors still fit in one message. */
const MAX_DIMENSIONS = 8192;
/** A model that refuses this much for its length refuses it for another reason. */
const MIN_PART_LENGTH = 64;

/** llama.cpp's, which comes with status 500. */
const saysTooLong = /too large to process/i;
const saysNoEmbeddings = /not support (embed|pooling)|pooling type|not allowed to generate embeddings/i;

function refused(kind: Diagnosis['kind'], { model }: Connection, what: string): Diagnosis {
  const detail = 'Choose a model that is made for embeddings. llama-server also needs --embeddings.';
  const error = new ForgeError('MODEL_RESPONSE_INVALID', `"${model}" ${what}.`, { detail, recoverable: true });
  return new Diagnosis(kind, error);
}

function diagnoseEmbedding(thrown: unknown, connection: Connection): Diagnosis {
  const said = thrown instanceof Refusal ? thrown.message : '';
  if (saysNoEmbeddings.test(said)) return refused('final', connection, 'cannot make embeddings');
  const diagnosis = diagnose(thrown, connection);
  const isTooLong = diagnosis.kind === 'overflow' || saysTooLong.test(said);
  return isTooLong ? refused('overflow', connection, 'refuses even a short text as too long') : diagnosis;
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.length <= MAX_DIMENSIONS && value.every(Number.isFinite) && value.some(Boolean);
}

/** One byte for each number, which moves a cosine by about a thousandth. */
function toBytes(vector: number[]): string {
  const scale = 127 / Math.max(...vector.map(Math.abs));
  return Buffer.from(Int8Array.from(vector, (value) => Math.round(value * scale)).buffer).toString('base64');
}

export async function embed(
  connection: Connection,
  { texts, files, timeLimitMs, retries }: EmbeddingRequest,
): Promise<Embeddings> {
  const provider = await loadProvider(connection.provider);
  let inputTokens = 0;
  let dimensions: number | undefined;

  /** Each vector is as long as its text, so that the vectors of a text's parts add up to its own. */
  async function send(parts: string[]): Promise<number[][]> {
    const input = parts.map((part) => part.toWellFormed());
    const { vectors, tokens } = await provider.embed(connection, input, {
      deadline: AbortSignal.timeout(timeLimitMs),
      files,
    });
    inputTokens += tokens || estimateTokens(input);
    return parts.map(({ length }, index) => {
      const vector = vectors.length === parts.length && vectors[index];
      if (!isVector(vector) || vector.length !== (dimensions ??= vector.length))
        throw refused('final', connection, 'did not answer with one usable vector for each text');
      const scale = length / Math.hypot(...vector);
      return vector.map((value) => value * scale);
    });
  }

  /** The server does not say which text was too long, so all the longer ones are halved. Nothing is left out. */
  async function sendInHalves(parts: string[], longest: number): Promise<number[][]> {
    const cutOf = ({ length }: string): number => (length > longest / 2 ? Math.ceil(length / 2) : length);
    const rests = parts.map((part) => part.slice(cutOf(part)));
    const firsts = await sendAll(parts.map((part) => part.slice(0, cutOf(part))));
    const seconds = await sendAll(rests.filter(Boolean));
    return firsts.map((first, index) => {
      const second = rests[index] ? seconds.shift() : undefined;
      return first.map((value, at) => value + (second?.[at] ?? 0));
    });
  }

  async function sendAll(parts: string[]): Promise<number[][]> {
    const longest = Math.max(...parts.map(({ length }) => length));
    for (let attempt = 0; ; attempt++) {
      try {
        return await send(parts);
      } catch (thrown) {
        const { kind, error, retryAfterMs } = diagnoseEmbedding(thrown, connection);
        if (kind === 'overflow' && longest > MIN_PART_LENGTH) return sendInHalves(parts, longest);
        if (kind !== 'transient' || !retries || attempt >= (connection.retries ?? MAX_RETRIES)) throw error;
        await sleep(waitMs(attempt, retryAfterMs));
      }
    }
  }

  return { vectors: (await sendAll(texts)).map(toBytes), inputTokens };
}
