import type { Landing } from '@shared/domain/landing';
import type { ErrorData } from '@shared/errors';
import type { Tone } from '../../ui/tone';

export const standingTones = {
  merging: 'accent',
  checking: 'accent',
  applying: 'accent',
  passed: 'success',
  unchecked: 'warning',
  applied: 'success',
  conflict: 'danger',
  checksFailed: 'danger',
  failed: 'danger',
  brokeOff: 'warning',
  outdated: 'warning',
  cancelled: 'neutral',
  interrupted: 'warning',
} as const satisfies Record<string, Tone>;
export type Standing = keyof typeof standingTones;

/** A status alone does not say what the user has to know: a trial fails, and an apply is refused, in several ways. */
export function standingOf({ status, conflicts, checks, error }: Landing): Standing {
  if (conflicts.length > 0 && error?.code === 'PATCH_CONFLICT') return 'conflict';
  if (status === 'ready') return checks.length > 0 ? 'passed' : 'unchecked';
  if (status === 'applying' && error) return 'brokeOff';
  if (status !== 'failed') return status;
  return checks.some(({ state }) => state === 'failed') && error?.code === 'PATCH_VALIDATION_FAILED'
    ? 'checksFailed'
    : 'failed';
}

/** The landing's error, unless its standing says the same in the user's language. */
export function unexplainedError(landing: Landing): ErrorData | null {
  const explained: Standing[] = ['conflict', 'checksFailed', 'outdated', 'cancelled'];
  return explained.includes(standingOf(landing)) ? null : landing.error;
}
