#include "paint/timeline/sl-layout.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

#define MOST_UNFOLDED_ROWS 12
/* A group with so many times fewer tracks than the largest does not hold the requests. */
#define RARE_SPANS 10

typedef SL_VEC (guint32) Numbers;

struct _SlLayout
{
  const SlTrackType *track_types;
  SlRowList *list;
  SlOrder order;
  SL_VEC (SlGroup) groups;
  Numbers group_order;
  Numbers row_order; /* of all groups together */
  SL_VEC (SlLine) lines;
  guint32 pause_row;
  const SlTrackType *ticking_type;
  gboolean has_states, has_regions;
  gboolean has_samples, shows_samples, are_samples_chosen;
  Numbers pinned;
  Numbers isolated;
  GArray *idle;        /* or NULL */
  GHashTable *choices; /* the names of groups, to whether they were collapsed by choice */
};

SlLayout *
sl_layout_new (const SlTrackType *track_types)
{
  SlLayout *self = g_new0 (SlLayout, 1);

  self->track_types = track_types;
  self->choices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->pause_row = SL_NONE;
  return self;
}

void
sl_layout_free (SlLayout *self)
{
  g_clear_pointer (&self->list, sl_row_list_unref);
  sl_vec_clear (&self->groups);
  sl_vec_clear (&self->group_order);
  sl_vec_clear (&self->row_order);
  sl_vec_clear (&self->lines);
  sl_vec_clear (&self->pinned);
  sl_vec_clear (&self->isolated);
  g_hash_table_unref (self->choices);
  g_clear_pointer (&self->idle, g_array_unref);
  g_free (self);
}

const SlRow *
sl_layout_get_row (const SlLayout *self, guint32 row)
{
  return self->list != NULL && row < self->list->rows->len ? &g_array_index (self->list->rows, SlRow, row) : NULL;
}

static const SlRow *
row_at (const SlLayout *self, guint32 row)
{
  return &g_array_index (self->list->rows, SlRow, row);
}

gint64
sl_layout_get_end (const SlLayout *self, guint32 row)
{
  return self->list->ends[row_at (self, row)->subtrace];
}

const SlRowLoad *
sl_layout_get_load (const SlLayout *self, guint32 row)
{
  return &g_array_index (self->list->loads, SlRowLoad, row);
}

const SlTrackType *
sl_layout_get_type (const SlLayout *self, guint32 row)
{
  return &self->track_types[row_at (self, row)->type];
}

const SlGroup *
sl_layout_get_group (const SlLayout *self, guint32 group)
{
  return &self->groups.at[group];
}

guint32
sl_layout_get_pause_row (const SlLayout *self)
{
  return self->pause_row;
}

static gboolean
is_hidden (const SlLayout *self, guint32 row)
{
  return self->idle != NULL && row < self->idle->len && g_array_index (self->idle, gboolean, row);
}

gboolean
sl_layout_is_pinned (const SlLayout *self, guint32 row)
{
  SL_VEC_FOREACH (pinned, &self->pinned)
    if (*pinned == row)
      return TRUE;
  return FALSE;
}

static gboolean
leaves_group (const SlLayout *self, guint32 row)
{
  return is_hidden (self, row) || sl_layout_is_pinned (self, row);
}

