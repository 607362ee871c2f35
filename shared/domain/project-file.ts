import { ForgeError } from '../errors';

export const PROJECT_FILE = '.forgepilot/project.json';
/** It travels in one message. */
export const MAX_PROJECT_FILE_BYTES = 60_000;

export function projectFileTooLarge(): ForgeError {
  return new ForgeError('INVALID_INPUT', `A project file may have at most ${MAX_PROJECT_FILE_BYTES} bytes.`, {
    detail: 'Shorten its prompt or its lists.',
  });
}

export function decodeProjectFile(bytes: Uint8Array): string {
  if (bytes.length > MAX_PROJECT_FILE_BYTES) throw projectFileTooLarge();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new ForgeError('INVALID_INPUT', 'The project file is not UTF-8 text.', { detail: 'Save it as UTF-8.' });
  }
}
