// WeCom's callback format: a SHA-1 signature over an AES-encrypted XML message.
import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import sax from 'sax';

export interface WeComKeys {
  token: string;
  /** The EncodingAESKey. */
  aesKey: string;
  corpId: string;
}

const RANDOM_BYTES = 16;
const HEADER_BYTES = RANDOM_BYTES + 4;
/** Twice AES's own block, so the cipher cannot do the padding. */
const PADDED_TO_BYTES = 32;

export function weComSignature(token: string, timestamp: string, nonce: string, encrypted: string): string {
  return hash('sha1', [token, timestamp, nonce, encrypted].sort().join(''));
}

function keyAndVector({ aesKey }: WeComKeys): [Buffer, Buffer] {
  const key = Buffer.from(`${aesKey}=`, 'base64');
  return [key, key.subarray(0, 16)];
}

/** Null if it was made with another key, or for another company. */
export function decrypt(keys: WeComKeys, encrypted: string): string | null {
  const bytes = Buffer.from(encrypted, 'base64');
  if (bytes.length === 0 || bytes.length % PADDED_TO_BYTES !== 0) return null;
  const plain = createDecipheriv('aes-256-cbc', ...keyAndVector(keys))
    .setAutoPadding(false)
    .update(bytes);
  const end = HEADER_BYTES + plain.readUInt32BE(RANDOM_BYTES);
  const receiver = plain.subarray(end, plain.length - plain.readUInt8(plain.length - 1)).toString();
  return receiver && receiver === keys.corpId ? plain.toString('utf8', HEADER_BYTES, end) : null;
}

function encrypt(keys: WeComKeys, message: string): string {
  const header = randomBytes(HEADER_BYTES);
  header.writeUInt32BE(Buffer.byteLength(message), RANDOM_BYTES);
  const plain = Buffer.concat([header, Buffer.from(message + keys.corpId)]);
  const padding = PADDED_TO_BYTES - (plain.length % PADDED_TO_BYTES);
  return createCipheriv('aes-256-cbc', ...keyAndVector(keys))
    .setAutoPadding(false)
    .update(Buffer.concat([plain, Buffer.alloc(padding, padding)]))
    .toString('base64');
}

/** The text of each child of the root; none if it is not XML. No entity of the document's own is expanded. */
export function readFields(xml: string): Map<string, string> {
  const fields = new Map<string, string>();
  const open: string[] = [];
  const parser = sax.parser(true);
  parser.onopentag = ({ name }) => void open.push(name);
  parser.onclosetag = () => void open.pop();
  parser.ontext = parser.oncdata = (text) => {
    const [, name, deeper] = open;
    if (name && !deeper) fields.set(name, (fields.get(name) ?? '') + text);
  };
  parser.onerror = (error) => {
    throw error;
  };
  try {
    parser.write(xml).close();
    return fields;
  } catch {
    return new Map();
  }
}

function toXml(fields: Record<string, string | number>): string {
  const content = (value: string | number): string =>
    typeof value === 'number' ? String(value) : `<![CDATA[${value.replaceAll(']]>', ']]]]><![CDATA[>')}]]>`;
  const elements = Object.entries(fields).map(([name, value]) => `<${name}>${content(value)}</${name}>`);
  return `<xml>${elements.join('')}</xml>`;
}

/** The answer to a callback, which WeCom shows to the member who wrote. */
export function sealReply(keys: WeComKeys, member: string, text: string): string {
  const [time, nonce] = [Math.floor(Date.now() / 1000), randomBytes(8).toString('hex')];
  const message = { ToUserName: member, FromUserName: keys.corpId, CreateTime: time, MsgType: 'text', Content: text };
  const encrypted = encrypt(keys, toXml(message));
  const signature = weComSignature(keys.token, String(time), nonce, encrypted);
  return toXml({ Encrypt: encrypted, MsgSignature: signature, TimeStamp: time, Nonce: nonce });
}
