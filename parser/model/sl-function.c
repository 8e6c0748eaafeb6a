#include "model/sl-function.h"

#include <string.h>

gboolean
sl_function_is_of_runtime (const char *name)
{
  return g_str_has_prefix (name, "runtime.") || g_str_has_prefix (name, "runtime/")
         || g_str_has_prefix (name, "internal/") || g_str_has_prefix (name, "System.");
}

/* A Go module's path need not have a dot in it, so only a list can tell. */
gboolean
sl_function_is_standard (const char *name)
{
  static const char *const roots[] = {
    "Microsoft", "System", "archive", "bufio",    "bytes",   "cmp",    "compress", "container", "context", "crypto",
    "database",  "debug",  "embed",   "encoding", "errors",  "expvar", "flag",     "fmt",       "go",      "hash",
    "html",      "image",  "index",   "internal", "io",      "iter",   "log",      "maps",      "math",    "mime",
    "net",       "os",     "path",    "plugin",   "reflect", "regexp", "runtime",  "slices",    "sort",    "strconv",
    "strings",   "sync",   "syscall", "testing",  "text",    "time",   "unicode",  "unique",    "vendor",  "weak",
  };
  gsize length = strcspn (name, "./");

  /* A host's name, as in go.uber.org/zap.New. */
  if (name[length] == '.' && strcspn (name + length, "/") < strcspn (name + length, "[("))
    return FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (roots); i++)
    if (strncmp (roots[i], name, length) == 0 && roots[i][length] == '\0')
      return TRUE;
  return FALSE;
}
