/* Writes NetTrace files of versions 4 to 6, event by event. A tick is a nanosecond. */
#pragma once

#include <glib.h>
#include <stdio.h>

#define NET_PROCESS 77

enum
{
  NET_FLUSH_THREADS = 1,
  NET_FLUSH_METADATA = 2,
  NET_FLUSH_BOTH = 3
};

typedef struct _NetWriter NetWriter;

typedef struct
{
  guint version;
  gboolean is_plain; /* its events' headers are not compressed */
  gsize block_size;  /* 0 for the runtime's */
  FILE *file;        /* or NULL */
} NetStyle;

typedef struct
{
  const char *provider;
  guint64 id;
  const char *name;
  /* "NAME:CODE", with spaces between, or NULL. An array's code goes on with its element's: "19.9". A fixed one ends
   * with its length: "22.6*3". An object's members are in braces: "1{ x:7 y:7 }". */
  const char *fields;
  guint64 level;
  guint64 keywords;
  guint8 opcode;
} NetType;

typedef struct
{
  guint32 type;
  guint64 time;
  guint32 thread;      /* its index, and before version 6 its ID. It also captures the event */
  const char *payload; /* as for net_pack(), or NULL */
  const char *labels;  /* the same, of a whole list, in version 6 */
  guint64 activity;    /* the first bytes of the two IDs, unless there are labels */
  guint64 related_activity;
  const guint64 *stack; /* up to a 0, or NULL */
  guint32 n_lost_before;
} NetEvent;

/* Appends words, which are parted by spaces: "4:-7" is an integer of so many bytes, "v:300" a varint, "u:text" UTF-8
 * after a varint, "c:text" UTF-8 alone, and "w:text" UTF-16 with a zero. */
void net_pack (GByteArray *out, const char *words);

NetWriter *net_writer_new (const NetStyle *style);
/* Events that are still held in their threads' blocks come after a definition. */
void net_writer_define (NetWriter *self, guint32 id, const NetType *type);
/* Both do nothing before version 6. */
void net_writer_add_thread (NetWriter *self, guint32 index, guint32 process, guint32 id);
void net_writer_remove_thread (NetWriter *self, guint32 index, guint32 n_lost);
/* Each thread fills a block of its own, so blocks overlap in time. */
void net_writer_event (NetWriter *self, const NetEvent *event);
#define NET_EVENT(self, ...) net_writer_event (self, &(NetEvent){ __VA_ARGS__ })
/* Drops events of a thread, as only a later number shows. */
void net_writer_lose (NetWriter *self, guint32 thread, guint32 n_lost);
/* Writes all that is held. */
void net_writer_drain (NetWriter *self);
void net_writer_sequence_point (NetWriter *self, guint64 time, guint flushes);
/* Of version 6, with a body as for net_pack(). */
void net_writer_block (NetWriter *self, guint8 kind, const char *body);
guint64 net_writer_get_size (const NetWriter *self);
/* Frees the writer. Returns the trace, which is empty if it went to a file. */
GBytes *net_writer_finish (NetWriter *self);
