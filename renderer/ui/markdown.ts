import { asPlace, splitAtPlaces, type TextPlace } from '@shared/domain/places';
import DOMPurify from 'dompurify';
import type { InjectionKey } from 'vue';
import { parser } from './markdown-pieces';

const WEB_ADDRESS = /^https?:\/\//i;

/** The address, inside the window, that shows a place of the code. */
export type PlaceLinker = (place: TextPlace) => string;
export const placeLinkerKey: InjectionKey<PlaceLinker> = Symbol('placeLinker');

// The sanitiser drops any address but a web page's, so one that may be a file's goes past it as mere data.
parser.renderer.rules.link_open = (tokens, index, options, _environment, renderer) => {
  const address = String(tokens[index]?.attrGet('href') ?? '');
  if (!WEB_ADDRESS.test(address)) tokens[index]?.attrSet('data-file', parser.normalizeLinkText(address));
  return renderer.renderToken(tokens, index, options);
};

DOMPurify.addHook('afterSanitizeAttributes', (element) => {
  const address = element.getAttribute('href');
  if (address === null) return;
  element.setAttribute('target', '_blank');
  element.setAttribute('rel', 'noopener noreferrer');
  element.setAttribute('title', address);
});

/** Running text does not show where a name in Chinese begins, but code that is one path does. */
const WHOLE_PATH = /^(?:[\p{L}\p{N}_.+-]+\/)+[\p{L}\p{N}_.+-]+\.[a-z]\w{0,9}(?::\d+(?:-\d+)?)?$/u;

function piecesOf({ data: text, parentElement: parent }: Text): ReturnType<typeof splitAtPlaces> {
  if (!text.includes('.') || parent?.closest('a, pre')) return [];
  const isPath = parent?.tagName === 'CODE' && /[^ -~]/.test(text) && WHOLE_PATH.test(text);
  return isPath ? [{ text, place: asPlace(text) ?? undefined }] : splitAtPlaces(text);
}

function linkPlaces(fragment: DocumentFragment, addressOf: PlaceLinker): void {
  for (const link of fragment.querySelectorAll<HTMLAnchorElement>('a[data-file]')) {
    const place = asPlace(link.dataset.file ?? '');
    if (place) Object.assign(link, { href: addressOf(place), title: link.dataset.file });
  }
  const texts: Text[] = [];
  for (const walker = document.createTreeWalker(fragment, NodeFilter.SHOW_TEXT); walker.nextNode();)
    texts.push(walker.currentNode as Text);
  for (const node of texts) {
    const pieces = piecesOf(node);
    if (!pieces.some(({ place }) => place)) continue;
    const linked = pieces.map(({ text, place }) =>
      place ? Object.assign(document.createElement('a'), { href: addressOf(place), textContent: text }) : text,
    );
    node.replaceWith(...linked);
  }
}

/** Formats a model's text. The result runs nothing and loads nothing, and its links lead only to web pages and the code. */
export function renderMarkdown(text: string, addressOf?: PlaceLinker | null): DocumentFragment | null {
  const fragment = DOMPurify.sanitize(parser.render(text), {
    ALLOWED_TAGS:
      'p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong s a table thead tbody tr th td'.split(' '),
    ALLOWED_ATTR: ['href', 'start', 'data-file'],
    ADD_URI_SAFE_ATTR: ['start', 'data-file'],
    ALLOWED_URI_REGEXP: WEB_ADDRESS,
    RETURN_DOM_FRAGMENT: true,
  }) as DocumentFragment | null;
  if (!fragment) return null;
  // They scroll sideways, which the keyboard can do only in what takes the focus.
  for (const block of fragment.querySelectorAll<HTMLElement>('pre, table')) block.tabIndex = 0;
  if (addressOf) linkPlaces(fragment, addressOf);
  return fragment;
}
