#include "formats/common/sl-format-importer.h"

/* A sorter's runs follow the size of segments, so that small traces can be made to have many. */
#define LEAST_RUN ((guint64) 4096)
#define MOST_RUN ((guint64) 8 * 1024 * 1024)

SlSorter *
sl_reading_new_sorter (const SlReading *self, gsize record_size)
{
  return sl_sorter_new (record_size, CLAMP (self->segment_file.segment_size, LEAST_RUN / 4, MOST_RUN / 4) * 4,
                        self->segment_file.folder, self->cancellable);
}
