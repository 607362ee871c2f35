import Type from 'typebox';
import {
  Plugin,
  PluginContents,
  PluginFile,
  PluginFileText,
  PluginPreview,
  PluginProgress,
  PluginSource,
} from '../domain/plugin';
import { nullable } from '../domain/schema';
import { method, readerLooks } from './define';

const name = Type.String({ minLength: 1, maxLength: 200 });
/** With it, that project's own plugins count too, before the user's. */
const projectId = Type.Optional(Type.String({ maxLength: 100 }));
/** The client makes it up, so that it can follow and stop a preview that is still being made. */
const previewId = Type.String({ minLength: 8, maxLength: 100 });
const offset = Type.Optional(Type.Integer({ minimum: 0 }));

export const pluginsApi = {
  'plugins.list': method({ projectId }, Type.Object({ plugins: Type.Array(Plugin) }), readerLooks),
  'plugins.get': method(
    { name, projectId },
    Type.Object({ ...Plugin.properties, ...PluginContents.properties }),
    readerLooks,
  ),

  /** Takes a private copy and describes it. Nothing of it runs. With `projectId`, it is for that project alone. */
  'plugins.preview': method({ previewId, source: PluginSource, projectId }, PluginPreview, { onlyLooks: true }),
  /** The same from an installed plugin's source, or from another `ref` of it. */
  'plugins.previewUpdate': method({ previewId, name, projectId, ref: PluginSource.properties.ref }, PluginPreview, {
    onlyLooks: true,
  }),
  'plugins.progress': method({ previewId }, nullable(PluginProgress), { onlyLooks: true }),
  /** Those that differ from the installed version come first. */
  'plugins.files': method(
    { previewId, offset },
    Type.Object({ files: Type.Array(PluginFile), next: nullable(Type.Integer()) }),
    { onlyLooks: true },
  ),
  'plugins.readFile': method({ previewId, path: Type.String({ maxLength: 4096 }), offset }, PluginFileText, {
    onlyLooks: true,
  }),
  /** Stops it if it is still being made, and deletes its copy. */
  'plugins.discard': method({ previewId }, Type.Null(), { onlyLooks: true }),
  /** Installs the preview's own copy, if its bytes still have that digest. The source is not read again. */
  'plugins.install': method({ previewId, digest: Type.String({ maxLength: 100 }) }, Plugin),

  /** With `projectId`, one of the user's plugins is switched for that project alone. */
  'plugins.setEnabled': method({ name, projectId, enabled: Type.Boolean() }, Plugin),
  /** With its files, and its servers with their switches and secrets. */
  'plugins.remove': method({ name, projectId }, Type.Null()),
};
