// A terminal's output lies in files that are named by the offset of their first byte. So the oldest can be deleted, a
// full disk leaves a mere gap, and the folder alone tells what there is after a crash.
import { open, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { CHUNK_BYTES } from '../domain/terminal-limits';
import { hasCode } from '../errors';

const SEGMENT_NAME = /^output-(\d+)\.log$/;

export interface Segment {
  start: number;
  end: number;
}

export interface StoredBytes {
  offset: number;
  bytes: Buffer;
}

export function segmentFile(folder: string, start: number): string {
  return path.join(folder, `output-${start}.log`);
}

/** The oldest first. */
export async function listSegments(folder: string): Promise<(Segment & { writtenAt: Date })[]> {
  const starts = (await readdir(folder)).flatMap((name) => SEGMENT_NAME.exec(name)?.[1] ?? []).map(Number);
  return Promise.all(
    starts
      .sort((one, other) => one - other)
      .map(async (start) => {
        const { size, mtime } = await stat(segmentFile(folder, start));
        return { start, end: start + size, writtenAt: mtime };
      }),
  );
}

/** The first chunk that is on disk from `wanted` on, or null if there is none. */
export async function readSegments(folder: string, segments: Segment[], wanted: number): Promise<StoredBytes | null> {
  for (const { start, end } of segments.filter((segment) => segment.end > Math.max(wanted, segment.start))) {
    const file = await open(segmentFile(folder, start)).catch((error: unknown) => {
      // The terminal has outgrown it meanwhile.
      if (!hasCode(error, 'ENOENT')) throw error;
    });
    if (!file) continue;
    const offset = Math.max(wanted, start);
    const { buffer, bytesRead } = await file
      .read({ buffer: Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - offset)), position: offset - start })
      .finally(() => file.close());
    return { offset, bytes: buffer.subarray(0, bytesRead) };
  }
  return null;
}
