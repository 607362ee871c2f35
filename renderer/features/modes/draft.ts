import type { BrokerProtocol } from '@shared/api';
import { refuseTooMuch } from '@shared/domain/attachment-rules';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { computed, type ComputedRef, type Ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { forgetStored, useStored } from '../../ui/stored';
import { type PickedFile, readPicked } from './files';

export const reviewTargets = ['uncommitted', 'revision', 'patch'] as const;

const emptyDetails = {
  title: '',
  profile: '',
  issue: '',
  criteria: '',
  target: 'uncommitted' as (typeof reviewTargets)[number],
  revision: '',
  patch: '',
};
export type Details = typeof emptyDetails;

type Inputs = Omit<Params<BrokerProtocol, 'tasks.create'>, 'projectId' | 'goal'>;

interface InputsDraft {
  details: Ref<Details>;
  /** Files are too large for the page's storage, so they last only as long as the form. */
  attachments: Ref<PickedFile[]>;
  patchFiles: Ref<PickedFile[]>;
  namesTarget: ComputedRef<boolean>;
  attach(files: File[]): Promise<void>;
  pickPatch(files: File[]): Promise<void>;
  toRequest(isReview: boolean): Promise<Inputs>;
  forget(): void;
}

/** What a new task takes besides its goal. */
export function useInputsDraft(projectId: string): InputsDraft {
  const name = `draft.inputs.${projectId}`;
  const details = useStored(name, emptyDetails);
  const attachments = shallowRef<PickedFile[]>([]);
  const patchFiles = shallowRef<PickedFile[]>([]);

  /** The broker has the last word. This spares reading a file that it would refuse. */
  function read(files: File[], beside: PickedFile[]): Promise<PickedFile[]> {
    const sensitive = files.find((file) => isSensitivePath(file.name));
    if (sensitive)
      throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', t('inputs.sensitive', { name: sensitive.name }));
    refuseTooMuch([...beside.map(({ bytes }) => bytes), ...files.map(({ size }) => size)]);
    return Promise.all(files.map(readPicked));
  }

  async function reviewed(): Promise<Inputs['review']> {
    const { target, revision, patch } = details.value;
    if (target !== 'patch') return target === 'revision' ? { revision: revision.trim() } : undefined;
    const { upload, bytes } = patchFiles.value[0] ?? (await readPicked(new File([patch], t('inputs.pasted'))));
    refuseTooMuch(
      attachments.value.map((file) => file.bytes),
      [bytes],
    );
    return { patch: upload };
  }

  return {
    details,
    attachments,
    patchFiles,
    namesTarget: computed(() => {
      const { target, revision, patch } = details.value;
      if (target === 'patch') return patchFiles.value.length > 0 || patch.trim() !== '';
      return target === 'uncommitted' || revision.trim() !== '';
    }),
    attach: async (files) => {
      const added = await read(files, attachments.value);
      attachments.value = [...attachments.value, ...added];
    },
    pickPatch: async (files) => void (patchFiles.value = await read(files.slice(0, 1), [])),
    async toRequest(isReview) {
      const { title, issue, criteria } = details.value;
      return {
        title,
        issue,
        criteria: criteria
          .split('\n')
          .flatMap((line) => line.replace(/^\s*(?:[-*]|\d+\.)\s+(?:\[[ x]\]\s+)?/, '').trim() || []),
        attachments: attachments.value.map(({ upload }) => upload),
        review: isReview ? await reviewed() : undefined,
      };
    },
    forget: () => forgetStored(name),
  };
}
