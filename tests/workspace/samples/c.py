"""A C project in which most edits change where other files' calls lead."""

_COMMANDS = '[{"directory": "/src", "file": "app/main.c", "command": "cc -I%s -c app/main.c"}]'

FILES = {
    "compile_commands.json": [_COMMANDS % "lib", _COMMANDS % "other", "[{"],
    "lib/config.h": ["#define FAST 1\n", "#define FAST 0\n", '#include "store.h"\n'],
    "lib/store.h": [
        '#include "config.h"\nstruct store { int (*flush)(void); };\nint save(struct store *s);\n',
        "typedef struct store store;\n#define save(s) load(s)\nint load(store *s);\n",
        "static inline int save(void *s) { return 0; }\n",
    ],
    "other/store.h": ["static int save(void *s) { return 1; }\n", "int save(void *s);\n"],
    "lib/store.c": [
        '#include "store.h"\n#if FAST\nint save(struct store *s) { return s->flush(); }\n'
        "#else\nint save(struct store *s) { return 0; }\n#endif\n",
        '#include "store.h"\nstruct store { int (*flush)(void); };\nint load(store *s) { return s->flush(); }\n',
        "static int save(void *s) { return 0; }\nint broken( {\n",
    ],
    "app/stub.c": ["", "#include <store.h>\nint save(struct store *s) { return 2; }\n", "int load(void *s) {}\n"],
    "app/main.c": [
        "#include <store.h>\nint main(struct store *s) { s->flush(); return save(s); }\n",
        '#include "../other/store.h"\nvoid *table[] = { save };\nint main(void) { return save(0) + load(0); }\n',
    ],
}
