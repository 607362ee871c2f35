import type { Caller } from '@shared/domain/caller';
import type { Project } from '@shared/domain/project';
import type { ApprovalMode, TaskBase } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { environmentNamesModel } from '../models/connection';
import { readSettings } from '../settings';
import type { Store, Tables } from '../store/store';

interface Choices {
  approval?: ApprovalMode;
  base?: TaskBase;
  profile?: string;
}

/** The profile that the project has for itself, unless the caller's variables name a model. */
export async function projectProfile(
  { modelProfiles }: Tables,
  caller: Caller,
  { preferences }: Pick<Project, 'preferences'>,
): Promise<string | undefined> {
  const own = environmentNamesModel(caller) ? undefined : preferences?.profile;
  if (own === undefined || (await modelProfiles.first({ name: own }))) return own;
  // The project may have been kept to this model for privacy, so no other takes its place unasked.
  throw new ForgeError('MODEL_UNAVAILABLE', `This project's model "${own}" has been removed.`, {
    detail: 'Choose another in the project\'s settings, or run "forgepilot config project reset model".',
    recoverable: true,
  });
}

/** Fills in what the request for a new task leaves open: from its project's settings, then from the general ones. */
export function withTaskDefaults<Request extends Choices>(
  store: Store,
  caller: Caller,
  { preferences }: Pick<Project, 'preferences'>,
  request: Request,
): Promise<Request> {
  return store.transact(caller.identity.tenant, async (tables) => {
    const { defaultApproval, defaultBase } = await readSettings(tables);
    return {
      ...request,
      approval: request.approval ?? preferences?.approval ?? defaultApproval,
      base: request.base ?? defaultBase,
      profile: request.profile ?? (await projectProfile(tables, caller, { preferences })),
    };
  });
}
