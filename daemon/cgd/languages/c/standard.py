"""The words of the languages, and the names of the C and POSIX libraries.

Invariant: a library name is never a reason to link. It only makes a project's namesake prove, by
being included, that it is the one meant.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRIMITIVES = _words("void char short int long float double signed unsigned bool _Bool _Complex __int128 auto")
SPECIFIERS = _words(
    """static extern inline const volatile register restrict typedef virtual explicit friend mutable constexpr
    consteval constinit typename thread_local _Thread_local _Atomic _Noreturn final override noexcept"""
)
STATEMENT_WORDS = _words(
    """if else for while do switch case default return goto break continue sizeof new delete throw try catch
    co_return co_await co_yield and or not xor bitand bitor requires concept decltype typeof __typeof__ __typeof
    alignof _Alignof __alignof__ alignas _Alignas asm __asm__ __asm __volatile__ defined static_assert _Static_assert
    _Generic _Pragma __attribute__ __declspec typeid"""
)

HEADERS = _words(
    """assert.h complex.h ctype.h dirent.h dlfcn.h endian.h err.h errno.h error.h fcntl.h features.h fenv.h float.h
    fnmatch.h getopt.h glob.h grp.h iconv.h inttypes.h limits.h link.h locale.h malloc.h math.h memory.h netdb.h
    poll.h pthread.h pwd.h regex.h sched.h search.h semaphore.h setjmp.h signal.h stdarg.h stdatomic.h stdbool.h
    stddef.h stdint.h stdio.h stdlib.h string.h strings.h syslog.h termios.h threads.h time.h unistd.h wchar.h"""
)

NAMES = _words(
    """FILE DIR va_list off_t time_t pid_t mode_t wchar_t errno stdin stdout stderr
    assert offsetof va_start va_end va_arg va_copy setjmp longjmp _setjmp _longjmp sigsetjmp siglongjmp alloca
    malloc calloc realloc free aligned_alloc posix_memalign abort exit _exit atexit getenv setenv unsetenv putenv
    system qsort bsearch abs labs llabs div rand srand random srandom atoi atol atoll atof strtol strtoll strtoul
    strtoull strtod strtof strtold mkstemp mkdtemp realpath
    memcpy memmove memset memcmp memchr memrchr memmem strlen strnlen strcpy strncpy stpcpy strcat strncat strcmp
    strncmp strcasecmp strncasecmp strcoll strchr strrchr strstr strspn strcspn strpbrk strtok strtok_r strsep
    strdup strndup strerror strerror_r bzero bcopy ffs wcslen wcscmp wcscpy mbstowcs wcstombs mbrtowc wcrtomb
    isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit
    tolower toupper setlocale localeconv
    printf fprintf sprintf snprintf asprintf dprintf vprintf vfprintf vsprintf vsnprintf vasprintf scanf fscanf
    sscanf puts fputs putc fputc putchar getc fgetc getchar fgets getline ungetc fopen fdopen freopen fclose fread
    fwrite fflush fseek fseeko ftell ftello rewind feof ferror clearerr fileno setbuf setvbuf perror remove rename
    tmpfile tmpnam popen pclose flockfile funlockfile
    sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10 log1p pow sqrt cbrt hypot ceil floor
    round lround trunc fabs fmod modf frexp ldexp fmin fmax sinf cosf expf logf powf sqrtf fabsf floorf ceilf
    isnan isinf isfinite signbit copysign
    time clock difftime mktime gmtime gmtime_r localtime localtime_r strftime strptime ctime gettimeofday
    clock_gettime nanosleep sleep usleep alarm
    open openat creat close read write pread pwrite readv writev lseek dup dup2 pipe fcntl ioctl fsync fdatasync
    ftruncate stat fstat lstat access chmod fchmod chown umask link symlink readlink unlink mkdir rmdir chdir
    getcwd opendir readdir closedir isatty mmap munmap mprotect madvise msync sysconf getpagesize basename dirname
    fork execv execve execvp execl wait waitpid kill raise signal sigaction sigemptyset sigfillset sigaddset
    sigprocmask getpid getppid getuid geteuid getgid getrlimit setrlimit getrusage getopt getopt_long syscall
    syslog dlopen dlsym dlclose dlerror sched_yield
    socket socketpair bind listen accept connect shutdown send sendto sendmsg recv recvfrom recvmsg select poll
    getsockopt setsockopt getsockname getpeername getaddrinfo freeaddrinfo gai_strerror getnameinfo gethostname
    htons htonl ntohs ntohl inet_ntop inet_pton inet_ntoa inet_addr epoll_create1 epoll_ctl epoll_wait"""
)
_PREFIXES = ("__builtin_", "__sync_", "__atomic_", "pthread_", "_mm_", "_mm256_")


def is_standard(name: str) -> bool:
    return name in NAMES or name.startswith(_PREFIXES)
