/* A typed, growing array whose append is inlined. GArray costs a call and a memcpy for each element, which is too
 * much in loops that run once for each event. A zeroed vector is empty. */

#pragma once

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define SL_VEC(Type)                                                                                                   \
  struct                                                                                                               \
  {                                                                                                                    \
    Type *at;                                                                                                          \
    guint len;                                                                                                         \
    guint capacity;                                                                                                    \
  }

static inline gpointer
sl_vec_grow (gpointer elements, guint *capacity, gsize wanted, gsize element_size)
{
  if (wanted > G_MAXINT)
    g_error ("A vector cannot hold %" G_GSIZE_FORMAT " elements", wanted);
  *capacity = MAX ((guint) wanted, *capacity + *capacity / 2 + 4);
  return g_realloc_n (elements, *capacity, element_size);
}

/* For a large array that is read before it is written. Each page that calloc() left untouched would fault twice. */
static inline gpointer
sl_new_zeroed (gsize n_elements, gsize element_size)
{
  return memset (g_malloc_n (n_elements, element_size), 0, n_elements * element_size);
}

#define sl_vec_reserve(vec, wanted)                                                                                    \
  (G_UNLIKELY ((wanted) > (vec)->capacity)                                                                             \
       ? (void) ((vec)->at = sl_vec_grow ((vec)->at, &(vec)->capacity, (wanted), sizeof *(vec)->at))                   \
       : (void) 0)

/* Makes room for one more element and returns it, uninitialised. Pointers to the others become invalid. */
#define sl_vec_push(vec) (sl_vec_reserve (vec, (gsize) (vec)->len + 1), &(vec)->at[(vec)->len++])

/* Lengthens the vector to at least @length, with zeroed elements. */
#define sl_vec_extend(vec, length)                                                                                     \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    guint sl_length = (length);                                                                                        \
    if (sl_length > (vec)->len)                                                                                        \
      {                                                                                                                \
        sl_vec_reserve (vec, sl_length);                                                                               \
        memset ((vec)->at + (vec)->len, 0, (sl_length - (vec)->len) * sizeof *(vec)->at);                              \
        (vec)->len = sl_length;                                                                                        \
      }                                                                                                                \
  }                                                                                                                    \
  G_STMT_END

#define sl_vec_last(vec) (&(vec)->at[(vec)->len - 1])
#define sl_vec_bytes(vec) ((gsize) (vec)->capacity * sizeof *(vec)->at)
#define sl_vec_sort(vec, compare)                                                                                      \
  ((vec)->len > 1 ? qsort ((vec)->at, (vec)->len, sizeof *(vec)->at, compare) : (void) 0)
#define sl_vec_trim(vec) ((vec)->at = g_realloc_n ((vec)->at, (vec)->capacity = (vec)->len, sizeof *(vec)->at))
#define sl_vec_clear(vec) (g_free ((vec)->at), (vec)->at = NULL, (vec)->len = (vec)->capacity = 0)

/* The body must not add to the vector. */
#define SL_VEC_FOREACH(element, vec)                                                                                   \
  for (__typeof__ (*(vec)->at) *(element) = (vec)->at; (vec)->len > 0 && (element) < (vec)->at + (vec)->len;           \
       (element)++)

/* -1, 0 or 1, for qsort(). */
#define SL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
