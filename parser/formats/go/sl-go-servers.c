#include "formats/go/sl-go-servers.h"

#include <string.h>

#include "model/sl-function.h"

static const GoStage http_stages[] = {
  { "bufio.(*Reader).Peek", NULL, SL_CLUE_ARRIVAL },
  { "net/http.(*conn).readRequest", NULL, SL_CLUE_ARRIVAL },
  { "net/http.(*conn).maybeServeUnencryptedHTTP2", "bufio.(*Reader).Peek", SL_CLUE_ARRIVAL },
  { "net/http.(*conn).maybeServeUnencryptedHTTP2", "net/http.(*conn).maybeServeUnencryptedHTTP2.func1",
    SL_CLUE_ARRIVAL },
  { "crypto/tls.(*Conn).HandshakeContext", NULL, SL_CLUE_ARRIVAL },
  { "net/http.(*connReader).startBackgroundRead", NULL, SL_CLUE_WORK },
  { "net/http.serverHandler.ServeHTTP", NULL, SL_CLUE_WORK },
  { "net/http.(*response).finishRequest", NULL, SL_CLUE_REPLY },
  { 0 },
};

static const GoServer servers[] = {
  { "net/http.(*conn).serve", GO_SERVES_CONNECTION, http_stages },
  { "net/http.(*http2serverConn).runHandler", GO_SERVES_STREAM },
  { "net/http/internal/http2.(*serverConn).runHandler", GO_SERVES_STREAM },
  { "golang.org/x/net/http2.(*serverConn).runHandler", GO_SERVES_STREAM },
  { "google.golang.org/grpc.(*Server).serveStreams.func", GO_SERVES_STREAM },
  { "google.golang.org/grpc.(*Server).serverWorker", GO_SERVES_QUEUE },
  { "net/http.(*Server).Serve", GO_SERVES_LISTENER },
  { "google.golang.org/grpc.(*Server).Serve", GO_SERVES_LISTENER },
};

/* The first pattern that matches decides. A star stands for any text, and so also for itself. */
static const struct
{
  const char *pattern;
  GoFunctionClass class;
} classes[] = {
  { "net/http.serverHandler.ServeHTTP", GO_FUNCTION_DISPATCHES },
  { "net/http.HandlerFunc.ServeHTTP", GO_FUNCTION_DISPATCHES },
  { "net/http.(*ServeMux).ServeHTTP", GO_FUNCTION_DISPATCHES },
  { "net/http.*Request.ServeHTTP", GO_FUNCTION_DISPATCHES },
  { "github.com/gin-gonic/gin.(*Context).Next", GO_FUNCTION_DISPATCHES },
  { "*._*_Handler", GO_FUNCTION_DISPATCHES }, /* as protoc-gen-go-grpc writes them */
  { "*._*_Handler.func1", GO_FUNCTION_DISPATCHES },
  { "runtime/pprof.Do", GO_FUNCTION_PASSES },
  { "runtime/trace.WithRegion", GO_FUNCTION_PASSES },
  { "reflect.Value.?all", GO_FUNCTION_PASSES },
  { "github.com/gin-gonic/gin.*", GO_FUNCTION_LIBRARY },
  { "google.golang.org/*", GO_FUNCTION_LIBRARY },
  { "golang.org/x/*", GO_FUNCTION_LIBRARY },
};

/* The compiler names them F.func1, F.func1.2 and F.gowrap1. */
static gboolean
is_closure (const char *name)
{
  const char *last = strrchr (name, '.');

  return last != NULL && g_ascii_isdigit (name[strlen (name) - 1])
         && (g_ascii_isdigit (last[1]) || g_str_has_prefix (last, ".func") || g_str_has_prefix (last, ".gowrap"));
}

GoFunctionClass
go_function_classify (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++)
    if (g_pattern_match_simple (classes[i].pattern, name))
      return classes[i].class;

  return name[0] == '\0' || sl_function_is_standard (name) ? GO_FUNCTION_LIBRARY
         : g_str_has_suffix (name, ".ServeHTTP")           ? GO_FUNCTION_SERVES
         : is_closure (name)                               ? GO_FUNCTION_CLOSURE
                                                           : GO_FUNCTION_NAMED;
}

const GoServer *
go_server_find (const char *function)
{
  for (gsize i = 0; i < G_N_ELEMENTS (servers); i++)
    if (g_str_has_prefix (function, servers[i].function))
      return &servers[i];
  return NULL;
}
