import { expect, test } from 'vitest';
import { indexerOn } from '../support/indexer';

/** Each symbol as `lines kind parent>name`, with `+` where it is exported. */
const samples: Record<string, { text: string; symbols: string[]; imports?: string[] }> = {
  'cart.ts': {
    text: `import { tax } from './tax';
export * from './money';
export interface Line { total(): number }
type Cents = number;
@Controller('carts')
export class Cart {
  private sum = () => 0;
  @Get(':id')
  add(line: Line) {
    const local = 1;
    function helper() {}
  }
}
const LIMIT = 5, make = () => import('./lazy');
export { make };
namespace Shop { export enum Size { S } }
app.post('/carts', create);
axios.get('/carts', { params });
describe('cart', () => {
  test.each([1])('adds %d', () => {});
});`,
    symbols: [
      '3 interface Line+',
      '3 method Line>total+',
      '4 type Cents',
      '5 route carts',
      '6-13 class Cart+',
      '7 method Cart>sum',
      '8 route Cart>GET :id',
      '9-12 method Cart>add+',
      '11 function add>helper',
      '14 constant LIMIT',
      '14 function make+',
      '16 module Shop',
      '16 type Shop>Size+',
      '17 route POST /carts',
      '19-21 test cart',
      '20 test cart>adds %d',
    ],
    imports: ['./tax', './money', './lazy'],
  },
  'Badge.tsx': {
    text: 'export default function Badge() {\n  return <b>it&apos;s {1}</b>;\n}',
    symbols: ['1-3 function Badge+'],
  },
  'old.js': {
    text: `const fs = require('fs');
function Queue() {}
Queue.prototype.push = function () {};
exports.drain = () => {};
module.exports = { Queue };`,
    symbols: ['2 function Queue+', '3 method Queue>push', '4 function drain+'],
    imports: ['fs'],
  },
  'Card.vue': {
    text: `<template>
  <!-- <script>function hidden() {}</script> -->
</template>
<script setup lang="ts" generic="T extends Map<a, b>">
import Icon from './Icon.vue';
function open(item: T): void {}
</script>`,
    symbols: ['6 function open'],
    imports: ['./Icon.vue'],
  },
  'tax.rs': {
    text: `use crate::money::Cents;
mod rates;
pub struct Rate(u32);
pub trait Taxed { fn tax(&self); }
impl<T> Taxed for Line<T> {
    fn tax(&self) {}
}
const ZERO: u32 = 0;
#[get("/tax")]
pub async fn show() {}
mod tests {
    #[test]
    #[ignore]
    fn rounds() {}
}`,
    symbols: [
      '2 module rates',
      '3 type Rate+',
      '4 interface Taxed+',
      '4 method Taxed>tax+',
      '6 method Line>tax',
      '8 constant ZERO',
      '9 route GET /tax',
      '10 function show+',
      '11-15 module tests',
      '14 test tests>rounds',
    ],
    imports: ['crate::money::Cents', 'self::rates'],
  },
  'ship.go': {
    text: `package ship
import "net/http"
const Free, flat = 0, 5
type Carrier interface { Quote() int }
func (p *Post[T]) Quote() int {
	var local = 1
	http.HandleFunc("/quote", serve)
}
func TestQuote(t *testing.T) {}`,
    symbols: [
      '1 module ship',
      '3 constant Free+',
      '3 constant flat',
      '4 interface Carrier+',
      '4 method Carrier>Quote+',
      '5-8 method Post>Quote+',
      '7 route Quote>/quote',
      '9 test TestQuote+',
    ],
    imports: ['net/http'],
  },
  'views.py': {
    text: `import os.path as p, sys
from . import models
from ..util import slug
PAGE = 20
class 购物车:
    size = 0
    def _fill(self):
        LOCAL = 1
@app.get("/items")
async def items(): pass
def test_items(): pass`,
    symbols: [
      '4 constant PAGE+',
      '5-8 class 购物车+',
      '7-8 method 购物车>_fill',
      '9 route GET /items',
      '10 function items+',
      '11 test test_items+',
    ],
    imports: ['os.path', 'sys', '.models', '..util'],
  },
  'Orders.java': {
    text: `package shop.orders;
import static shop.Money.round;
public class Orders {
  public static final int MAX = 3;
  private int count;
  @GetMapping(value = "/orders")
  public void list() {}
  @Test
  void lists() {}
  enum State { OPEN }
}`,
    symbols: [
      '1 module shop.orders',
      '3-11 class Orders+',
      '4 constant Orders>MAX+',
      '7 method Orders>list+',
      '6 route list>GET /orders',
      '9 test Orders>lists',
      '10 type Orders>State',
      '10 constant State>OPEN',
    ],
    imports: ['shop.Money.round'],
  },
  'Orders.cs': {
    text: `using System.Linq;
namespace Shop.Orders {
  public record Order(int Id);
  class Orders {
    const int Max = 3;
    [HttpPost("orders")]
    public void Add() {}
    [Fact]
    void Adds() {}
  }
}`,
    symbols: [
      '2-11 module Shop.Orders',
      '3 class Shop.Orders>Order+',
      '4-10 class Shop.Orders>Orders',
      '5 constant Orders>Max',
      '7 method Orders>Add+',
      '6 route Add>POST orders',
      '9 test Orders>Adds',
    ],
    imports: ['System.Linq'],
  },
  'Basket.kt': {
    text: `package shop.basket
import shop.Money as M
const val MAX = 3
typealias Id = Int
interface Priced {
  fun price(): Int
}
enum class Size { SMALL }
class Basket(val id: Id) {
  val items = 0
  @Test
  private fun fills() {
    val local = 1
  }
}
fun Route.baskets() {
  get("/baskets") { }
}`,
    symbols: [
      '1 module shop.basket',
      '3 constant MAX+',
      '4 type Id+',
      '5-7 interface Priced+',
      '6 method Priced>price+',
      '8 class Size+',
      '8 constant Size>SMALL+',
      '9-15 class Basket+',
      '12-14 test Basket>fills',
      '16-18 function baskets+',
      '17 route baskets>GET /baskets',
    ],
    imports: ['shop.Money'],
  },
  'ring.c': {
    text: `#include <linux/slab.h>
#define SIZE 8 /* { not
  code */
#define NEXT(i) \\
  ((i) + 1)
struct ring { char pad[9 - sizeof(int)]; struct class *class; int (*new)(void); };
typedef struct { int a; } slot_t;
typedef void (*done_fn)(int);
enum { EMPTY = (1 << 2), FULL };
static const char *names[] = { "}", "b" };
static DEFINE_MUTEX(lock);
static int __init
ring_init(void __user *p)
{
#ifdef WIDE
  if (wide('{')) {
#else
  if (narrow()) {
#endif
  }
}
module_init(ring_init);
struct ring *ring_get(void) __acquires(lock) { return 0; }
SYSCALL_DEFINE1(ring, int, flags) {}`,
    symbols: [
      '2-3 constant SIZE',
      '4-5 function NEXT',
      '6 type ring',
      '7 type slot_t',
      '8 type done_fn',
      '9 constant EMPTY+',
      '9 constant FULL+',
      '10 constant names',
      '13-21 function ring_init',
      '23 function ring_get+',
      '24 function ring+',
    ],
    imports: ['linux/slab.h'],
  },
  'shape.hpp': {
    text: `#ifndef SHAPE_H
#define SHAPE_H
namespace geo {
template <class T = int>
class GEO_API Shape : public Base<T> {
  Q_OBJECT
 public:
  Shape() : size{1} {}
  virtual int area() const = 0;
  bool operator==(const Shape &other) const;
 private:
  int size = 0;
};
using Id = std::pair<int, int>;
}
int geo::Shape<T>::area() const { return R"(})"; }
TEST_F(ShapeTest, HasArea) {}
#endif`,
    symbols: [
      '3-15 module geo+',
      '5-13 class geo>Shape+',
      '8 method Shape>Shape+',
      '9 method Shape>area+',
      '10 method Shape>operator==+',
      '14 type geo>Id+',
      '16 method Shape>area+',
      '17 test ShapeTest>HasArea+',
    ],
  },
  'guide.md': {
    text: '---\ntitle: x\n---\n# Guide\n```sh\n# comment\n```\n## C# ##\ntext\n\nAppendix\n========',
    symbols: ['4-9 heading Guide', '8-9 heading Guide>C#', '11-12 heading Appendix'],
  },
  'settings.json': {
    text: '{\n  // "no": 1\n  "build": {\n    "steps": [{ "data": 1 }],\n  },\n  "name": "x"\n}',
    symbols: ['3-5 key build', '4 key build>steps', '6 key name'],
  },
  'ci.yml': {
    text: 'jobs:\n  "test:unit": &base\n    run: |\n      echo: no\n    steps:\n    - uses: x\n      with: y\n# no: 1\non: push',
    symbols: ['1-7 key jobs', '2-7 key jobs>test:unit', '3-4 key test:unit>run', '5-7 key test:unit>steps', '9 key on'],
  },
  'Cargo.toml': {
    text: 'name = "[x"\n[tool.lint] # a = 1\nrules = [\n  ["a=b"],\n]\ntext = """\nno = 1\n"""\n[[bin]]',
    symbols: ['1 key name', '2-6 key tool.lint', '3-5 key tool.lint>rules', '6 key tool.lint>text', '9 key bin'],
  },
};

test('each language has its outline, however the file is saved, parsed on demand and from the store', async () => {
  const savedAs = (path: string): string[] => [path, `windows/${path.toUpperCase()}`];
  const { indexer } = await indexerOn(
    Object.fromEntries(
      Object.entries(samples).flatMap(([path, { text }]) =>
        savedAs(path).map((copy) => [copy, copy === path ? text : `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`]),
      ),
    ),
  );
  for (const stage of ['on demand', 'stored']) {
    if (stage === 'stored') await indexer.update();
    for (const [name, { symbols, imports = [] }] of Object.entries(samples)) {
      for (const path of savedAs(name)) {
        const outline = await indexer.call('outline', { scope: indexer.scope(), path, offset: 0 });
        const described = outline.symbols.map(
          ({ line, endLine, kind, parent, name, exported }) =>
            `${line}${endLine > line ? `-${endLine}` : ''} ${kind} ${parent ? `${parent}>` : ''}${name}${exported ? '+' : ''}`,
        );
        expect.soft([described, outline.imports], `${path}, ${stage}`).toEqual([symbols, imports]);
      }
    }
  }
});
