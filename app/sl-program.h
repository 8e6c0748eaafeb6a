#pragma once

/* What both programs do first: the locale, translations and the allocator. */
void sl_program_init (void);
