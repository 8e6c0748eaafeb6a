#include "analysis/path/sl-causes.h"

#include <glib/gi18n-lib.h>

#include "base/sl-string-pool.h"
#include "model/sl-function.h"

struct _SlCauses
{
  SlStore *store;
  GHashTable *all;    /* a set of SlCause */
  GHashTable *stacks; /* a set of Stack, which were read */
  gsize n_frames;     /* of the causes */
  gsize n_read_frames;
};

typedef struct
{
  SlStackRef ref;
  GArray *frames;
  char *folded;
  const char *place;
} Stack;

/* Where a cause has the texts that it owns. */
static const gsize cause_texts[] = { offsetof (SlCause, group), offsetof (SlCause, title), offsetof (SlCause, action),
                                     offsetof (SlCause, state), offsetof (SlCause, stack), offsetof (SlCause, waiter),
                                     offsetof (SlCause, wait) };

static guint
cause_hash (gconstpointer data)
{
  const SlCause *self = data;

  return ((sl_text_hash (self->group) * 31 + sl_text_hash (self->title)) * 31 + sl_text_hash (self->stack)) * 31
         + sl_text_hash (self->waiter);
}

static int
compare_texts (const SlCause *a, const SlCause *b)
{
  int order = strcmp (a->title, b->title);

  order = order != 0 ? order : strcmp (a->stack, b->stack);
  order = order != 0 ? order : strcmp (a->waiter, b->waiter);
  order = order != 0 ? order : strcmp (a->state, b->state);
  order = order != 0 ? order : a->is_contended - b->is_contended;
  return order != 0 ? order : strcmp (a->group, b->group);
}

static gboolean
cause_equal (gconstpointer a, gconstpointer b)
{
  return compare_texts (a, b) == 0;
}

static void
cause_free (gpointer data)
{
  SlCause *self = data;

  for (gsize text = 0; text < G_N_ELEMENTS (cause_texts); text++)
    g_free (G_STRUCT_MEMBER (char *, self, cause_texts[text]));
  g_array_unref (self->frames);
  g_array_unref (self->waiter_frames);
  g_array_unref (self->release_frames);
  g_free (self->occurrences.parts);
  g_free (self);
}

static guint
stack_hash (gconstpointer self)
{
  return ((const SlStackRef *) self)->stack * 31 + ((const SlStackRef *) self)->origin;
}

static gboolean
stack_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (SlStackRef)) == 0;
}

static void
stack_free (gpointer data)
{
  Stack *self = data;

  g_array_unref (self->frames);
  g_free (self->folded);
  g_free (self);
}

SlCauses *
sl_causes_new (SlStore *store)
{
  return g_memdup2 (&(SlCauses){ sl_store_ref (store),
                                 g_hash_table_new_full (cause_hash, cause_equal, cause_free, NULL),
                                 g_hash_table_new_full (stack_hash, stack_equal, stack_free, NULL) },
                    sizeof (SlCauses));
}

void
sl_causes_free (SlCauses *self)
{
  g_hash_table_unref (self->all);
  g_hash_table_unref (self->stacks);
  sl_store_unref (self->store);
  g_free (self);
}

const char *
sl_stack_source_get_id (SlStackSource source)
{
  return (const char *[]){ "span", "sample", "next event" }[source];
}

/* Occurrences */

void
sl_occurrences_add (SlOccurrences *self, SlRange whole, const SlCauseExample *example)
{
  double place =
      (double) (example->time.from - whole.from) / (double) MAX (whole.to - whole.from, 1) * SL_N_OCCURRENCES;

  if (self->parts == NULL)
    self->parts = g_new0 (SlCauseExample, SL_N_OCCURRENCES);
  sl_cause_example_add (&self->parts[(guint) CLAMP (place, 0, SL_N_OCCURRENCES - 1)], example);
}

void
sl_occurrences_spread (SlOccurrences *self, SlRange whole)
{
  g_autofree SlCauseExample *old = g_steal_pointer (&self->parts);

  for (guint i = 0; old != NULL && i < SL_N_OCCURRENCES; i++)
    if (old[i].time.to > old[i].time.from)
      sl_occurrences_add (self, whole, &old[i]);
}

