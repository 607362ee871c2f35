import type { BrokerProtocol } from '@shared/api';
import { refuseTooMuch } from '@shared/domain/attachment-rules';
import type { Params } from '@shared/rpc/peer';
import { computed, type ComputedRef, type Ref } from 'vue';
import { t } from '../../locales';
import { forgetStored, useStored } from '../../ui/stored';
import { keepFiles, useKeptFiles } from '../conversation/kept-files';
import { type PickedFile, readAttachable, readPicked } from './files';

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
  const attachments = useKeptFiles(name);
  const patchFiles = useKeptFiles(`${name}.patch`);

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
      const added = await readAttachable(files, attachments.value);
      attachments.value = [...attachments.value, ...added];
    },
    pickPatch: async (files) => void (patchFiles.value = await readAttachable(files.slice(0, 1), [])),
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
    forget() {
      forgetStored(name);
      keepFiles(name, []);
      keepFiles(`${name}.patch`, []);
    },
  };
}
