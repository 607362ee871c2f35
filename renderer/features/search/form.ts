import type { TextQuery } from '@shared/domain/search';
import type { Ref } from 'vue';
import { useStored } from '../../ui/stored';

const blank = { query: '', matchCase: false, wholeWord: false, regex: false, paths: '', types: '' };
export type SearchForm = typeof blank;

export function useSearchForm(projectId: string): Ref<SearchForm> {
  return useStored(`search.form.${projectId}`, blank);
}

/** Null while there is nothing to search for. */
export function queryOf(form: SearchForm, isReferences: boolean): TextQuery | null {
  const { query, matchCase, wholeWord, regex } = form;
  // A comma inside braces belongs to its glob.
  const globs = form.paths.split(/,(?![^{]*\})/).map((glob) => glob.trim());
  const filters = { globs: globs.filter(Boolean), types: form.types.split(/[\s,]+/).filter(Boolean) };
  const text = isReferences
    ? { query: query.trim(), wholeWord: true }
    : { query, ignoreCase: !matchCase, wholeWord, regex };
  return text.query ? { ...text, ...filters } : null;
}