static void
list_lines (SlLayout *self)
{
  guint n_lines = self->pinned.len;
  SL_VEC_FOREACH (row, &self->pinned)
    *sl_vec_push (&self->lines) =
        (SlLine){ 0, sl_layout_get_row_height (self, *row), row_at (self, *row)->group, *row };

  SL_VEC_FOREACH (group, &self->groups)
    group->n_hidden = 0;
  SL_VEC_FOREACH (row, &self->row_order)
    self->groups.at[row_at (self, *row)->group].n_hidden += leaves_group (self, *row);

  SL_VEC_FOREACH (number, &self->group_order)
    {
      const SlGroup *group = &self->groups.at[*number];
      if (group->n_rows == group->n_hidden)
        continue;
      sl_vec_reserve (&self->lines, n_lines + 1 + group->n_rows);
      self->groups.at[*number].heading = n_lines;
      if (*number != SL_NO_GROUP)
        self->lines.at[n_lines++] = (SlLine){ 0, SL_GROUP_HEIGHT, *number, SL_NONE };
      self->groups.at[*number].next_line = n_lines;
      self->groups.at[*number].is_collapsed &= *number != SL_NO_GROUP;
      n_lines += group->is_collapsed ? 0 : group->n_rows - group->n_hidden;
    }
  self->lines.len = n_lines;

  SL_VEC_FOREACH (row, &self->row_order)
    {
      guint32 group = row_at (self, *row)->group;
      if (!self->groups.at[group].is_collapsed && !leaves_group (self, *row))
        self->lines.at[self->groups.at[group].next_line++] =
            (SlLine){ 0, sl_layout_get_row_height (self, *row), group, *row };
    }
}

static void
place_lines (SlLayout *self)
{
  double y = 0;

  self->lines.len = 0;
  SL_VEC_FOREACH (row, &self->isolated)
    if (sl_layout_get_row (self, *row) != NULL)
      *sl_vec_push (&self->lines) =
          (SlLine){ 0, sl_layout_get_row_height (self, *row) + SL_RIBBON_HEIGHT, row_at (self, *row)->group, *row };
  if (self->isolated.len == 0)
    list_lines (self);

  SL_VEC_FOREACH (line, &self->lines)
    {
      line->y = y;
      y += line->height;
    }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlLayout *self = data;
  guint32 x = *(const guint32 *) a, y = *(const guint32 *) b;
  const SlRowLoad *x_load = sl_layout_get_load (self, x), *y_load = sl_layout_get_load (self, y);
  gboolean are_slotted = sl_layout_get_type (self, x)->shape == SL_TRACK_SLOTTED;
  int order = SL_COMPARE (are_slotted, sl_layout_get_type (self, y)->shape == SL_TRACK_SLOTTED);

  /* Those that only wait would otherwise come first, as they are the oldest. */
  if (order == 0 && are_slotted)
    order =
        SL_COMPARE (x_load->running_ns == 0 && x_load->n_lanes == 0, y_load->running_ns == 0 && y_load->n_lanes == 0);
  if (order == 0 && are_slotted && self->order != SL_ORDER_START)
    order = self->order == SL_ORDER_BUSY ? SL_COMPARE (y_load->running_ns, x_load->running_ns)
                                         : SL_COMPARE (y_load->longest_ns, x_load->longest_ns);
  if (order == 0 && !are_slotted && row_at (self, x)->named == NULL)
    order = SL_COMPARE (row_at (self, x)->type, row_at (self, y)->type);
  order = order != 0 ? order : SL_COMPARE (row_at (self, x)->first_time, row_at (self, y)->first_time);
  order = order != 0 ? order : SL_COMPARE (row_at (self, x)->first_id, row_at (self, y)->first_id);
  return order != 0 ? order : SL_COMPARE (x, y);
}

/* Within each file, groups of fixed rows come first, in the format's order; then those with regions. */
static int
compare_groups (gconstpointer a, gconstpointer b, gpointer data)
{
  const SlLayout *self = data;
  const SlGroup *x = &self->groups.at[*(const guint32 *) a], *y = &self->groups.at[*(const guint32 *) b];

  if (x->subtrace != y->subtrace)
    return SL_COMPARE (x->subtrace, y->subtrace);
  if (!x->is_slotted && !y->is_slotted)
    return SL_COMPARE (x, y);
  if (x->is_slotted != y->is_slotted)
    return x->is_slotted - y->is_slotted;
  if (x->has_events != y->has_events)
    return x->has_events - y->has_events;
  if (x->has_regions != y->has_regions)
    return y->has_regions - x->has_regions;
  int order = self->order == SL_ORDER_LONGEST ? SL_COMPARE (y->longest_ns, x->longest_ns)
                                              : SL_COMPARE (y->running_ns, x->running_ns);

  return order != 0 ? order : SL_COMPARE (y->n_tracks, x->n_tracks);
}

