import { defineStore } from 'pinia';
import { ref } from 'vue';
import { useStored } from '../../ui/stored';

interface Subject {
  taskId: string;
  path: string;
  line: number;
  /** Makes it a request to rewrite this hunk. Once the hunk is gone, the text stays as a comment on `line`. */
  hunk?: string;
}

export interface Draft extends Subject {
  key: string;
  text: string;
}

/** Comments that are not sent yet. They outlive the diff that they are typed in, and a reload. */
export const useComments = defineStore('comments', () => {
  const drafts = useStored<Draft[]>('draft.comments', [], { acrossTabs: true });
  /** The key of the draft that is to take the focus. */
  const wanted = ref<string | null>(null);

  function begin(subject: Subject): void {
    const key = JSON.stringify([subject.taskId, subject.path, subject.hunk ?? subject.line]);
    drafts.value = drafts.value.filter((draft) => draft.key === key || draft.text.trim());
    if (!drafts.value.some((draft) => draft.key === key)) drafts.value.push({ ...subject, key, text: '' });
    wanted.value = key;
  }

  function write(key: string, text: string): void {
    drafts.value = drafts.value.map((draft) => (draft.key === key ? { ...draft, text } : draft));
  }

  function drop(key: string): void {
    drafts.value = drafts.value.filter((draft) => draft.key !== key);
  }

  return { drafts, wanted, begin, write, drop };
});
