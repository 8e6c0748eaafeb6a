/* The same as answers.h, for traces that are text. */

#pragma once

#include "analysis/boot/sl-boot.h"
#include "support/answers.h"

/* Saves @texts as file-0, file-1 and so on, and opens them as one trace. @options may be NULL. */
SlStore *open_texts (const char *const *texts, const SlStoreOptions *options, GError **error);
SlStore *open_text (const char *text);

/* "STACK SELF" for each stack of the boot path, by stack, with " | " between. */
char *tell_folded (SlStore *store);
#define assert_folded(store, expected) assert_told (tell_folded (store), expected)

/* It looks for @words in the message. */
void assert_refused (const char *text, SlError code, const char *words);
