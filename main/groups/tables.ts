import type { GroupMembership } from '@shared/domain/group';

export interface GroupOptions {
  group?: GroupMembership;
}

export const groupTables = {};
