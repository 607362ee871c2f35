const manifest = `{
  "name": "corner-shop",
  "version": "1.0.0",
  "private": true,
  "type": "module",
  "scripts": {
    "test": "node --test"
  }
}
`;

const readme = `# corner-shop

Prices a shopping cart. Every amount is a whole number of cents.

- A coupon takes a percentage off the goods, rounded to the nearest cent.
- Shipping is $4.90, and free when the goods cost $50.00 or more after the discount.
- A coupon never applies to shipping.
`;

const cart = `import { percentOff } from './coupons.js';

const SHIPPING = 490;
const FREE_SHIPPING_FROM = 5000;

function shippingFor(goods) {
  return goods >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

/** Prices a cart. Every amount is in cents. */
export function priceCart(items, coupon) {
  const goods = items.reduce((sum, item) => sum + item.price * item.quantity, 0);
  const shipping = shippingFor(goods);
  const discount = ((goods + shipping) * percentOff(coupon)) / 100;
  return { goods, discount, shipping, total: goods - discount + shipping };
}
`;

const coupons = `const coupons = new Map([
  ['WELCOME10', 10],
  ['SPRING15', 15],
]);

/** The percentage that a coupon takes off, or 0 for an unknown code. */
export function percentOff(code) {
  return coupons.get(code) ?? 0;
}
`;

const cartTest = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priceCart } from '../src/cart.js';

const mug = { name: 'Mug', price: 1299, quantity: 1 };
const kettle = { name: 'Kettle', price: 5200, quantity: 1 };

test('adds shipping to a small order', () => {
  assert.equal(priceCart([mug]).total, 1789);
});

test('ships a large order for free', () => {
  assert.equal(priceCart([kettle]).shipping, 0);
});

test('takes a coupon off the goods only, in whole cents', () => {
  assert.deepEqual(priceCart([mug], 'SPRING15'), { goods: 1299, discount: 195, shipping: 490, total: 1594 });
});

test('charges shipping when a coupon brings the goods under $50', () => {
  assert.equal(priceCart([kettle], 'WELCOME10').shipping, 490);
});
`;

/** The demo's project. The scripted model's edits quote these files, so change the two together. */
export const demoSample: { name: string; goal: string; files: Record<string, string> } = {
  name: 'corner-shop',
  goal: 'Fix the cart total when a coupon is used',
  files: {
    'package.json': manifest,
    'README.md': readme,
    'src/cart.js': cart,
    'src/coupons.js': coupons,
    'test/cart.test.js': cartTest,
  },
};
