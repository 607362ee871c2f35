import type { InjectionKey } from 'vue';

/** The names of the assets that the user has deleted, of the task whose page this is. */
export const deletedAssetsKey: InjectionKey<ReadonlySet<string>> = Symbol('deletedAssets');