void
sl_occurrences_merge (SlOccurrences *self, const SlOccurrences *more)
{
  if (self->parts == NULL && more->parts != NULL)
    self->parts = g_new0 (SlCauseExample, SL_N_OCCURRENCES);
  for (guint i = 0; more->parts != NULL && i < SL_N_OCCURRENCES; i++)
    sl_cause_example_add (&self->parts[i], &more->parts[i]);
}

/* Stacks */

#define MOST_READ_FRAMES 100000

static const Stack *
read_stack (SlCauses *self, const SlStackRef *ref, GError **error)
{
  Stack *stack = g_hash_table_lookup (self->stacks, ref);

  if (stack != NULL)
    return stack;

  /* The latest symbol at an address is the one that names it. */
  SlSpan span = { .start = SL_TIME_MAX, .id = ref->id, .stack = ref->stack, .origin = ref->origin };
  GArray *frames = sl_store_read_stack (self->store, &span, error);

  if (frames == NULL)
    return NULL;
  stack = g_memdup2 (&(Stack){ *ref, frames, sl_frames_fold (frames), sl_frames_get_place (frames) }, sizeof *stack);
  g_hash_table_add (self->stacks, stack);
  self->n_read_frames += frames->len + 1;
  return stack;
}

static const char *
function_at (const GArray *frames, guint index)
{
  return g_array_index (frames, SlFrame, index).function;
}

char *
sl_frames_fold (const GArray *frames)
{
  GString *text = g_string_new (NULL);

  for (guint i = frames->len; i > 0; i--)
    g_string_append (g_string_append (text, i < frames->len ? ";" : ""), function_at (frames, i - 1));
  return g_string_free (text, FALSE);
}

int
sl_frames_find_place (const GArray *frames)
{
  for (guint i = 0; i < frames->len; i++)
    if (!sl_function_is_standard (function_at (frames, i)) && !g_str_has_prefix (function_at (frames, i), "0x"))
      return (int) i;
  return (int) frames->len - 1;
}

const char *
sl_frames_get_place (const GArray *frames)
{
  return frames->len > 0 ? function_at (frames, (guint) sl_frames_find_place (frames)) : NULL;
}

/* Names */

/* The runtime says "sync" of them all. The outermost is the one that the program called. */
char *
sl_frames_name_wait (const GArray *frames, const char *reason)
{
  const char *type = NULL;

  for (guint i = 0; g_str_has_prefix (reason, "sync") && i < frames->len; i++)
    if (g_str_has_prefix (function_at (frames, i), "sync.(*"))
      type = function_at (frames, i) + strlen ("sync.(*");
    else if (type != NULL)
      break;
  return type != NULL ? g_strdup_printf ("sync.%.*s", (int) strcspn (type, ")"), type) : g_strdup (reason);
}

static char *
name_state (const SlCallsite *what, const GArray *frames)
{
  g_autofree char *wait = SL_STATES_WAITING & 1u << what->state ? sl_frames_name_wait (frames, what->reason) : NULL;

  return wait != NULL && wait[0] != '\0' ? g_strconcat (what->name, ": ", wait, NULL) : g_strdup (what->name);
}

static char *
describe (const SlCallsite *what, const Stack *stack, SlStackSource source)
{
  g_autofree char *wait =
      SL_STATES_WAITING & 1u << what->state ? sl_frames_name_wait (stack->frames, what->reason) : NULL;
  const char *place = what->state != SL_STATE_NONE ? stack->place : NULL;
  const char *name = what == &sl_path_lost || what == &sl_path_too_long ? _ (what->name)
                     : wait != NULL && wait[0] != '\0'                  ? wait
                     : what->state == SL_STATE_RUNNABLE                 ? _ ("waiting for a processor")
                     : what->state == SL_STATE_SYSCALL                  ? _ ("system call")
                                                                        : sl_key_or_none (what->name);

  return place == NULL ? g_strdup (name)
                       : g_strdup_printf (source == SL_STACK_OF_SAMPLE       ? _ ("%s in %s (by samples)")
                                          : source == SL_STACK_OF_NEXT_EVENT ? _ ("%s up to an event in %s")
                                                                             : _ ("%s in %s"),
                                          name, place);
}

