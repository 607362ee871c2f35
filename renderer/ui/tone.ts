/** The meanings that colour may carry. `theme.css` gives each its value. */
export type Tone = 'neutral' | 'accent' | 'success' | 'warning' | 'danger';

export const severityTones = {
  info: 'neutral',
  low: 'neutral',
  medium: 'warning',
  high: 'danger',
  critical: 'danger',
} as const satisfies Record<string, Tone>;
