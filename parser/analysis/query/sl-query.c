#include "analysis/query/sl-query.h"

#include <glib/gi18n-lib.h>

#include "base/sl-ref-count.h"
#include "io/sl-error.h"

SlQuery *
sl_query_new (void)
{
  SlQuery *self = g_atomic_rc_box_new (SlQuery);

  *self = (SlQuery){ .subject = sl_subjects,
                     .workload = sl_rule_new (SL_RULE_AUTO, "", NULL),
                     .by = { SL_BY_NAME },
                     .starts = SL_RANGE_ALL };
  return self;
}

SlQuery *
sl_query_copy (const SlQuery *self)
{
  SlQuery *copy = g_atomic_rc_box_dup (sizeof *self, (SlQuery *) self);

  sl_rule_ref (copy->workload);
  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    if (copy->by_rule[level] != NULL)
      sl_rule_ref (copy->by_rule[level]);
  copy->name = g_strdup (self->name);
  if (copy->filter != NULL)
    sl_filter_ref (copy->filter);
  return copy;
}

static void
query_clear (gpointer data)
{
  SlQuery *self = data;

  sl_rule_unref (self->workload);
  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    g_clear_pointer (&self->by_rule[level], sl_rule_unref);
  g_free (self->name);
  g_clear_pointer (&self->filter, sl_filter_unref);
}

SL_DEFINE_REF_COUNTED (SlQuery, sl_query, query_clear)

void
sl_query_set_workload (SlQuery *self, SlRule *rule)
{
  sl_rule_ref (rule);
  sl_rule_unref (self->workload);
  self->workload = rule;
}

void
sl_query_set_filter (SlQuery *self, SlFilter *filter)
{
  G_GNUC_UNUSED g_autoptr (SlFilter) old = self->filter;

  self->filter = filter != NULL ? sl_filter_ref (filter) : NULL;
  if (filter != NULL && filter->subject != NULL)
    self->subject = filter->subject;
}

static gboolean
parse_level (SlQuery *self, guint level, const char *text)
{
  static const char label[] = "label:";

  g_clear_pointer (&self->by_rule[level], sl_rule_unref);
  if (g_str_equal (text, "path"))
    self->by_rule[level] = sl_rule_new (SL_RULE_PATH, "", NULL);
  else if (g_str_has_prefix (text, label) && !g_str_equal (text, label))
    self->by_rule[level] = sl_rule_new (SL_RULE_LABEL, text + strlen (label), NULL);

  self->by[level] = self->by_rule[level] != NULL     ? SL_BY_RULE
                    : g_str_equal (text, "name")     ? SL_BY_NAME
                    : g_str_equal (text, "callsite") ? SL_BY_CALLSITE
                    : g_str_equal (text, "workload") ? SL_BY_WORKLOAD
                    : g_str_equal (text, "stack")    ? SL_BY_STACK
                    : g_str_equal (text, "file")     ? SL_BY_FILE
                                                     : SL_BY_NOTHING;
  return self->by[level] != SL_BY_NOTHING;
}

gboolean
sl_query_parse_by (SlQuery *self, const char *text, GError **error)
{
  g_auto (GStrv) levels = g_strsplit (text, ",", -1);
  guint n_levels = g_strv_length (levels);
  gboolean is_valid = n_levels >= 1 && n_levels <= SL_MAX_LEVELS;

  for (guint level = 0; is_valid && level < n_levels; level++)
    is_valid = parse_level (self, level, levels[level]);
  if (!is_valid)
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE,
                 _ ("“%s” is not a grouping. Use name, path, workload, callsite, stack, file or label:KEY, or two of "
                    "them with a "
                    "comma between."),
                 text);
  return is_valid;
}

const char *
sl_query_get_level_title (const SlQuery *self, guint level)
{
  if (self->by[level] == SL_BY_RULE)
    return self->by_rule[level]->type == SL_RULE_PATH ? _ ("Path") : self->by_rule[level]->argument;
  if (self->by[level] == SL_BY_NAME)
    return self->subject->states != 0                ? _ ("Reason")
           : self->subject->kind == SL_KIND_LIFETIME ? _ ("Start function")
                                                     : _ ("Name");
  return self->by[level] == SL_BY_WORKLOAD ? _ ("Workload")
         : self->by[level] == SL_BY_STACK  ? _ ("Stack")
         : self->by[level] == SL_BY_FILE   ? _ ("File")
                                           : _ ("Callsite");
}

gboolean
sl_query_is_by_workload (const SlQuery *self)
{
  return self->by[0] == SL_BY_WORKLOAD || self->by[1] == SL_BY_WORKLOAD;
}

/* Whether a span counts only where its workload or its label begins, and not wherever it inherits one. */
static gboolean
counts_beginnings (const SlQuery *self)
{
  gboolean tells_spans_apart = self->name != NULL || (self->filter != NULL && self->filter->of_type[SL_TERM_NAME] != 0);

  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    tells_spans_apart |= self->by[level] == SL_BY_NAME || self->by[level] == SL_BY_CALLSITE
                         || self->by[level] == SL_BY_STACK
                         || (self->by[level] == SL_BY_RULE && self->by_rule[level]->type == SL_RULE_PATH);
  return !tells_spans_apart;
}

