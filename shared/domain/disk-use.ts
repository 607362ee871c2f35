export const BYTES_PER_MB = 1_000_000;

const units = [
  ['gigabyte', 1000 * BYTES_PER_MB],
  ['megabyte', BYTES_PER_MB],
] as const;

export function totalBytes(items: { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function formatBytes(bytes: number, locale: string): string {
  const [unit, size] = units.find(([, least]) => bytes >= least) ?? ['kilobyte', 1000];
  return (bytes / size).toLocaleString(locale, { style: 'unit', unit, maximumFractionDigits: 1 });
}
