//go:build ignore

// The built-in types, and the parts of the standard library that matter to a project's own links.
// `names.in_prelude` gives the spelling of the latter.
package prelude

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"time"
)

type (
	bool struct{}
	string struct{}
	int struct{}
	int8 struct{}
	int16 struct{}
	int32 struct{}
	int64 struct{}
	uint struct{}
	uint8 struct{}
	uint16 struct{}
	uint32 struct{}
	uint64 struct{}
	uintptr struct{}
	float32 struct{}
	float64 struct{}
	complex64 struct{}
	complex128 struct{}

	byte = uint8
	rune = int32

	any        interface{}
	comparable interface{ ~int }
	error      interface{ Error() string }

	slice[T any]    struct{}
	channel[T any]  struct{}
	table[K, V any] struct{}
)

// Generic code, which gives back the project's types.

type iter_Seq[V any] func(yield func(V) bool)
type iter_Seq2[K, V any] func(yield func(K, V) bool)

func iter_Pull[V any](seq iter_Seq[V]) (func() (V, bool), func())

type sync_atomic_Pointer[T any] struct{}

func (*sync_atomic_Pointer[T]) Load() T
func (*sync_atomic_Pointer[T]) Swap(new T) T

func sync_OnceValue[T any](f func() T) func() T
func sync_OnceValues[A, B any](f func() (A, B)) func() (A, B)
func cmp_Or[T any](values ...T) T
func errors_AsType[E any](err error) (E, bool)

func slices_Clone[S any](s S) S
func slices_Clip[S any](s S) S
func slices_Compact[S any](s S) S
func slices_CompactFunc[S any](s S, equal any) S
func slices_Concat[S any](all ...S) S
func slices_Delete[S any](s S, from, to int) S
func slices_DeleteFunc[S any](s S, drop any) S
func slices_Grow[S any](s S, n int) S
func slices_Insert[S any](s S, at int, values ...any) S
func slices_Max[E any](s []E) E
func slices_Min[E any](s []E) E
func slices_MaxFunc[E any](s []E, compare any) E
func slices_MinFunc[E any](s []E, compare any) E
func slices_All[E any](s []E) iter_Seq2[int, E]
func slices_Backward[E any](s []E) iter_Seq2[int, E]
func slices_Values[E any](s []E) iter_Seq[E]
func slices_Chunk[S any](s S, n int) iter_Seq[S]
func slices_Collect[E any](seq iter_Seq[E]) []E
func slices_Sorted[E any](seq iter_Seq[E]) []E
func slices_SortedFunc[E any](seq iter_Seq[E], compare any) []E

func maps_Clone[M any](m M) M
func maps_All[K, V any](m map[K]V) iter_Seq2[K, V]
func maps_Keys[K, V any](m map[K]V) iter_Seq[K]
func maps_Values[K, V any](m map[K]V) iter_Seq[V]

// Interfaces that a project's own often embed. They serve method sets only, hence the prefix.

type (
	Iio_Reader       interface{ Read([]byte) (int, error) }
	Iio_Writer       interface{ Write([]byte) (int, error) }
	Iio_Closer       interface{ Close() error }
	Iio_Seeker       interface{ Seek(int64, int) (int64, error) }
	Iio_ReaderAt     interface{ ReadAt([]byte, int64) (int, error) }
	Iio_WriterAt     interface{ WriteAt([]byte, int64) (int, error) }
	Iio_ReaderFrom   interface{ ReadFrom(io.Reader) (int64, error) }
	Iio_WriterTo     interface{ WriteTo(io.Writer) (int64, error) }
	Iio_ByteReader   interface{ ReadByte() (byte, error) }
	Iio_ByteWriter   interface{ WriteByte(byte) error }
	Iio_StringWriter interface{ WriteString(string) (int, error) }

	Iio_ReadWriter      interface{ Iio_Reader; Iio_Writer }
	Iio_ReadCloser      interface{ Iio_Reader; Iio_Closer }
	Iio_WriteCloser     interface{ Iio_Writer; Iio_Closer }
	Iio_ReadSeeker      interface{ Iio_Reader; Iio_Seeker }
	Iio_ReadSeekCloser  interface{ Iio_ReadSeeker; Iio_Closer }
	Iio_ReadWriteCloser interface{ Iio_ReadWriter; Iio_Closer }
	Iio_ReadWriteSeeker interface{ Iio_ReadWriter; Iio_Seeker }

	Ifmt_Stringer   interface{ String() string }
	Iflag_Value     interface{ String() string; Set(string) error }
	Isort_Interface interface{ Len() int; Less(int, int) bool; Swap(int, int) }

	Iencoding_TextMarshaler     interface{ MarshalText() ([]byte, error) }
	Iencoding_TextUnmarshaler   interface{ UnmarshalText([]byte) error }
	Iencoding_BinaryMarshaler   interface{ MarshalBinary() ([]byte, error) }
	Iencoding_BinaryUnmarshaler interface{ UnmarshalBinary([]byte) error }
	Iencoding_json_Marshaler    interface{ MarshalJSON() ([]byte, error) }
	Iencoding_json_Unmarshaler  interface{ UnmarshalJSON([]byte) error }

	Inet_http_Handler       interface{ ServeHTTP(http.ResponseWriter, *http.Request) }
	Inet_http_RoundTripper  interface{ RoundTrip(*http.Request) (*http.Response, error) }
	Inet_http_Flusher       interface{ Flush() }
	Inet_http_Hijacker      interface{ Hijack() (net.Conn, *bufio.ReadWriter, error) }
	Inet_http_CloseNotifier interface{ CloseNotify() <-chan bool }

	Inet_http_ResponseWriter interface {
		Iio_Writer
		Header() http.Header
		WriteHeader(int)
	}

	Icontext_Context interface {
		Deadline() (time.Time, bool)
		Done() <-chan struct{}
		Err() error
		Value(any) any
	}
)
