#include "analysis/stats/sl-id-rule.h"

/* So many rows are looked at, and there must be that many. */
#define N_ROWS 1000
#define LEAST_MATCHING (N_ROWS * 9 / 10)
#define MOST_GROUPS (N_ROWS / 20)

SlRule *
sl_id_rule_suggest (const SlStats *stats)
{
  const SlQuery *query = stats->query;

  if (stats->rows->len < N_ROWS || query->by[0] != SL_BY_WORKLOAD || query->by[1] != SL_BY_NOTHING
      || (query->workload->type != SL_RULE_AUTO && query->workload->type != SL_RULE_ROOT))
    return NULL;

  /* An ID is decimal or hexadecimal, and follows a separator. */
  g_autoptr (SlRule) rule = sl_rule_new (SL_RULE_REGEX, "^(.*?[/ :=#_-])[a-fA-F]*\\d", NULL);
  g_autoptr (GHashTable) groups = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_matching = 0;

  for (guint i = 0; i < N_ROWS; i++)
    {
      g_autoptr (GMatchInfo) match = NULL;

      if (!g_regex_match (rule->regex, ((const SlStatsRow *) stats->rows->pdata[i])->keys[0], 0, &match))
        continue;
      g_hash_table_add (groups, g_match_info_fetch (match, 1));
      n_matching++;
    }
  return n_matching >= LEAST_MATCHING && g_hash_table_size (groups) <= MOST_GROUPS ? g_steal_pointer (&rule) : NULL;
}
