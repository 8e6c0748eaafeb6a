#include <glib/gi18n-lib.h>

#include "analysis/query/sl-rule.h"
#include "io/sl-error.h"

/* A longer path ends in "…", or recursion would make the keys' size grow with the square of its depth. */
#define MAX_PATH_LENGTH 16384

#define RUN_LENGTH 128

/* A claim is a key and how strong its source is. A span takes its own unless its parent's is stronger. */
typedef guint32 Claim;

enum
{
  UNRESOLVED,
  NOTHING,
  ANCHOR,
  BY_ROOT,
  BY_NAME,
  BY_LABEL,
  STRENGTH_BITS = 3
};

static inline Claim
claim (guint32 key, guint strength)
{
  return key << STRENGTH_BITS | strength;
}
static inline guint32
key_of (Claim claim)
{
  return claim >> STRENGTH_BITS;
}
static inline guint
strength_of (Claim claim)
{
  return claim & ((1 << STRENGTH_BITS) - 1);
}

typedef struct
{
  Claim name;
  Claim match; /* what the name alone says under the rule */
} Site;

struct _SlResolver
{
  const SlRule *rule;
  const SlSegment *segment;
  SlKind kind;
  SlStringPool *names;
  Claim *claims; /* by span */
  Site *sites;   /* by callsite */
  Claim *labels; /* what each set of them says */
  SL_VEC (guint32) ancestors;
  SlIdMap paths; /* a parent's path and a name, to a path */
  GError *error;
};

SlResolver *
sl_resolver_new (const SlRule *rule, const SlSegment *segment, SlKind kind, SlStringPool *names)
{
  SlResolver *self = g_new (SlResolver, 1);

  *self = (SlResolver){ .rule = rule, .segment = segment, .kind = kind, .names = names };
  self->claims = g_new0 (Claim, segment->spans[kind].len);
  self->labels = g_new0 (Claim, segment->labels->len);
  self->sites = g_new0 (Site, segment->callsites->len);
  for (guint i = 0; (rule->type == SL_RULE_ROOT || rule->type == SL_RULE_LABEL) && i < segment->callsites->len; i++)
    self->sites[i].match = NOTHING;
  return self;
}

void
sl_resolver_free (SlResolver *self)
{
  g_free (self->claims);
  g_free (self->sites);
  g_free (self->labels);
  sl_vec_clear (&self->ancestors);
  sl_id_map_clear (&self->paths);
  g_clear_error (&self->error);
  g_free (self);
}

gboolean
sl_resolver_check (SlResolver *self, GError **error)
{
  if (self->error != NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("%s. Use a simpler pattern."), self->error->message);
  return self->error == NULL;
}

static const SlCallsite *
callsite_at (const SlResolver *self, guint32 callsite)
{
  return self->segment->callsites->pdata[callsite];
}

guint32
sl_resolver_get_name (SlResolver *self, guint32 callsite)
{
  Site *site = &self->sites[callsite];

  if (G_UNLIKELY (site->name == UNRESOLVED))
    site->name = claim (sl_string_pool_add (self->names, callsite_at (self, callsite)->name), BY_NAME);
  return key_of (site->name);
}

static char *
match_pattern (SlResolver *self, const char *name)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (self->error != NULL || !g_regex_match_full (self->rule->regex, name, -1, 0, 0, &match, &self->error))
    return NULL;

  g_autofree char *key = g_match_info_fetch (match, MIN (g_regex_get_capture_count (self->rule->regex), 1));

  /* \C matches a part of a character. */
  return g_utf8_make_valid (key != NULL ? key : "", -1);
}

static Claim
match_name (SlResolver *self, const SlCallsite *callsite)
{
  const char *name = callsite->name;
  const char *end = g_str_has_prefix (name, "w:") ? strstr (name + 2, " r:") : NULL;
  g_autofree char *key = NULL;

  if (self->rule->type == SL_RULE_UNDER)
    return g_str_equal (name, self->rule->argument) ? ANCHOR : NOTHING;
  if (self->rule->type == SL_RULE_REGEX)
    key = match_pattern (self, name);
  else if (callsite->traits & SL_CALLSITE_ROUTE)
    key = g_strdup (callsite->reason);
  else if (end != NULL)
    key = g_strndup (name + 2, (gsize) (end - name - 2));
  return key != NULL ? claim (sl_string_pool_add (self->names, key), BY_NAME) : NOTHING;
}