gboolean
sl_query_equal (const SlQuery *a, const SlQuery *b)
{
  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    if (a->by[level] != b->by[level] || !sl_rule_equal (a->by_rule[level], b->by_rule[level]))
      return FALSE;
  return a->subject == b->subject && sl_rule_equal (a->workload, b->workload) && g_strcmp0 (a->name, b->name) == 0
         && sl_range_equal (a->starts, b->starts) && sl_filter_equal (a->filter, b->filter);
}

/* Answers about part of the spans are too many to keep. */
char *
sl_query_dup_answer_name (const SlQuery *self, const char *purpose)
{
  if (self->name != NULL || self->filter != NULL || !sl_range_equal (self->starts, SL_RANGE_ALL))
    return NULL;

  g_autofree char *plain = g_strdup_printf ("%s %s %u %u", purpose, self->subject->id, self->by[0], self->by[1]);
  g_autofree char *first = sl_rule_dup_key (self->by_rule[0], plain),
                  *second = sl_rule_dup_key (self->by_rule[1], first);

  return sl_rule_dup_key (self->workload, second);
}

SlNeeds
sl_query_get_key_needs (const SlQuery *self)
{
  SlNeeds needs = sl_needs_of_kinds (SL_KIND_BIT (self->subject->kind));

  needs.starts = self->starts;
  needs.symbols = self->by[0] == SL_BY_STACK || self->by[1] == SL_BY_STACK;
  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    needs = sl_rule_add_needs (self->by[level] == SL_BY_WORKLOAD ? self->workload : self->by_rule[level], needs);
  return sl_filter_matcher_add_needs (self->filter, self->workload, needs);
}

SlNeeds
sl_query_get_needs (const SlQuery *self)
{
  SlNeeds needs = sl_rule_add_needs (self->workload, sl_query_get_key_needs (self));

  needs.labels = TRUE;
  return needs;
}

GStrv
sl_query_dup_label_keys (const SlQuery *self)
{
  const SlRule *rules[] = { sl_query_is_by_workload (self) ? self->workload : NULL, self->by_rule[0],
                            self->by_rule[1] };
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (rules); i++)
    if (rules[i] != NULL)
      g_strv_builder_addv (keys, (const char **) rules[i]->label_keys);
  return self->filter == NULL ? g_strv_builder_end (keys) : NULL;
}

void
sl_query_iter_init (SlQueryIter *self, const SlQuery *query, const SlSegment *segment, SlStringPool *names)
{
  const SlSubject *subject = query->subject;

  *self = (SlQueryIter){ .query = query, .segment = segment, .names = names };
  self->workloads = sl_resolver_new (query->workload, segment, subject->kind, names);
  if (query->filter != NULL)
    sl_filter_matcher_init (&self->matcher, query->filter, query->workload, segment, subject->kind);
  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    if (query->by[level] == SL_BY_RULE)
      self->levels[level] = sl_resolver_new (query->by_rule[level], segment, subject->kind, names);

  if (counts_beginnings (query) && sl_query_is_by_workload (query))
    self->beginnings[0] = self->workloads;
  else if (counts_beginnings (query))
    memcpy (self->beginnings, self->levels, sizeof self->levels);

  if (segment->file != NULL && (query->by[0] == SL_BY_FILE || query->by[1] == SL_BY_FILE))
    self->file = sl_string_pool_add (names, segment->file);
  self->callsites = g_new0 (SlQueryCallsite, segment->callsites->len);
}

/* Each is judged once, and only if a span has it: a segment can have one for each of its goroutines. */
static inline const SlQueryCallsite *
judge_callsite (SlQueryIter *self, const SlSpan *span)
{
  SlQueryCallsite *judged = &self->callsites[span->callsite];
  const SlQuery *query = self->query;

  if (G_LIKELY (judged->is_judged))
    return judged;

  const SlCallsite *callsite = sl_segment_callsite (self->segment, span);
  const char *name = query->subject->states != 0 ? callsite->reason : callsite->name;
  gboolean is_wanted =
      sl_subject_covers (query->subject, callsite) && (query->name == NULL || g_str_equal (query->name, name));
  gboolean wants_keys = query->by[0] == SL_BY_CALLSITE || query->by[1] == SL_BY_CALLSITE;

  *judged = (SlQueryCallsite){ is_wanted ? sl_string_pool_add (self->names, name) : SL_NONE,
                               is_wanted && wants_keys ? sl_string_pool_add (self->names, callsite->key) : 0, TRUE };
  return judged;
}

