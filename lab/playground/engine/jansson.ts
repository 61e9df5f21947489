/* The functions of Jansson that pclc calls, on JavaScript's own values.
 *
 * pclc builds its JSON with Jansson, which no distribution has for WebAssembly. But here the data
 * is wanted as objects anyway, so nothing needs to be written as text and parsed again. A `json_t`
 * is only a handle, which lasts for one request.
 *
 * The linker imports every name below, and reports any other that the C code needs. */
import { decode } from './encoding.ts';

/** Jansson's `json_type`. */
enum Kind { Object, Array, String, Integer, Real, True, False, Null }

const UNCOUNTED = -1; // as a reference count, it makes Jansson's header leave the value alone

type Handle = number;
type Members = Record<string, unknown>;

export interface Memory {
  memory: WebAssembly.Memory;
  allocate(size: number): number;
}

function kindOf(value: unknown): Kind {
  switch (typeof value) {
  case 'string': return Kind.String;
  case 'number': return Number.isInteger(value) ? Kind.Integer : Kind.Real;
  case 'boolean': return value ? Kind.True : Kind.False;
  default:
    if (value instanceof Uint8Array) return Kind.String;
    return value === null ? Kind.Null : Array.isArray(value) ? Kind.Array : Kind.Object;
  }
}

const encoder = new TextEncoder();

/** A string may be given as its bytes. */
function bytesOf(text: unknown): Uint8Array | undefined {
  if (typeof text === 'string') return encoder.encode(text);
  return text instanceof Uint8Array ? text : undefined;
}

export class Jansson {
  private readonly values = new Map<Handle, unknown>();
  private view = new DataView(new ArrayBuffer(0));
  private bytes = new Uint8Array(0);

  constructor(private readonly module: () => Memory) {}

  handleOf(value: unknown): Handle {
    if (value === undefined) return 0;
    const handle = this.module().allocate(8);
    this.refresh();
    this.view.setInt32(handle, kindOf(value), true);
    this.view.setInt32(handle + 4, UNCOUNTED, true);
    this.values.set(handle, value);
    return handle;
  }

  valueOf(handle: Handle): unknown {
    return this.values.get(handle);
  }

  forget(): void {
    this.values.clear();
  }

  /** When the memory grows, its old buffer becomes empty. */
  private refresh(): void {
    if (this.bytes.length > 0) return;
    this.bytes = new Uint8Array(this.module().memory.buffer);
    this.view = new DataView(this.bytes.buffer);
  }

  private readString(address: number, length?: number): string {
    this.refresh();
    const end = length === undefined ? this.bytes.indexOf(0, address) : address + length;
    return decode(this.bytes.subarray(address, end)).text;
  }

  private writeString(text: unknown): number {
    const bytes = bytesOf(text);
    if (!bytes) return 0;
    const address = this.module().allocate(bytes.length + 1);
    this.refresh();
    this.bytes.set(bytes, address);
    return address;
  }

  /** The arguments of a variadic function lie in memory, each aligned to its size. */
  private pack(format: string, args: number): unknown {
    const letters = format.replace(/[ ,:]/g, '');
    let next = 0;
    const word = (): number => this.view.getInt32((args += 4) - 4, true);
    const wide = (): number => (args = Math.ceil(args / 8) * 8 + 8) - 8;
    const until = (end: string): unknown[] => {
      const items = [];
      while (letters[next] !== end) items.push(item());
      next++;
      return items;
    };
    const item = (): unknown => {
      switch (letters[next++]) {
      case 's': return this.readString(word());
      case 'i': return word();
      case 'I': return Number(this.view.getBigInt64(wide(), true));
      case 'f': return this.view.getFloat64(wide(), true);
      case 'b': return word() !== 0;
      case 'n': return null;
      case 'o': case 'O': return this.valueOf(word());
      case '[': return until(']');
      case '{': {
        const members: Members = {}, items = until('}');
        for (let i = 0; i < items.length; i += 2) members[items[i] as string] = items[i + 1];
        return members;
      }
      default: throw new Error(`jansson.ts cannot pack "${format}"`);
      }
    };
    return item();
  }

  imports(): WebAssembly.ModuleImports {
    const made = (value: unknown): Handle => this.handleOf(value);
    const array = (handle: Handle): unknown[] => (this.valueOf(handle) ?? []) as unknown[];
    const object = (handle: Handle): Members => (this.valueOf(handle) ?? {}) as Members;
    const text = (address: number): string => this.readString(address);
    const act = (action: (first: number, second: number, third: number) => unknown) =>
      (first: number, second: number, third: number): number => {
        action(first, second, third);
        return 0;
      };
    return {
      json_object: () => made({}),
      json_array: () => made([]),
      json_true: () => made(true),
      json_false: () => made(false),
      json_null: () => made(null),
      json_integer: (value: bigint) => made(Number(value)),
      json_string: (address: number) => address && made(text(address)),
      json_stringn: (address: number, length: number) => made(this.readString(address, length)),
      json_pack: (format: number, args: number) => made(this.pack(text(format), args)),
      json_copy: (from: Handle) =>
        made(Array.isArray(this.valueOf(from)) ? [...array(from)] : { ...object(from) }),
      json_delete: () => undefined,

      json_integer_value: (of: Handle) => BigInt(Math.trunc(Number(this.valueOf(of))) || 0),
      json_string_value: (of: Handle) => this.writeString(this.valueOf(of)),
      json_string_length: (of: Handle) => bytesOf(this.valueOf(of))?.length ?? 0,

      json_array_size: (of: Handle) => array(of).length,
      json_array_get: (of: Handle, index: number) => made(array(of)[index]),
      json_array_set_new: act((of, index, value) => array(of)[index] = this.valueOf(value)),
      json_array_append_new: act((to, value) => array(to).push(this.valueOf(value))),
      json_array_clear: act((of) => array(of).length = 0),

      json_object_get: (of: Handle, key: number) => made(object(of)[text(key)]),
      json_object_set_new: act((of, key, value) => object(of)[text(key)] = this.valueOf(value)),
      json_object_del: act((of, key) => delete object(of)[text(key)]),
      json_object_update: act((of, other) => Object.assign(object(of), object(other))),
    };
  }
}
