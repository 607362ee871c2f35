import { wholeText } from '@shared/api/file-paging';
import { MAX_EDITED_BYTES } from '@shared/domain/file-terms';
import type { OpenedFile } from '@shared/domain/files';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import { shallowReactive } from 'vue';
import { t } from '../../locales';
import { useAction } from '../../ui/action';
import { useConnection } from '../connection/store';
import type { Where } from '../search/places';
import { type Draft, useFileDrafts } from './drafts';
import { useSecrets } from './secrets';

interface Loaded {
  file: OpenedFile | null;
  /** The whole of `file.text`. */
  saved: string;
  /** In the last commit, or in the task's base. */
  base: string | null;
  error: ErrorData | null;
}

/** An open file: what is on disk, and what the user has typed since. */
export class OpenDocument {
  readonly state: Loaded = shallowReactive({ file: null, saved: '', base: null, error: null });
  readonly saving = useAction();
  private readonly connection = useConnection();
  private readonly drafts = useFileDrafts();
  private readonly secrets = useSecrets();
  private latestLoad = 0;
  private reading: Promise<void> | undefined;

  constructor(
    readonly where: Where,
    readonly path: string,
  ) {}

  /** A draft says so too, for a file that can no longer be loaded. */
  get isSensitive(): boolean {
    return this.state.file?.sensitive ?? this.draft?.isSecret ?? false;
  }

  /** It does not wait for the broker's mask, which a missing file or a lost connection would keep from coming. */
  get isMasked(): boolean {
    if (this.state.file?.kind === 'masked') return true;
    return this.isSensitive && !this.secrets.isRevealed(this.where.projectId, this.path);
  }

  get draft(): Draft | undefined {
    return this.drafts.find(this.where, this.path);
  }

  /** What the editor shows. A draft is shown even if its file is gone, so that it can be copied. */
  get text(): string | null {
    const { file, saved, error } = this.state;
    if (this.isMasked) return file?.kind === 'masked' ? saved : '';
    return (file || error ? this.draft?.text : null) ?? (file?.kind === 'text' ? saved : null);
  }

  get isEditable(): boolean {
    return !this.isMasked && this.state.file?.kind === 'text' && this.state.file.lock === null;
  }

  /** Whether the file on disk is no longer the one that the draft was begun from. */
  get clashes(): boolean {
    const form = this.state.file?.form;
    return Boolean(form && this.draft && this.draft.hash !== form.hash);
  }

  /** A load that is overtaken waits for the later one, so that its caller never acts on the state from before. */
  async load(): Promise<void> {
    this.reading = this.read();
    for (let awaited: Promise<void> | undefined; awaited !== this.reading;) await (awaited = this.reading);
  }

  private async read(): Promise<void> {
    const { broker } = this.connection;
    const own = ++this.latestLoad;
    const isRevealed = this.secrets.isRevealed(this.where.projectId, this.path);
    try {
      const file = await broker.call(isRevealed ? 'files.openUnmasked' : 'files.open', {
        ...this.where,
        path: this.path,
      });
      const isKnown = file.form !== null && file.form.hash === this.state.file?.form?.hash;
      const saved = isKnown ? this.state.saved : await wholeText(broker, file);
      if (own !== this.latestLoad) return;
      Object.assign(this.state, { file, saved, error: null });
      // A file may have been declared sensitive since its draft was stored.
      if (this.draft && file.sensitive) this.drafts.put({ ...this.draft, isSecret: true });
      if (file.kind === 'text' && this.draft?.text === saved) this.discard();
    } catch (error) {
      // The banner tells of a lost connection, and the next one loads again.
      if (own === this.latestLoad && this.connection.state === 'connected')
        Object.assign(this.state, { file: null, saved: '', error: toErrorData(error) });
    }
  }

  /** The gutter is a nicety, so a failure only leaves it empty. */
  async loadBase(): Promise<void> {
    const { broker } = this.connection;
    this.state.base = await broker
      .call('files.base', { ...this.where, path: this.path })
      .then((start) => start && wholeText(broker, start))
      .catch(() => null);
  }

  edit(text: string): void {
    const { file, saved } = this.state;
    if (!file?.form || this.isMasked) return;
    // While a save is under way, `saved` is about to be outdated.
    if (text === saved && !this.saving.busy) return this.discard();
    const hash = this.draft?.hash ?? file.form.hash;
    this.drafts.put({ ...this.where, path: this.path, hash, text, isSecret: file.sensitive });
  }

  discard(): void {
    this.drafts.drop(this.where, this.path);
    this.saving.error = null;
  }

  /** `over` is the hash of an outside change that the user has seen, and wants replaced. */
  async save(over?: string): Promise<boolean> {
    const { draft } = this;
    if (!draft) return true;
    if (this.saving.busy) return false;
    const isSaved = await this.saving.run(async () => {
      if (draft.text.length > MAX_EDITED_BYTES) throw new ForgeError('QUOTA_EXCEEDED', t('editor.tooLong'));
      this.latestLoad++;
      const request = { ...this.where, path: this.path, hash: over ?? draft.hash, text: draft.text };
      const { hash } = await this.connection.broker.call('files.save', request);
      this.latestLoad++;
      const { file } = this.state;
      if (file?.form) Object.assign(this.state, { file: { ...file, form: { ...file.form, hash } }, saved: draft.text });
      // The user may have typed on meanwhile.
      if (this.draft && this.draft.text !== draft.text) this.drafts.put({ ...this.draft, hash });
      else this.discard();
    });
    await this.load();
    return isSaved;
  }
}