/* The table */

/* Leaves out the frames between its place and its root. @folded, which may be NULL, is its text. */
static void
shorten_stack (GArray **frames, char **folded)
{
  guint n_inner = (guint) (sl_frames_find_place (*frames) + 1);

  if ((*frames)->len <= n_inner + 2)
    return;

  g_autoptr (GArray) whole = *frames;

  *frames = sl_stack_new ();
  for (guint i = 0; i < n_inner; i++)
    sl_stack_add (*frames, g_array_index (whole, SlFrame, i));
  sl_stack_add_function (*frames, "…");
  sl_stack_add (*frames, g_array_index (whole, SlFrame, whole->len - 1));
  if (folded == NULL)
    return;
  g_free (*folded);
  *folded = sl_frames_fold (*frames);
}

/* Takes @cause, and returns the one that now has its time. */
static SlCause *
add (SlCauses *self, SlCause *cause)
{
  SlCause *known = g_hash_table_lookup (self->all, cause);

  if (known == NULL && self->n_frames >= SL_MAX_FRAMES_OF_CAUSES)
    {
      shorten_stack (&cause->frames, &cause->stack);
      shorten_stack (&cause->waiter_frames, &cause->waiter);
      shorten_stack (&cause->release_frames, NULL);
      known = g_hash_table_lookup (self->all, cause);
    }
  if (known == NULL && g_hash_table_size (self->all) >= SL_MAX_CAUSES)
    {
      char **texts[] = { &cause->title, &cause->action, &cause->state, &cause->stack, &cause->waiter };

      for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
        {
          g_free (*texts[i]);
          *texts[i] = g_strdup (i < 2 ? _ ("(all further keys)") : "");
        }
      g_array_unref (cause->frames);
      cause->frames = sl_stack_new ();
      cause->class = SL_STATE_NONE;
      cause->traits = 0;
      cause->is_contended = FALSE;
      known = g_hash_table_lookup (self->all, cause);
    }
  if (known == NULL)
    {
      g_hash_table_add (self->all, cause);
      self->n_frames += cause->frames->len + cause->waiter_frames->len;
      return cause;
    }

  sl_time_add (&known->ns, cause->ns);
  known->n_steps += cause->n_steps;
  sl_cause_example_add (&known->example, &cause->example);
  sl_occurrences_merge (&known->occurrences, &cause->occurrences);
  cause_free (cause);
  return known;
}

SlCause *
sl_causes_find (SlCauses *self, const char *group, const SlStepCause *step, GError **error)
{
  if (self->n_read_frames >= MOST_READ_FRAMES)
    {
      g_hash_table_remove_all (self->stacks);
      self->n_read_frames = 0;
    }

  const Stack *own = read_stack (self, &step->stack, error);
  const Stack *waiter = own != NULL && step->wait != NULL ? read_stack (self, &step->waiter, error) : own;
  const Stack *release = waiter != NULL ? read_stack (self, &step->release, error) : NULL;

  if (release == NULL)
    return NULL;

  g_autofree char *wait = step->wait != NULL ? describe (step->wait, waiter, SL_STACK_OF_SPAN) : NULL;
  char *action = describe (step->what, own, step->source);
  SlCause cause = {
    g_strdup (group),
    wait != NULL ? g_strdup_printf (_ ("%s, held up by %s"), wait, action) : g_strdup (action),
    action,
    name_state (step->what, own->frames),
    g_strdup (step->names != NULL ? step->names : own->folded),
    g_strdup (waiter->folded),
    step->what->state,
    step->source,
    step->wait == NULL,
    g_array_ref (own->frames),
    .traits = step->what->traits,
    .is_contended = step->is_contended,
    .wait = step->is_contended
                ? sl_frames_name_wait (waiter->frames, (step->wait != NULL ? step->wait : step->what)->reason)
                : NULL,
    .waiter_frames = g_array_ref (waiter->frames),
    .release_frames = g_array_ref (release->frames),
  };

  return add (self, g_memdup2 (&cause, sizeof cause));
}

