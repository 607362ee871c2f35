import DOMPurify from 'dompurify';
import MarkdownIt from 'markdown-it';

const WEB_ADDRESS = /^https?:\/\//i;

// An image would be fetched unasked, which lets a model send out what it has read. It is shown as a link.
const parser = new MarkdownIt({ html: false }).disable('image');

DOMPurify.addHook('afterSanitizeAttributes', (element) => {
  const address = element.getAttribute('href');
  if (address === null) return;
  element.setAttribute('target', '_blank');
  element.setAttribute('rel', 'noopener noreferrer');
  element.setAttribute('title', address);
});

/** Formats a model's text. The result runs nothing and loads nothing, and its links lead only to web pages. */
export function renderMarkdown(text: string): DocumentFragment | null {
  return DOMPurify.sanitize(parser.render(text), {
    ALLOWED_TAGS:
      'p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong s a table thead tbody tr th td'.split(' '),
    ALLOWED_ATTR: ['href', 'start'],
    ADD_URI_SAFE_ATTR: ['start'],
    ALLOWED_URI_REGEXP: WEB_ADDRESS,
    RETURN_DOM_FRAGMENT: true,
  });
}
