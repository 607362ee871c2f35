import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { decodeText, MAX_IMAGE_BYTES, MAX_TEXT_BYTES, refuseOversized } from '@shared/domain/attachment-rules';
import type { Attachment, Upload } from '@shared/domain/modes';
import { type PathPatterns, pathRules } from '@shared/domain/path-rules';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import { ForgeError } from '@shared/errors';
import type { Redactor } from '../gate/redact';

export interface Content extends Pick<Attachment, 'kind' | 'name' | 'mediaType' | 'reference'> {
  data: Buffer;
}

/** How each format's first bytes read in hexadecimal. These four are the ones that every provider takes. */
const imageSignatures: [Attachment['mediaType'], RegExp][] = [
  ['image/png', /^89504e470d0a1a0a/],
  ['image/jpeg', /^ffd8ff/],
  ['image/gif', /^474946383[79]61/],
  ['image/webp', /^52494646.{8}57454250/],
];
const SIGNATURE_BYTES = 12;
/** Text has none of these, apart from the escape that colours a log. */
// eslint-disable-next-line no-control-regex -- They are what it looks for.
const binaryMark = /[\0-\x06]|^%PDF-/;

const withSlashes = (file: string): string => file.replaceAll('\\', '/');

/** Refuses those that a task could not read if it asked. */
export function refuseClosedFiles(uploads: Upload[], projectPath: string, patterns: PathPatterns): void {
  const { isReadable, isSensitive } = pathRules(patterns);
  const isForbidden = (file: string): boolean => !pathRules({ ...patterns, readable: [] }).isReadable(file);
  for (const { name, path: source = name } of uploads) {
    const relative = path.isAbsolute(source) ? withSlashes(path.relative(projectPath, source)) : '../';
    const isInProject = !relative.startsWith('../') && !path.isAbsolute(relative);
    const isClosed =
      isSensitivePath(withSlashes(source)) ||
      isSensitive(withSlashes(name)) ||
      (isInProject ? isSensitive(relative) || !isReadable(relative) : isForbidden(withSlashes(name)));
    if (!isClosed) continue;
    throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', `"${name}" may hold secrets, or is hidden from tasks.`, {
      detail: 'It is never sent to a model. Describe it, or attach an example without the real values.',
    });
  }
}

function textContent(kind: Attachment['kind'], name: string, text: string, redactor: Redactor): Content {
  refuseOversized(`"${name}"`, Buffer.byteLength(text), MAX_TEXT_BYTES);
  return { kind, name, mediaType: 'text/plain', data: Buffer.from(redactor.redact(text.replaceAll('\r\n', '\n'))) };
}

export function readUpload({ name, content }: Upload, redactor: Redactor): Content {
  const data = Buffer.from(content, 'base64');
  const start = data.toString('hex', 0, SIGNATURE_BYTES);
  const mediaType = imageSignatures.find(([, signature]) => signature.test(start))?.[0];
  if (mediaType) {
    refuseOversized(`The image "${name}"`, data.length, MAX_IMAGE_BYTES);
    return { kind: 'image', name, mediaType, data };
  }
  const text = decodeText(data);
  if (text.trim() && !binaryMark.test(text)) {
    if (!text.includes('\uFFFD') || isUtf8(data)) return textContent('text', name, text, redactor);
    throw new ForgeError('INVALID_INPUT', `"${name}" is not saved as UTF-8.`, { detail: 'Save it as UTF-8.' });
  }
  const cause = text.trim() ? 'is neither text nor a PNG, JPEG, GIF or WebP image' : 'is empty';
  throw new ForgeError('INVALID_INPUT', `"${name}" ${cause}.`, { detail: 'Attach text, or a screenshot.' });
}

export function readIssue(issue: string | Upload, redactor: Redactor): Content[] {
  if (typeof issue === 'string') return issue.trim() ? [textContent('issue', 'issue', issue, redactor)] : [];
  const content = readUpload(issue, redactor);
  return [content.kind === 'text' ? { ...content, kind: 'issue' } : content];
}

async function makeFolder(folder: string, isNeeded: boolean): Promise<void> {
  if (isNeeded) await fs.mkdir(folder, { recursive: true, mode: 0o700 });
}

/** `isLater` gives them names that the task has never used, not even for one that was deleted. */
export async function storeAttachments(contents: Content[], folder: string, isLater = false): Promise<Attachment[]> {
  await makeFolder(folder, contents.length > 0);
  const attachments: Attachment[] = [];
  for (const { data, ...described } of contents) {
    const extension = described.kind === 'image' ? path.posix.basename(described.mediaType) : 'txt';
    const artifact = `attachment-${isLater ? randomUUID().slice(0, 8) : attachments.length + 1}.${extension}`;
    await fs.writeFile(path.join(folder, artifact), data, { flush: true });
    attachments.push({ ...described, bytes: data.length, artifact });
  }
  return attachments;
}

/** Under the same names, because an inherited conversation refers to its images by them. */
export async function copyAttachments(
  attachments: Attachment[] | undefined = [],
  from: string,
  to: string,
): Promise<Attachment[]> {
  await makeFolder(to, attachments.length > 0);
  for (const { artifact } of attachments) await fs.copyFile(path.join(from, artifact), path.join(to, artifact));
  return attachments.map((each) => (each.reference || each.sequence ? { ...each, sequence: 0 } : each));
}
