import { refuseTooMuch } from '@shared/domain/attachment-rules';
import type { Upload } from '@shared/domain/modes';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import { ForgeError } from '@shared/errors';
import { t } from '../../locales';

/** The page may show images from such addresses, and from no others. */
export function dataAddress(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error('The file could not be read.'));
    reader.readAsDataURL(blob);
  });
}

export interface PickedFile {
  upload: Upload;
  bytes: number;
  /** For an image, the address to show it by. */
  preview: string | null;
}

export async function readPicked(file: File): Promise<PickedFile> {
  const address = await dataAddress(file);
  const content = file.size === 0 ? '' : address.slice(address.lastIndexOf(',') + 1);
  const preview = /^image\/(png|jpeg|gif|webp)$/.test(file.type) ? address : null;
  return { upload: { name: file.name, content }, bytes: file.size, preview };
}

/** The broker has the last word. This spares reading a file that it would refuse. */
export function readAttachable(files: File[], beside: PickedFile[]): Promise<PickedFile[]> {
  const sensitive = files.find((file) => isSensitivePath(file.name));
  if (sensitive) throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', t('inputs.sensitive', { name: sensitive.name }));
  refuseTooMuch([...beside.map(({ bytes }) => bytes), ...files.map(({ size }) => size)]);
  return Promise.all(files.map(readPicked));
}
