import type { GroupStatus, MemberState } from '@shared/domain/group-rules';
import type { Tone } from '../../ui/tone';

export const statusTones: Record<GroupStatus, Tone> = {
  running: 'accent',
  landing: 'accent',
  asking: 'warning',
  ready: 'warning',
  paused: 'neutral',
  interrupted: 'warning',
  failed: 'danger',
  applied: 'success',
  rolledBack: 'neutral',
  cancelled: 'neutral',
};

export const stateTones: Record<MemberState, Tone> = {
  waiting: 'neutral',
  held: 'warning',
  running: 'accent',
  asking: 'warning',
  stopped: 'neutral',
  failed: 'danger',
  done: 'success',
  applied: 'success',
  dropped: 'neutral',
};