void
sl_query_iter_clear (SlQueryIter *self)
{
  g_free (self->callsites);
  sl_id_map_clear (&self->verdicts);
  sl_id_map_clear (&self->stacks);
  g_clear_error (&self->error);
  sl_filter_matcher_clear (&self->matcher);
  g_clear_pointer (&self->workloads, sl_resolver_free);
  for (guint level = 0; level < SL_MAX_LEVELS; level++)
    g_clear_pointer (&self->levels[level], sl_resolver_free);
}

gboolean
sl_query_iter_check (SlQueryIter *self, GError **error)
{
  if (self->error != NULL)
    g_propagate_error (error, g_error_copy (self->error));
  return self->error == NULL && sl_resolver_check (self->workloads, error)
         && (self->matcher.filter == NULL || sl_filter_matcher_check (&self->matcher, error));
}

static inline guint32
or_empty (guint32 key)
{
  return key != SL_NONE ? key : 0;
}

guint32
sl_query_iter_get_name (SlQueryIter *self)
{
  return self->callsites[self->span->callsite].name;
}

guint32
sl_query_iter_get_workload (SlQueryIter *self)
{
  /* A wait has no ancestors, and goes by its reason and not by the name of its state. */
  if (self->query->subject->states != 0)
    return sl_query_iter_get_name (self);
  return or_empty (sl_resolver_get (self->workloads, self->next - 1));
}

static inline gboolean
begins_key (SlQueryIter *self, const SlSpan *span, guint32 index)
{
  gboolean has_key = FALSE;

  for (guint i = 0; i < SL_MAX_LEVELS && self->beginnings[i] != NULL; i++)
    {
      if (sl_resolver_begins (self->beginnings[i], index))
        return TRUE;
      has_key |= sl_resolver_get (self->beginnings[i], index) != SL_NONE;
    }
  self->n_without_workload += !has_key && span == self->span && span->inner_ns == 0
                              && !(sl_segment_callsite (self->segment, span)->traits & SL_CALLSITE_WRAPPER);
  return FALSE;
}

static guint32
get_stack_key (SlQueryIter *self)
{
  guint32 *key = sl_id_map_put (&self->stacks, (guint64) self->span->origin << 32 | self->span->stack);

  if (*key == SL_NONE)
    {
      g_autofree char *stack =
          self->error == NULL ? sl_segment_describe_stack (self->segment, self->span, &self->error) : NULL;

      *key = sl_string_pool_add (self->names, stack != NULL ? stack : "");
    }
  return *key;
}

static inline guint32
key_at (SlQueryIter *self, guint level)
{
  switch (self->query->by[level])
    {
    case SL_BY_NAME:
      return sl_query_iter_get_name (self);
    case SL_BY_CALLSITE:
      return self->callsites[self->span->callsite].key;
    case SL_BY_WORKLOAD:
      return sl_query_iter_get_workload (self);
    case SL_BY_STACK:
      return get_stack_key (self);
    case SL_BY_FILE:
      return self->file;
    case SL_BY_RULE:
      return or_empty (sl_resolver_get (self->levels[level], self->next - 1));
    case SL_BY_NOTHING:
    default:
      return 0;
    }
}

static inline gboolean
includes (SlQueryIter *self, const SlSpan *span, guint32 index)
{
  return judge_callsite (self, span)->name != SL_NONE && span->start >= self->query->starts.from
         && span->start <= self->query->starts.to
         && (self->matcher.filter == NULL || sl_filter_matcher_passes (&self->matcher, span))
         && (self->beginnings[0] == NULL || begins_key (self, span, index));
}

gboolean
sl_query_iter_includes (SlQueryIter *self, guint32 index)
{
  return includes (self, &self->segment->spans[self->query->subject->kind].at[index], index);
}

gboolean
sl_query_iter_next (SlQueryIter *self)
{
  const SlSpans *spans = &self->segment->spans[self->query->subject->kind];

  while (self->next < spans->len)
    {
      const SlSpan *span = self->span = &spans->at[self->next++];
      if (!(span->flags & SL_SPAN_COUNTED) || !includes (self, span, self->next - 1))
        continue;
      for (guint level = 0; level < SL_MAX_LEVELS; level++)
        self->keys[level] = key_at (self, level);
      return TRUE;
    }
  return FALSE;
}

char *
sl_query_iter_dup_key (const SlQueryIter *self)
{
  return g_strjoin (";", sl_string_pool_get (self->names, self->keys[0]),
                    self->query->by[1] != SL_BY_NOTHING ? sl_string_pool_get (self->names, self->keys[1]) : NULL, NULL);
}

static gboolean
has_key (const SlQueryIter *self, const char *key)
{
  g_autofree char *own = sl_query_iter_dup_key (self);

  return g_str_equal (own, key);
}

gboolean
sl_query_iter_next_of (SlQueryIter *self, const char *key)
{
  while (sl_query_iter_next (self))
    {
      guint32 *verdict = sl_id_map_put (&self->verdicts, (guint64) self->keys[1] << 32 | self->keys[0]);

      if (*verdict == SL_NONE)
        *verdict = (guint32) has_key (self, key);
      if (*verdict != 0)
        return TRUE;
    }
  return FALSE;
}