static void
sort_from (SlLayout *self, Numbers *numbers, guint first, GCompareDataFunc compare)
{
  if (first < numbers->len)
    g_qsort_with_data (numbers->at + first, (int) (numbers->len - first), sizeof *numbers->at, compare, self);
}

static void
sum_groups (SlLayout *self)
{
  gboolean has_regions = FALSE;
  guint n_pause_rows = 0;

  sl_vec_extend (&self->groups, g_strv_length (self->list->groups));
  for (guint i = 0; i < self->groups.len; i++)
    {
      const SlGroup *old = &self->groups.at[i];
      self->groups.at[i] = (SlGroup){ .name = self->list->groups[i], .is_placed = old->is_placed };
    }

  SL_VEC_FOREACH (row, &self->row_order)
    {
      const SlRowLoad *load = sl_layout_get_load (self, *row);
      SlTrackShape shape = sl_layout_get_type (self, *row)->shape;
      SlGroup *group = &self->groups.at[row_at (self, *row)->group];

      group->n_rows++;
      group->subtrace = row_at (self, *row)->subtrace;
      group->n_tracks += row_at (self, *row)->n_tracks;
      sl_time_add (&group->running_ns, load->running_ns);
      group->longest_ns = MAX (group->longest_ns, load->longest_ns);
      group->is_slotted = shape == SL_TRACK_SLOTTED;
      group->starts_collapsed = sl_layout_get_type (self, *row)->starts_collapsed;
      has_regions |= group->has_regions |=
          load->n_lanes > 0 && sl_layout_get_type (self, *row)->kind != SL_KIND_CPU_SLICE;
      group->has_events = sl_layout_get_type (self, *row)->has_events;
      self->ticking_type = group->has_events ? sl_layout_get_type (self, *row) : self->ticking_type;
      self->has_states |= group->is_slotted;
      self->has_samples |= load->n_sampled_lanes > 0;

      /* One process's pauses do not stop another. */
      if (shape == SL_TRACK_PAUSES)
        self->pause_row = n_pause_rows++ == 0 ? *row : SL_NONE;
    }

  self->has_regions = has_regions;
  if (!self->are_samples_chosen)
    self->shows_samples = !has_regions || !self->has_states;
}

/* Where the program named its work, the tracks on which it named none are collapsed away. Threads with events are worth
 * seeing, so there it is the rare spans that are collapsed, if they take many rows. */
static void
collapse_groups (SlLayout *self)
{
  guint64 most_tracks = 0;
  gpointer choice;

  SL_VEC_FOREACH (group, &self->groups)
    most_tracks = MAX (most_tracks, group->has_regions && !group->has_events ? group->n_tracks : 0);
  SL_VEC_FOREACH (group, &self->groups)
    if (g_hash_table_lookup_extended (self->choices, group->name, NULL, &choice))
      group->is_collapsed = choice != NULL;
    else
      group->is_collapsed =
          group->starts_collapsed
          || (self->ticking_type != NULL ? group->is_slotted && group->has_regions && group->n_rows > MOST_UNFOLDED_ROWS
                                               && group->n_tracks < most_tracks / RARE_SPANS && !group->has_events
                                         : self->has_regions && group->is_slotted && !group->has_regions);
}

