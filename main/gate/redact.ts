const MASK = '[redacted]';

/** Local servers take placeholder keys such as "none" or "lm-studio", and masking those would mangle ordinary text. */
const MIN_SECRET_LENGTH = 12;

/** Shapes that are nothing but credentials: GitHub, AWS, Slack, OpenAI and Anthropic tokens. */
const tokenShapes =
  /\b(gh[pousr]_\w{36,}|github_pat_\w{60,}|AKIA[0-9A-Z]{16}|xox[abprs]-[\w-]{20,}|sk-(proj|ant)-[\w-]{40,})/g;

/** Masks the model's own key and well-known tokens in what a tool returned. */
export function redact(text: string, apiKey: string | null): string {
  const withoutKey = apiKey && apiKey.length >= MIN_SECRET_LENGTH ? text.split(apiKey).join(MASK) : text;
  return withoutKey.replace(tokenShapes, MASK);
}
