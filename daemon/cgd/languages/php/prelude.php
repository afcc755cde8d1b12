<?php
// The part of PHP that decides where calls lead: iterables, and the functions that pass their values on.
// An iterable has one type variable, for its values.

/** @template V */
interface Traversable { /** @var V */ public $__element; }
/**
 * @template V
 * @extends Traversable<V>
 */
interface Iterator extends Traversable { /** @return V */ function current(); }
/**
 * @template V
 * @extends Traversable<V>
 */
interface IteratorAggregate extends Traversable {}
/**
 * @template V
 * @extends Iterator<V>
 */
class Generator extends Iterator {}
/**
 * @template V
 * @extends Iterator<V>
 */
class ArrayIterator extends Iterator {}
/**
 * @template V
 * @extends Traversable<V>
 */
class ArrayObject extends Traversable {}
/**
 * @template V
 * @extends Traversable<V>
 */
class __array extends Traversable {}

interface UnitEnum {
    /** @return static[] */
    static function cases();
    static function from($value): static;
    static function tryFrom($value): ?static;
}

/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function array_values($array, ...$rest) {}
/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function array_reverse($array, ...$rest) {}
/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function array_slice($array, ...$rest) {}
/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function array_unique($array, ...$rest) {}
/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function array_merge($array, ...$rest) {}
/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function array_diff($array, ...$rest) {}
/**
 * @template V
 * @param Traversable<V> $array
 * @return V[]
 */
function iterator_to_array($array, ...$rest) {}
/**
 * @template V
 * @param V[] $array
 * @return V
 */
function array_pop($array) {}
/**
 * @template V
 * @param V[] $array
 * @return V
 */
function array_shift($array) {}
/**
 * @template V
 * @param V[] $array
 * @return V
 */
function reset($array) {}
/**
 * @template V
 * @param V[] $array
 * @return V
 */
function end($array) {}
/**
 * @template V
 * @param V[] $array
 * @return V
 */
function current($array) {}
/**
 * @template V
 * @param V[] $array
 * @param callable(V): bool $test
 * @return V[]
 */
function array_filter($array, $test = null, $mode = 0) {}
/**
 * @template V
 * @param V[] $array
 * @param callable(V, V): int $compare
 * @return bool
 */
function usort($array, $compare) {}
/**
 * @template V
 * @param V[] $array
 * @param callable(V, V): int $compare
 * @return bool
 */
function uasort($array, $compare) {}
/**
 * @template V
 * @template R
 * @param callable(V): R $map
 * @param V[] $array
 * @return R[]
 */
function array_map($map, $array, ...$rest) {}