void
sl_layout_update (SlLayout *self, SlRowList *rows)
{
  guint n_old_rows = self->row_order.len, n_old_groups = self->group_order.len;

  g_clear_pointer (&self->list, sl_row_list_unref);
  self->list = rows;
  for (guint32 row = SL_MINIMAP_ROW + 1 + n_old_rows; row < rows->rows->len; row++)
    *sl_vec_push (&self->row_order) = row;
  sum_groups (self);
  collapse_groups (self);
  for (guint32 number = 0; number < self->groups.len; number++)
    {
      SlGroup *group = &self->groups.at[number];
      if (!group->is_placed && group->n_rows > 0)
        *sl_vec_push (&self->group_order) = number;
      group->is_placed |= group->n_rows > 0;
    }
  sort_from (self, &self->row_order, n_old_rows, compare_rows);
  sort_from (self, &self->group_order, n_old_groups, compare_groups);
  place_lines (self);
}

void
sl_layout_sort (SlLayout *self, SlOrder order)
{
  self->order = order;
  sort_from (self, &self->row_order, 0, compare_rows);
  sort_from (self, &self->group_order, 0, compare_groups);
  place_lines (self);
}

static void
choose (SlLayout *self, SlGroup *group, gboolean is_collapsed)
{
  group->is_collapsed = is_collapsed;
  g_hash_table_insert (self->choices, g_strdup (group->name), GINT_TO_POINTER (is_collapsed));
}

void
sl_layout_set_collapsed (SlLayout *self, guint32 group, gboolean is_collapsed)
{
  choose (self, &self->groups.at[group], is_collapsed);
  place_lines (self);
}

void
sl_layout_collapse_all (SlLayout *self, gboolean is_collapsed)
{
  SL_VEC_FOREACH (group, &self->groups)
    choose (self, group, is_collapsed);
  place_lines (self);
}

GStrv
sl_layout_dup_chosen (const SlLayout *self, gboolean are_collapsed)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  GHashTableIter iter;
  gpointer name, choice;

  for (g_hash_table_iter_init (&iter, self->choices); g_hash_table_iter_next (&iter, &name, &choice);)
    if ((choice != NULL) == are_collapsed)
      g_strv_builder_add (names, name);
  return g_strv_builder_end (names);
}

void
sl_layout_restore_chosen (SlLayout *self, const char *const *names, gboolean are_collapsed)
{
  for (; *names != NULL; names++)
    if (!g_hash_table_contains (self->choices, *names))
      g_hash_table_insert (self->choices, g_strdup (*names), GINT_TO_POINTER (are_collapsed));
  collapse_groups (self);
  place_lines (self);
}

void
sl_layout_show_samples (SlLayout *self, gboolean shows_samples)
{
  self->shows_samples = shows_samples;
  self->are_samples_chosen = TRUE;
  place_lines (self);
}

gboolean
sl_layout_shows_samples (const SlLayout *self)
{
  return self->shows_samples && self->has_samples;
}

gboolean
sl_layout_has_samples (const SlLayout *self)
{
  return self->has_samples;
}

void
sl_layout_hide (SlLayout *self, GArray *idle)
{
  g_clear_pointer (&self->idle, g_array_unref);
  self->idle = idle != NULL ? g_array_ref (idle) : NULL;
  place_lines (self);
}

gboolean
sl_layout_unhide (SlLayout *self, guint32 row)
{
  if (!is_hidden (self, row))
    return FALSE;
  g_array_index (self->idle, gboolean, row) = FALSE;
  place_lines (self);
  return TRUE;
}

gboolean
sl_layout_pin (SlLayout *self, const guint32 *rows, guint n_rows)
{
  if (n_rows == self->pinned.len && (n_rows == 0 || memcmp (rows, self->pinned.at, n_rows * sizeof *rows) == 0))
    return FALSE;

  self->pinned.len = 0;
  for (guint i = 0; i < n_rows; i++)
    if (!sl_layout_is_pinned (self, rows[i]))
      *sl_vec_push (&self->pinned) = rows[i];
  place_lines (self);
  return TRUE;
}

