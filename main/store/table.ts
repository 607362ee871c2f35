import { Between, type FindOperator, type FindOptionsOrder, type ObjectLiteral, type Repository } from 'typeorm';

type Where<Row> = { [Column in keyof Row]?: NonNullable<Row[Column]> | FindOperator<Row[Column]> };

interface Range<Row> {
  order?: { [Column in keyof Row]?: 'ASC' | 'DESC' };
  take?: number;
}

/** For ids, after every character of which "~" sorts. Unlike LIKE, a range gives no character a meaning. */
export function beginningWith(prefix: string): FindOperator<string> {
  const start = prefix.toLowerCase();
  return Between(start, `${start}~`);
}

/** One tenant's rows of one table. Nothing else reaches the repositories, so no query can forget the tenant. */
export class Table<Row extends object> {
  constructor(
    private readonly repository: Repository<ObjectLiteral>,
    private readonly tenant: string,
  ) {}

  async find(where: Where<Row> = {}, { order, take }: Range<Row> = {}): Promise<Row[]> {
    const options = { where: this.scoped(where), order: order as FindOptionsOrder<ObjectLiteral>, take };
    return (await this.repository.find(options)).map(({ tenant, ...row }) => row as Row);
  }

  async first(where: Where<Row>, order?: Range<Row>['order']): Promise<Row | null> {
    return (await this.find(where, { order, take: 1 }))[0] ?? null;
  }

  count(where: Where<Row>): Promise<number> {
    return this.repository.countBy(this.scoped(where));
  }

  async insert(row: Row): Promise<void> {
    await this.repository.insert(this.scoped(row));
  }

  async update(where: Where<Row>, changes: Partial<Row>): Promise<void> {
    await this.repository.update(this.scoped(where), changes);
  }

  async delete(where: Where<Row>): Promise<void> {
    await this.repository.delete(this.scoped(where));
  }

  private scoped(fields: object): ObjectLiteral {
    return { ...fields, tenant: this.tenant };
  }
}
