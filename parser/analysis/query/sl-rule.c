#include "analysis/query/sl-rule.h"

#include <glib/gi18n-lib.h>

#include "base/sl-ref-count.h"
#include "io/sl-error.h"

static const char *const spellings[] = {
  [SL_RULE_AUTO] = "auto",    [SL_RULE_ROOT] = "root",    [SL_RULE_UNDER] = "under:", [SL_RULE_TASK] = "task",
  [SL_RULE_LABEL] = "label:", [SL_RULE_REGEX] = "regex:", [SL_RULE_JOB] = "job",
};

SlRule *
sl_rule_new (SlRuleType type, const char *argument, GError **error)
{
  g_autoptr (GError) fault = NULL;
  GRegex *regex = type == SL_RULE_REGEX ? g_regex_new (argument, 0, 0, &fault) : NULL;

  if (fault != NULL)
    return SL_FAIL_NULL (error, SL_ERROR_USAGE, "%s", fault->message);

  SlRule *self = g_atomic_rc_box_new (SlRule);
  if (type == SL_RULE_AUTO || type == SL_RULE_JOB)
    *self = (SlRule){ type, g_strdup (argument), NULL, { "workload.id", "workload_id", "workloadID", "workload" } };
  else
    *self = (SlRule){ type, g_strdup (argument), regex };
  if (type == SL_RULE_LABEL)
    self->label_keys[0] = self->argument;
  return self;
}

SlRule *
sl_rule_parse (const char *text, GError **error)
{
  for (SlRuleType type = SL_RULE_AUTO; type < SL_RULE_PATH; type++)
    {
      gsize length = strlen (spellings[type]);
      if (g_str_has_prefix (text, spellings[type]) && (text[length] != '\0') == (spellings[type][length - 1] == ':'))
        return sl_rule_new (type, text + length, error);
    }
  return SL_FAIL_NULL (
      error, SL_ERROR_USAGE,
      _ ("“%s” is not a workload rule. Use auto, root, task, job, under:NAME, label:KEY or regex:PATTERN."), text);
}

char *
sl_rule_dup_spelling (const SlRule *self)
{
  return g_strconcat (spellings[self->type], self->argument, NULL);
}

gboolean
sl_rule_equal (const SlRule *a, const SlRule *b)
{
  return a == NULL || b == NULL ? a == b : a->type == b->type && g_str_equal (a->argument, b->argument);
}

const char *
sl_rule_find_label (const SlRule *self, const char *labels)
{
  const char *value = NULL;

  for (const char *const *key = self->label_keys; *key != NULL && value == NULL; key++)
    value = sl_labels_find (labels, *key);
  return value;
}

char *
sl_rule_dup_key (const SlRule *self, const char *purpose)
{
  return self == NULL ? g_strconcat (purpose, " -", NULL)
                      : g_strdup_printf ("%s %u %zu:%s", purpose, self->type, strlen (self->argument), self->argument);
}

SlNeeds
sl_rule_add_needs (const SlRule *self, SlNeeds needs)
{
  if (self == NULL)
    return needs;
  needs.ancestors = TRUE;
  needs.labels |= self->label_keys[0] != NULL;
  needs.kinds |= self->type == SL_RULE_TASK ? SL_KIND_BIT (SL_KIND_TASK) : 0;
  return needs;
}

static void
rule_clear (gpointer data)
{
  SlRule *self = data;

  g_free (self->argument);
  g_clear_pointer (&self->regex, g_regex_unref);
}

SL_DEFINE_REF_COUNTED (SlRule, sl_rule, rule_clear)
