/* Numbers distinct stacks. A frame is a number in the table's names, and all stacks lie end to end in one array, root
 * first: four bytes a frame, which can be walked either way. It is filled by one thread, then sealed and shared. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-string-pool.h"
#include "base/sl-vec.h"
#include "io/sl-cursor.h"

#define SL_EMPTY_STACK 0
#define SL_MAX_FRAMES (1 << 28)

typedef struct
{
  const guint32 *at;
  guint len;
} SlFrames;

/* One stack after another, read from a file whose functions have IDs. */
typedef struct
{
  SlStringPool *names;
  SlIdMap known;           /* the IDs that have come, to numbers in the names */
  SL_VEC (guint32) frames; /* such numbers, root first */
} SlFunctionNumbers;

typedef struct
{
  SlStringPool *names;
  SL_VEC (guint32) frames;
  SL_VEC (guint32) ends; /* of each stack, in the frames */

  /*< private >*/
  SlIdMap by_hash;
} SlStackTable;

SlStackTable *sl_stack_table_new (void);
SlStackTable *sl_stack_table_ref (SlStackTable *self);
void sl_stack_table_unref (SlStackTable *self);

/* Returns SL_NONE if the table would hold more than SL_MAX_FRAMES. @frames must not lie in the table. */
guint32 sl_stack_table_add (SlStackTable *self, SlFrames frames);
/* Returns SL_NONE if it is not there. */
guint32 sl_stack_table_find (const SlStackTable *self, SlFrames frames);
/* Gives back the memory that those two need. */
void sl_stack_table_seal (SlStackTable *self);

void sl_stack_table_save (const SlStackTable *self, GString *out);
/* Into a new table, which is then sealed. */
void sl_stack_table_restore (SlStackTable *self, SlCursor *in);

static inline guint
sl_stack_table_count (const SlStackTable *self)
{
  return self->ends.len;
}

/* They are borrowed until a stack is added. */
static inline SlFrames
sl_stack_table_get (const SlStackTable *self, guint32 stack)
{
  if (stack == SL_EMPTY_STACK)
    return (SlFrames){ NULL, 0 };
  return (SlFrames){ self->frames.at + self->ends.at[stack - 1], self->ends.at[stack] - self->ends.at[stack - 1] };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStackTable, sl_stack_table_unref)
