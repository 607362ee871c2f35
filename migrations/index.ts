import type { MigrationInterface } from 'typeorm';
import { FirstTables } from './0001-first-tables';
import { ModelRouting } from './0002-model-routing';
import { Context } from './0003-context';
import { CheckResults } from './0004-check-results';
import { Groups } from './0005-groups';
import { Lessons } from './0006-lessons';
import { Evaluations } from './0007-evaluations';
import { TaskProgress } from './0008-task-progress';
import { ProjectPreferences } from './0009-project-preferences';
import { Notifications } from './0010-notifications';

/** Append only: a released migration has already run on users' data, and must never be edited. */
export const migrations: (new () => MigrationInterface)[] = [
  FirstTables,
  ModelRouting,
  Context,
  CheckResults,
  Groups,
  Lessons,
  Evaluations,
  TaskProgress,
  ProjectPreferences,
  Notifications,
];
