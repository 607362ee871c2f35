import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Image, Message } from '@shared/domain/conversation';
import type { Picture } from './provider';

/** Anthropic's limits, which are the lowest: for one image, and for a request before each must be small. */
const MAX_IMAGE_BYTES = 5 * 1024 * 1024;
const MAX_IMAGES = 20;
/** About the most that one costs, since servers scale large ones down. */
export const IMAGE_TOKENS = 1600;

/** The newest, where there are too many. */
export function imagesOf(messages: readonly Message[]): Image[] {
  return messages.flatMap((message) => (message.kind === 'user' && message.images) || []).slice(-MAX_IMAGES);
}

/** By artifact. One that is gone or too large is left out, and the model is told so. */
export async function loadPictures(images: Image[], folder: string | undefined): Promise<Map<string, Picture>> {
  const pictures = new Map<string, Picture>();
  if (!folder) return pictures;
  for (const { artifact, mediaType } of images) {
    const file = path.join(folder, path.basename(artifact));
    const size = (await stat(file).catch(() => null))?.size ?? 0;
    if (size > 0 && size <= MAX_IMAGE_BYTES) pictures.set(artifact, { mediaType, bytes: await readFile(file) });
  }
  return pictures;
}
