import type { Denial } from './sandbox';

export function describeDenial({ kind, subject }: Denial): string {
  if (kind === 'read') return `The sandbox hides ${subject}.`;
  if (kind === 'write') return `The sandbox blocked a write${subject && ` to ${subject}`}.`;
  return `The sandbox blocked ${subject ? `a connection to ${subject}` : 'the network'}.`;
}