static inline Claim
match_callsite (SlResolver *self, guint32 callsite)
{
  Site *site = &self->sites[callsite];

  if (G_UNLIKELY (site->match == UNRESOLVED))
    site->match = match_name (self, callsite_at (self, callsite));
  return site->match;
}

static Claim
match_labels (SlResolver *self, const SlSpan *span)
{
  Claim *known = &self->labels[span->labels];

  if (*known == UNRESOLVED)
    {
      const char *value = sl_rule_find_label (self->rule, self->segment->labels->pdata[span->labels]);

      *known = value != NULL ? claim (sl_string_pool_add (self->names, value), BY_LABEL) : NOTHING;
    }
  return *known;
}

static Claim
match_task (SlResolver *self, const SlSpan *span)
{
  const SlSpan *task = self->kind == SL_KIND_TASK ? span
                       : span->owner != SL_NONE   ? &self->segment->spans[SL_KIND_TASK].at[span->owner]
                                                  : NULL;
  guint32 name = task != NULL ? sl_resolver_get_name (self, task->callsite) : 0;

  return name != 0 ? claim (name, BY_NAME) : NOTHING;
}

/* A semicolon in a name gets a backslash, so that no two paths read alike. Backslashes just before one are doubled. */
static guint32
add_path (SlResolver *self, const char *head, const char *name)
{
  g_autoptr (GString) path = g_string_new (head);

  for (const char *at = name, *end; *at != '\0'; at = end + (*end != '\0'))
    {
      end = at + strspn (at, "\\");
      g_string_append_len (path, at, end - at);
      if (*end == ';' || *end == '\0')
        g_string_append_len (path, at, end - at);
      if (*end == ';')
        g_string_append_c (path, '\\');
      g_string_append_len (path, end, *end != '\0');
    }
  return sl_string_pool_add (self->names, path->str);
}

static Claim
extend_path (SlResolver *self, const SlSpan *span, Claim above)
{
  guint32 name = sl_resolver_get_name (self, span->callsite);
  guint32 *path =
      sl_id_map_put (&self->paths, (guint64) (span->parent != SL_NONE ? key_of (above) + 1 : 0) << 32 | name);

  if (*path == SL_NONE && span->parent == SL_NONE)
    *path = add_path (self, "", sl_string_pool_get (self->names, name));
  if (*path == SL_NONE)
    {
      const char *head = sl_string_pool_get (self->names, key_of (above));
      gboolean is_full = strlen (head) > MAX_PATH_LENGTH;
      g_autofree char *prefix = g_strconcat (head, ";", NULL);

      *path = is_full && g_str_has_suffix (head, ";…")
                  ? key_of (above)
                  : add_path (self, prefix, is_full ? "…" : sl_string_pool_get (self->names, name));
    }
  return claim (*path, BY_NAME);
}

/* An outermost region that belongs to a request's task, on another track, is a part of that request. */
static Claim
match_request (SlResolver *self, const SlSpan *span)
{
  const SlSpan *tasks = self->segment->spans[SL_KIND_TASK].at;
  guint32 task = span->flags & SL_SPAN_ASIDE ? span->owner : SL_NONE;

  for (int level = 0; task != SL_NONE && level < SL_MAX_DEPTH; task = tasks[task].parent, level++)
    if (callsite_at (self, tasks[task].callsite)->traits & SL_CALLSITE_OF_REQUEST)
      return claim (sl_resolver_get_name (self, tasks[task].callsite), BY_ROOT);
  return NOTHING;
}

/* What a span without a workload above it starts from, under the automatic rule. */
static Claim
match_outermost (SlResolver *self, const SlSpan *span)
{
  Claim request = match_request (self, span);

  return request != NOTHING || (callsite_at (self, span->callsite)->traits & SL_CALLSITE_WRAPPER)
             ? request
             : claim (sl_resolver_get_name (self, span->callsite), BY_ROOT);
}

