// The built-in types, with only the members that pass a project's values on.
// A name that starts with `$` is the linker's own.

export {};

// The result of a type guard.
interface $Proof<T> {}

type Partial<T> = T;
interface Record<K, V> { [key: string]: V }

declare class Number {}
declare class Boolean {}
declare class RegExp {}
declare class String {
  split(separator?: any, limit?: number): string[];
  replace(pattern: any, replacement: any): string;
  slice(start?: number, end?: number): string;
  substring(start: number, end?: number): string;
  toLowerCase(): string;
  toUpperCase(): string;
  trim(): string;
}

declare class Object {
  static keys(object: any): string[];
  static values<V>(object: Record<string, V>): V[];
  static entries<V>(object: Record<string, V>): [string, V][];
}

interface Iterable<T> {}
interface Generator<T, R> extends Iterable<T> {
  next(value?: any): { value: T };
}

declare class Array<T> implements Iterable<T> {
  static from<U>(items: Iterable<U>): U[];
  static from<U, V>(items: Iterable<U>, convert: (item: U, index: number) => V): V[];
  static of<U>(...items: U[]): U[];
  [index: number]: T;
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  join(separator?: string): string;
  concat(...items: any[]): T[];
  slice(start?: number, end?: number): T[];
  splice(start: number, count?: number, ...items: T[]): T[];
  reverse(): T[];
  toReversed(): T[];
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  filter(test: (item: T, index: number, all: T[]) => any, self?: any): T[];
  find(test: (item: T, index: number, all: T[]) => any, self?: any): T;
  findLast(test: (item: T, index: number, all: T[]) => any, self?: any): T;
  findIndex(test: (item: T, index: number, all: T[]) => any, self?: any): number;
  findLastIndex(test: (item: T, index: number, all: T[]) => any, self?: any): number;
  some(test: (item: T, index: number, all: T[]) => any, self?: any): boolean;
  every(test: (item: T, index: number, all: T[]) => any, self?: any): boolean;
  forEach(visit: (item: T, index: number, all: T[]) => any, self?: any): void;
  map<U>(convert: (item: T, index: number, all: T[]) => U, self?: any): U[];
  flatMap<U>(convert: (item: T, index: number, all: T[]) => U | U[], self?: any): U[];
  reduce(add: (sum: T, item: T, index: number) => any): T;
  reduce<U>(add: (sum: U, item: T, index: number) => any, first: U): U;
  reduceRight<U>(add: (sum: U, item: T, index: number) => any, first?: U): U;
  values(): Generator<T>;
  entries(): Generator<[number, T]>;
}

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T) => any, self?: any): void;
  keys(): Generator<T>;
  values(): Generator<T>;
}

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => any, self?: any): void;
  keys(): Generator<K>;
  values(): Generator<V>;
  entries(): Generator<[K, V]>;
}

declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

declare class Promise<T> {
  static resolve<U>(value?: U | Promise<U>): Promise<U>;
  then<U>(kept?: (value: T) => U | Promise<U>, broken?: any): Promise<U>;
  catch(broken?: any): Promise<T>;
  finally(settled?: any): Promise<T>;
}

// React's, which hand a project's values back to it.
type $react_FC<P> = (props: P) => any;
type $react_PropsWithChildren<P> = P;
interface $react_RefObject<T> { current: T }
interface $react_Context<T> {}
declare function $react_createContext<T>(value: T): $react_Context<T>;
declare function $react_useContext<T>(context: $react_Context<T>): T;
declare function $react_useRef<T>(value?: T): $react_RefObject<T>;
declare function $react_useState<T>(value?: T | (() => T)): [T, (value: T | ((last: T) => any)) => void];
declare function $react_useMemo<T>(make: () => T, inputs?: any): T;
declare function $react_useCallback<T>(callback: T, inputs?: any): T;
declare function $react_forwardRef<R, P>(render: (props: P, ref: any) => any): (props: P) => any;
declare function $react_memo<P>(render: (props: P) => any, equal?: any): (props: P) => any;

// Vue's, Pinia's and Nuxt's.
interface $vue_Ref<T> { value: T }
declare function $vue_ref<T>(value?: T): $vue_Ref<T>;
declare function $vue_computed<T>(get: () => T): $vue_Ref<T>;
declare function $vue_reactive<T>(value: T): T;
declare function $vue_defineProps<T>(options?: any): T;
declare function $vue_withDefaults<T>(props: T, defaults: any): T;
declare function $vue_defineStore<T>(id: string, setup: () => T, options?: any): () => T;
declare function defineNuxtConfig<T>(config: T): T;

// Svelte's stores and runes.
interface $svelte_Readable<T> {}
declare function $svelte_writable<T>(value?: T, start?: any): $svelte_Readable<T>;
declare function $svelte_rune<T>(value?: T): T;
declare function $svelte_by<T>(get: () => T): T;
