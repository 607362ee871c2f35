// Between a form's fields, where nothing typed is an empty string, and a profile, where it is absent.
import type { Clearable, HeaderDraft, ModelDraft, ServerDraft } from '@shared/api/models';
import type { ModelProfile, Prices } from '@shared/domain/model';
import type { PresetName } from '@shared/domain/model-presets';
import type { Provider, ReasoningLevel } from '@shared/domain/vocabulary';

export const numberFields = [
  'contextWindow',
  'maxOutputTokens',
  'temperature',
  'timeoutSeconds',
  'retries',
  'concurrency',
] as const;
export const priceFields = ['inputPrice', 'outputPrice', 'cacheReadPrice', 'cacheWritePrice'] as const;
export const headerSources = ['secret', 'variable', 'text'] as const;
export const switchStates = ['auto', 'yes', 'no'] as const;
type Switch = (typeof switchStates)[number];

export interface HeaderField {
  name: string;
  source: (typeof headerSources)[number];
  value: string;
}

export interface Fields extends Record<(typeof numberFields | typeof priceFields)[number], number | ''> {
  provider: Provider;
  preset: PresetName | 'other';
  baseUrl: string;
  apiKey: string;
  keyFromEnvironment: boolean;
  keyVariable: string;
  /** In an edit. */
  dropsKey: boolean;
  model: string;
  name: string;
  proxy: string;
  tags: string;
  reasoning: ReasoningLevel | 'auto';
  vision: Switch;
  compact: Switch;
  headers: HeaderField[];
}

function switchOf(value: boolean | undefined): Switch {
  if (value === undefined) return 'auto';
  return value ? 'yes' : 'no';
}

export function fieldsOf(profile: Partial<ModelProfile> & Pick<ModelProfile, 'provider'>): Fields {
  const { provider, prices, headers = [] } = profile;
  return {
    provider,
    preset: profile.preset ?? 'other',
    baseUrl: profile.baseUrl ?? '',
    apiKey: '',
    keyFromEnvironment: profile.keySource === 'environment',
    keyVariable: profile.keyVariable ?? '',
    dropsKey: false,
    model: profile.model ?? '',
    name: profile.name ?? '',
    proxy: profile.proxy ?? '',
    tags: profile.tags?.join(', ') ?? '',
    reasoning: profile.reasoning ?? 'auto',
    vision: switchOf(profile.vision),
    compact: switchOf(profile.compact),
    contextWindow: profile.contextWindow ?? '',
    maxOutputTokens: profile.maxOutputTokens ?? '',
    temperature: profile.temperature ?? '',
    timeoutSeconds: profile.timeoutSeconds ?? '',
    retries: profile.retries ?? '',
    concurrency: profile.concurrency ?? '',
    inputPrice: prices?.input ?? '',
    outputPrice: prices?.output ?? '',
    cacheReadPrice: prices?.cacheRead ?? '',
    cacheWritePrice: prices?.cacheWrite ?? '',
    headers: headers.map(({ name, variable, text }): HeaderField => {
      if (variable) return { name, source: 'variable', value: variable };
      return text ? { name, source: 'text', value: text } : { name, source: 'secret', value: '' };
    }),
  };
}

const typed = (value: number | ''): number | undefined => (value === '' ? undefined : value);
const chosen = (value: Switch): boolean | undefined => (value === 'auto' ? undefined : value === 'yes');

function pricesOf(fields: Fields): Prices | undefined {
  const [input, output, cacheRead, cacheWrite] = priceFields.map((name) => typed(fields[name]));
  return (input ?? output) === undefined
    ? undefined
    : { input: input ?? 0, output: output ?? 0, cacheRead, cacheWrite };
}

export function serverOf(fields: Fields): ServerDraft {
  const { provider, preset, keyFromEnvironment } = fields;
  const headers = fields.headers
    .filter(({ name }) => name.trim())
    .map(({ name, source, value }): HeaderDraft => ({ name, ...(value.trim() && { [source]: value }) }));
  return {
    provider,
    preset: preset === 'other' ? undefined : preset,
    baseUrl: fields.baseUrl.trim(),
    apiKey: (!keyFromEnvironment && fields.apiKey.trim()) || undefined,
    keyFromEnvironment: keyFromEnvironment || undefined,
    keyVariable: (keyFromEnvironment && fields.keyVariable.trim()) || undefined,
    proxy: fields.proxy.trim() || undefined,
    headers: headers.length > 0 ? headers : undefined,
  };
}

export function draftOf(fields: Fields): ModelDraft {
  const tags = fields.tags.split(/[,，]/).flatMap((tag) => tag.trim() || []);
  return {
    ...serverOf(fields),
    ...Object.fromEntries(numberFields.map((name) => [name, typed(fields[name])])),
    model: fields.model.trim(),
    prices: pricesOf(fields),
    tags: tags.length > 0 ? tags : undefined,
    reasoning: fields.reasoning === 'auto' ? undefined : fields.reasoning,
    vision: chosen(fields.vision),
    compact: chosen(fields.compact),
  };
}

/** What an edit takes away: all that is empty, but for a key in the keychain, which the form never shows. */
export function clearedBy(fields: Fields, { keySource }: ModelProfile): Clearable[] {
  const empty = Object.entries(draftOf(fields)).flatMap(([name, value]) => (value === undefined ? name : []));
  const keepsKey = keySource === 'keychain' && !fields.dropsKey;
  return empty.filter((name) => !keepsKey || !/key/i.test(name)) as Clearable[];
}