gboolean
sl_layout_isolate (SlLayout *self, const guint32 *rows, guint n_rows)
{
  if (n_rows == self->isolated.len && (n_rows == 0 || memcmp (rows, self->isolated.at, n_rows * sizeof *rows) == 0))
    return FALSE;

  self->isolated.len = 0;
  for (guint i = 0; i < n_rows; i++)
    *sl_vec_push (&self->isolated) = rows[i];
  place_lines (self);
  return TRUE;
}

double
sl_layout_get_pinned_height (const SlLayout *self)
{
  const SlLine *last = self->pinned.len > 0 && self->isolated.len == 0 ? &self->lines.at[self->pinned.len - 1] : NULL;

  return last != NULL ? last->y + last->height : 0;
}

const SlTrackType *
sl_layout_get_ticking_type (const SlLayout *self)
{
  return self->ticking_type;
}

gboolean
sl_layout_has_states (const SlLayout *self)
{
  return self->has_states;
}

double
sl_layout_get_height (const SlLayout *self)
{
  return self->lines.len > 0 ? sl_vec_last (&self->lines)->y + sl_vec_last (&self->lines)->height : 0;
}

const SlLine *
sl_layout_get_lines (const SlLayout *self, double y, guint *n_lines)
{
  guint low = 0, high = self->lines.len;

  while (high - low > 1)
    {
      guint middle = (low + high) / 2;
      *(self->lines.at[middle].y <= y ? &low : &high) = middle;
    }
  *n_lines = self->lines.len - low;
  return *n_lines > 0 ? &self->lines.at[low] : NULL;
}

const SlLine *
sl_layout_find_line (const SlLayout *self, guint32 group, guint32 row)
{
  SL_VEC_FOREACH (line, &self->lines)
    if (line->row == row && (row != SL_NONE || line->group == group))
      return line;
  return NULL;
}

const SlLine *
sl_layout_get_heading (const SlLayout *self, const SlLine *line)
{
  return self->isolated.len == 0 && line->group != SL_NO_GROUP && line >= self->lines.at + self->pinned.len
             ? &self->lines.at[self->groups.at[line->group].heading]
             : NULL;
}

static char *
describe_count (const SlTrackType *type, guint64 n_tracks)
{
  return g_strdup_printf ("%s %s", sl_humanize_count (n_tracks).text,
                          g_dngettext (GETTEXT_PACKAGE, type->singular, type->plural, n_tracks));
}

char *
sl_layout_describe_row (const SlLayout *self, guint32 row)
{
  const SlRow *info = row_at (self, row);
  const SlTrackType *type = sl_layout_get_type (self, row);

  if (info->title != NULL)
    return g_strdup (info->title);
  return info->n_tracks > 1 || (type->shape == SL_TRACK_SLOTTED && info->first_id == 0)
             ? describe_count (type, info->n_tracks)
             : sl_track_describe (type, info->first_id, info->named);
}

char *
sl_layout_describe_tracks (const SlLayout *self)
{
  guint64 n_tracks[G_MAXUINT8 + 1] = { 0 };
  GString *text = g_string_new (NULL);
  SL_VEC_FOREACH (row, &self->row_order)
    n_tracks[row_at (self, *row)->type] += row_at (self, *row)->n_tracks;
  for (gsize type = 0; type < G_N_ELEMENTS (n_tracks); type++)
    if (n_tracks[type] > 0 && self->track_types[type].shape == SL_TRACK_SLOTTED)
      {
        g_autofree char *count = describe_count (&self->track_types[type], n_tracks[type]);

        g_string_append_printf (text, "%s%s", text->len > 0 ? " · " : "", count);
      }
  return g_string_free (text, FALSE);
}

guint
sl_layout_count_hidden (const SlLayout *self)
{
  guint n_hidden = 0;

  SL_VEC_FOREACH (row, &self->row_order)
    n_hidden += is_hidden (self, *row) && !sl_layout_is_pinned (self, *row);
  return n_hidden;
}
