"""Names that the language, browsers and Node provide.

Invariant: a name is here only to tell a call that leaves the project from one that is unknown.
"""

_GLOBALS = """
    AbortController AbortSignal AggregateError ArrayBuffer Atomics Audio BigInt BigInt64Array BigUint64Array Blob
    BroadcastChannel Buffer Bun CustomEvent DOMException DOMParser DataView Date Deno Document Element Error EvalError
    Event EventSource EventTarget File FileReader FinalizationRegistry Float32Array Float64Array FormData Function
    HTMLCanvasElement HTMLDivElement HTMLElement HTMLInputElement HTMLMediaElement Headers Image Infinity Int16Array
    Int32Array Int8Array IntersectionObserver Intl JSON KeyboardEvent Math MessageChannel MessageEvent MouseEvent
    MutationObserver NaN Node NodeJS Proxy RangeError ReadableStream ReferenceError Reflect Request ResizeObserver
    Response SharedArrayBuffer Symbol SyntaxError TextDecoder TextEncoder TransformStream TypeError URIError URL
    URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray WebAssembly WebSocket Window Worker
    WritableStream XMLHttpRequest __dirname __filename addEventListener alert arguments atob btoa
    cancelAnimationFrame clearImmediate clearInterval clearTimeout confirm console crypto customElements decodeURI
    decodeURIComponent document encodeURI encodeURIComponent escape eval fetch getComputedStyle global globalThis
    history indexedDB isFinite isNaN localStorage location matchMedia module navigator parseFloat parseInt
    performance postMessage process prompt queueMicrotask removeEventListener requestAnimationFrame
    requestIdleCallback require self sessionStorage setImmediate setInterval setTimeout structuredClone unescape
    window
"""
_TEST_RUNNERS = "after afterAll afterEach before beforeAll beforeEach describe expect it jest test vi"

GLOBAL_NAMES = frozenset(f"{_GLOBALS} {_TEST_RUNNERS}".split())
OBJECT_MEMBERS = frozenset(
    {"hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}
)
