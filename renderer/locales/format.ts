import { formatBytes } from '@shared/domain/disk-use';
import { computed, ref } from 'vue';
import { locale, t } from '.';

const MINUTE_MS = 60_000;
const timeUnits = [
  ['year', 365 * 24 * 60 * MINUTE_MS],
  ['month', 30 * 24 * 60 * MINUTE_MS],
  ['day', 24 * 60 * MINUTE_MS],
  ['hour', 60 * MINUTE_MS],
  ['minute', MINUTE_MS],
] as const;

const now = ref(Date.now());
// Making a format costs far more than using it, and lists use it in every row.
const ageFormat = computed(() => new Intl.RelativeTimeFormat(locale.value, { style: 'narrow' }));
const clockFormat = computed(
  () =>
    new Intl.DateTimeFormat(locale.value, { hour: 'numeric', minute: 'numeric', second: 'numeric', hourCycle: 'h23' }),
);
const dollarFormat = computed(
  () => new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD', maximumFractionDigits: 4 }),
);

/** Keeps `formatAge` current, until the returned function is called. */
export function startClock(): () => void {
  // The first number and time that are formatted load the locale's data, which would lengthen a page's first drawing.
  setTimeout(() => [(0).toLocaleString(locale.value), clockFormat.value]);
  const timer = setInterval(() => (now.value = Date.now()), MINUTE_MS / 2);
  return () => clearInterval(timer);
}

export function formatAge(time: string): string {
  const ageMs = now.value - Date.parse(time);
  const [unit, unitMs] = timeUnits.find(([, length]) => ageMs >= length) ?? [];
  if (!unit) return t('common.justNow');
  return ageFormat.value.format(-Math.floor(ageMs / unitMs), unit);
}

export function formatCount(count: number): string {
  return Math.round(count).toLocaleString(locale.value);
}

export function formatSize(bytes: number): string {
  return formatBytes(bytes, locale.value);
}

export function formatDate(time: string): string {
  return new Date(time).toLocaleString(locale.value, { dateStyle: 'medium', timeStyle: 'short' });
}

export function formatClock(time: string): string {
  return clockFormat.value.format(new Date(time));
}

export function formatDuration(durationMs: number): string {
  if (durationMs < 1000) return t('common.milliseconds', { value: durationMs });
  if (durationMs < MINUTE_MS) return t('common.seconds', { value: (durationMs / 1000).toFixed(1) });
  return t('common.minutes', { value: (durationMs / MINUTE_MS).toFixed(1) });
}

export function formatDollars(amount: number): string {
  return dollarFormat.value.format(amount);
}
