import { access } from './access';
import { admin } from './admin';
import { app } from './app';
import { approvals } from './approvals';
import { audit } from './audit';
import { branches } from './branches';
import { routing } from './routing';
import { context } from './context';
import { modes } from './modes';
import { checks } from './checks';
import { groups } from './groups';
import { research } from './research';
import { evaluation } from './evaluation';
import { history } from './history';
import { hunks } from './hunks';
import { landing } from './landing';
import { limits } from './limits';
import { recovery } from './recovery';
import { sandbox } from './sandbox';
import { search } from './search';
import { semantic } from './semantic';
import { storage } from './storage';
import { shell } from './shell';
import { home } from './home';
import { composer } from './composer';
import { records } from './records';
import { code } from './code';
import { terminal } from './terminal';
import { git } from './git';
import { preferences } from './preferences';
import { hooks } from './hooks';
import { mcp } from './mcp';
import { skills } from './skills';
import { notify } from './notify';
import { plugins } from './plugins';
import { task } from './task';
import { tenants } from './tenants';
import { trust } from './trust';
import { web } from './web';

export const messages = {
  ...app,
  ...task,
  ...hunks,
  ...history,
  ...storage,
  ...recovery,
  ...branches,
  ...landing,
  ...approvals,
  ...audit,
  ...admin,
  ...tenants,
  ...limits,
  ...sandbox,
  ...semantic,
  ...search,
  ...trust,
  ...access,
  ...evaluation,
  ...research,
  ...groups,
  ...checks,
  ...modes,
  ...context,
  ...routing,
  ...hooks,
  ...mcp,
  ...skills,
  ...notify,
  ...plugins,
  ...web,
  ...preferences,
  ...git,
  ...terminal,
  ...code,
  ...records,
  ...composer,
  ...home,
  ...shell,
};
