import type { Catalogue } from '../translator';
import { broker } from './broker';
import { checks } from './checks';
import { context } from './context';
import { edits } from './edits';
import { evaluation } from './evaluation';
import { files } from './files';
import { git } from './git';
import { groups } from './groups';
import { hooks } from './hooks';
import { mcp } from './mcp';
import { models } from './models';
import { notify } from './notify';
import { plugins } from './plugins';
import { projects } from './projects';
import { rest } from './rest';
import { search } from './search';
import { skills } from './skills';
import { tasks } from './tasks';
import { tenants } from './tenants';
import { tools } from './tools';
import { web } from './web';
import { words } from './words';

export const catalogue: Catalogue = {
  ...broker,
  ...checks,
  ...context,
  ...edits,
  ...evaluation,
  ...files,
  ...git,
  ...groups,
  ...hooks,
  ...mcp,
  ...models,
  ...notify,
  ...plugins,
  ...projects,
  ...rest,
  ...search,
  ...skills,
  ...tasks,
  ...tenants,
  ...tools,
  ...web,
  ...words,
};