static inline Claim
stronger (Claim own, Claim above)
{
  return strength_of (own) >= strength_of (above) ? own : above;
}

static inline Claim
resolve (SlResolver *self, const SlSpan *span, Claim above)
{
  SlRuleType type = self->rule->type;

  switch (type)
    {
    case SL_RULE_AUTO:
    case SL_RULE_JOB:
      if (above == NOTHING)
        above = match_outermost (self, span);
      if (span->labels != 0)
        above = stronger (match_labels (self, span), above);
      return stronger (match_callsite (self, span->callsite), above);
    case SL_RULE_UNDER:
      if (above == ANCHOR)
        return claim (sl_resolver_get_name (self, span->callsite), BY_NAME);
      return stronger (match_callsite (self, span->callsite), above);
    case SL_RULE_TASK:
      return stronger (match_task (self, span), above);
    case SL_RULE_LABEL:
      return stronger (match_labels (self, span), above);
    case SL_RULE_REGEX:
      return stronger (match_callsite (self, span->callsite), above);
    case SL_RULE_PATH:
      return extend_path (self, span, above);
    case SL_RULE_ROOT:
    default:
      return span->parent == SL_NONE ? claim (sl_resolver_get_name (self, span->callsite), BY_ROOT) : above;
    }
}

static inline void
resolve_at (SlResolver *self, const SlSpan *spans, guint32 index)
{
  const SlSpan *span = &spans[index];
  self->claims[index] = resolve (self, span, span->parent != SL_NONE ? self->claims[span->parent] : NOTHING);
}

G_GNUC_NO_INLINE static void
resolve_alone (SlResolver *self, const SlSpan *spans, guint32 index)
{
  for (guint32 at = spans[index].parent; at != SL_NONE && self->claims[at] == UNRESOLVED; at = spans[at].parent)
    *sl_vec_push (&self->ancestors) = at;
  while (self->ancestors.len > 0)
    resolve_at (self, spans, self->ancestors.at[--self->ancestors.len]);
  resolve_at (self, spans, index);
}

/* Most callers ask for every span, and most spans simply inherit, so a run of them is resolved in one loop. */
G_GNUC_NO_INLINE static void
resolve_from (SlResolver *self, guint32 first)
{
  const SlSpans *spans = &self->segment->spans[self->kind];
  gboolean is_cheap = self->rule->type != SL_RULE_REGEX && self->rule->type != SL_RULE_PATH;

  for (guint32 index = first, end = MIN (first + (is_cheap ? RUN_LENGTH : 1), spans->len); index < end; index++)
    {
      const SlSpan *span = &spans->at[index];
      Claim above = span->parent != SL_NONE ? self->claims[span->parent] : NOTHING;

      /* Waiting for the next run's memory would be two thirds of this loop. */
      __builtin_prefetch (&spans->at[MIN (index + RUN_LENGTH, spans->len - 1)].parent);
      if (above > ANCHOR && span->labels == 0 && self->sites[span->callsite].match == NOTHING)
        self->claims[index] = above;
      else
        resolve_alone (self, spans->at, index);
    }
}

guint32
sl_resolver_get (SlResolver *self, guint32 index)
{
  if (G_UNLIKELY (self->claims[index] == UNRESOLVED))
    resolve_from (self, index);
  return strength_of (self->claims[index]) > ANCHOR ? key_of (self->claims[index]) : SL_NONE;
}

gboolean
sl_resolver_begins (SlResolver *self, guint32 index)
{
  const SlSpan *span = &self->segment->spans[self->kind].at[index];
  guint32 key = sl_resolver_get (self, index);

  if (key == SL_NONE || span->parent != SL_NONE)
    return key != SL_NONE && sl_resolver_get (self, span->parent) != key;

  Claim request =
      self->rule->type == SL_RULE_AUTO || self->rule->type == SL_RULE_TASK ? match_request (self, span) : NOTHING;

  return request == NOTHING || key_of (request) != key;
}