void
sl_causes_merge (SlCauses *self, SlCauses *more)
{
  g_autoptr (GPtrArray) causes = sl_causes_list (more);

  g_hash_table_steal_all (more->all);
  for (guint i = 0; i < causes->len; i++)
    add (self, causes->pdata[i]);
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  const SlCause *x = *(SlCause *const *) a, *y = *(SlCause *const *) b;

  return x->ns != y->ns ? SL_COMPARE (y->ns, x->ns) : compare_texts (x, y);
}

GPtrArray *
sl_causes_list (const SlCauses *self)
{
  GPtrArray *causes = g_ptr_array_sized_new (g_hash_table_size (self->all));
  GHashTableIter iter;
  gpointer cause;

  for (g_hash_table_iter_init (&iter, self->all); g_hash_table_iter_next (&iter, &cause, NULL);)
    g_ptr_array_add (causes, cause);
  g_ptr_array_sort (causes, compare_times);
  return causes;
}

/* Keeping */

/* A structure is written first, and its pointers tell which of its texts follow. */
static void
put_text_if_any (GString *out, const char *text)
{
  if (text != NULL)
    sl_put_text (out, text);
}

static void
read_text_if_any (SlCursor *in, char **text)
{
  if (*text != NULL)
    *text = g_strdup (sl_cursor_text (in));
}

static void
put_frames (GString *out, const GArray *frames)
{
  sl_put_varint (out, frames->len);
  for (guint i = 0; i < frames->len; i++)
    {
      const SlFrame *frame = &g_array_index (frames, SlFrame, i);

      sl_put_struct (out, frame);
      put_text_if_any (out, frame->function);
      put_text_if_any (out, frame->file);
    }
}

static GArray *
read_frames (SlCursor *in)
{
  GArray *frames = sl_stack_new ();

  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      SlFrame frame;

      sl_cursor_struct (in, &frame);
      frame.function = frame.function != NULL ? (char *) sl_cursor_text (in) : NULL;
      frame.file = frame.file != NULL ? (char *) sl_cursor_text (in) : NULL;
      sl_stack_add (frames, frame);
    }
  return frames;
}

/* Each that is not empty follows its place plus 1, up to a 0. */
static void
put_occurrences (GString *out, const SlOccurrences *occurrences)
{
  for (guint i = 0; occurrences->parts != NULL && i < SL_N_OCCURRENCES; i++)
    if (occurrences->parts[i].time.to > occurrences->parts[i].time.from)
      {
        sl_put_varint (out, i + 1);
        sl_put_struct (out, &occurrences->parts[i]);
      }
  sl_put_varint (out, 0);
}

static void
read_occurrences (SlCursor *in, SlOccurrences *occurrences)
{
  guint64 place = sl_cursor_varint (in);

  occurrences->parts = place != 0 ? g_new0 (SlCauseExample, SL_N_OCCURRENCES) : NULL;
  for (; place != 0; place = sl_cursor_varint (in))
    sl_cursor_struct (in, &occurrences->parts[place - 1]);
}

void
sl_causes_save (const SlCauses *self, GString *out)
{
  g_autoptr (GPtrArray) causes = sl_causes_list (self);

  sl_put_varint (out, causes->len);
  for (guint i = 0; i < causes->len; i++)
    {
      SlCause *cause = causes->pdata[i];

      sl_put_struct (out, cause);
      for (gsize text = 0; text < G_N_ELEMENTS (cause_texts); text++)
        put_text_if_any (out, G_STRUCT_MEMBER (char *, cause, cause_texts[text]));
      put_frames (out, cause->frames);
      put_frames (out, cause->waiter_frames);
      put_frames (out, cause->release_frames);
      put_occurrences (out, &cause->occurrences);
    }
}

void
sl_causes_restore (SlCauses *self, SlCursor *in)
{
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      SlCause *cause = sl_cursor_dup (in, sizeof *cause);

      for (gsize text = 0; text < G_N_ELEMENTS (cause_texts); text++)
        read_text_if_any (in, G_STRUCT_MEMBER_P (cause, cause_texts[text]));
      cause->frames = read_frames (in);
      cause->waiter_frames = read_frames (in);
      cause->release_frames = read_frames (in);
      read_occurrences (in, &cause->occurrences);
      g_hash_table_add (self->all, cause);
    }
}
