#include "model/sl-function.h"

#include <string.h>

gboolean
sl_function_is_of_runtime (const char *name)
{
  return g_str_has_prefix (name, "runtime.") || g_str_has_prefix (name, "runtime/")
         || g_str_has_prefix (name, "internal/") || g_str_has_prefix (name, "System.");
}

static gboolean
has_any_prefix (const char *name, const char *const *prefixes)
{
  while (*prefixes != NULL && !g_str_has_prefix (name, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

#define THREADING "System.Threading."

gboolean
sl_function_is_plumbing (const char *name)
{
  static const char *const prefixes[] = {
    "System.Runtime.CompilerServices.Async",
    "System.Runtime.CompilerServices.PoolingAsync",
    THREADING "ExecutionContext.Run",
    THREADING "PortableThreadPool+WorkerThread.",
    THREADING "Thread.StartCallback",
    THREADING "Thread+StartHelper.",
    THREADING "ThreadPoolWorkQueue.Dispatch",
    THREADING "Tasks.AwaitTaskContinuation.",
    THREADING "Tasks.Task.Execute",
    THREADING "Tasks.Task.Finish",
    THREADING "Tasks.Task.InnerInvoke",
    THREADING "Tasks.Task.RunContinuations",
    THREADING "Tasks.Task.TrySet",
    THREADING "Tasks.Task`1",
    THREADING "Tasks.Sources.",
    NULL,
  };

  return has_any_prefix (name, prefixes);
}

gboolean
sl_function_blocks (const char *name)
{
  static const char *const prefixes[] = {
    THREADING "LowLevelLifoSemaphore.Wait",
    THREADING "ManualResetEventSlim.Wait",
    THREADING "Monitor.Wait",
    THREADING "Monitor.Enter_Slow",
    THREADING "Lock.TryEnterSlow",
    THREADING "SemaphoreSlim.WaitUntil",
    THREADING "Thread.Join",
    THREADING "Thread.Sleep",
    THREADING "WaitHandle.Wait",
    "System.Net.Sockets.SocketAsyncEngine.EventLoop",
    "System.IO.FileSystemWatcher+",
    NULL,
  };

  return has_any_prefix (name, prefixes);
}

gboolean
sl_function_runs_pool (const char *name)
{
  return g_str_has_prefix (name, THREADING "ThreadPoolWorkQueue.Dispatch");
}

/* A Go module's path need not have a dot in it, so only a list can tell. */
gboolean
sl_function_is_standard (const char *name)
{
  static const char *const roots[] = {
    "Interop+Sys", "Microsoft", "System",  "dynamicClass", "archive", "bufio",   "bytes",    "cmp",      "compress",
    "container",   "context",   "crypto",  "database",     "debug",   "embed",   "encoding", "errors",   "expvar",
    "flag",        "fmt",       "go",      "hash",         "html",    "image",   "index",    "internal", "io",
    "iter",        "log",       "maps",    "math",         "mime",    "net",     "os",       "path",     "plugin",
    "reflect",     "regexp",    "runtime", "slices",       "sort",    "strconv", "strings",  "sync",     "syscall",
    "testing",     "text",      "time",    "unicode",      "unique",  "vendor",  "weak",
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
