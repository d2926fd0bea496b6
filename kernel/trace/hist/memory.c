// SPDX-License-Identifier: GPL-2.0
/* Allocation for a compiled command: of memory, of words in the frame, and of words in an entry. */
#include <linux/slab.h>

#include "hist/internal.h"

struct hist_memory {
	struct hist_memory *next;
	u64 data[];
};

void *hist_alloc(struct hist_parser *p, size_t size)
{
	struct hist_memory *chunk = kvzalloc(size_add(sizeof(*chunk), size), GFP_KERNEL);

	if (!chunk) {
		p->out_of_memory = true;
		return NULL;
	}
	chunk->next = p->hist->memory;
	p->hist->memory = chunk;
	return chunk->data;
}

char *hist_sprintf(struct hist_parser *p, const char *fmt, ...)
{
	static char empty[1];
	va_list args;
	size_t size;
	char *text;

	va_start(args, fmt);
	size = vsnprintf(NULL, 0, fmt, args) + 1;
	va_end(args);
	text = hist_alloc(p, size);
	if (!text)
		return empty;
	va_start(args, fmt);
	vsnprintf(text, size, fmt, args);
	va_end(args);
	return text;
}

void hist_free_memory(struct hist *hist)
{
	while (hist->memory) {
		struct hist_memory *chunk = hist->memory;

		hist->memory = chunk->next;
		kvfree(chunk);
	}
}

/* Returns the index of the first word, or a negative errno. */
int hist_frame_alloc(struct hist_parser *p, unsigned int words)
{
	unsigned int at = p->hist->frame_words;

	if (at + words > MAX_HIST_FRAME)
		return hist_refuse(p, "", -EINVAL, "'hist' needs more than %zu bytes of working space per event",
				   MAX_HIST_FRAME * sizeof(u64));
	p->hist->frame_words += words;
	return at;
}

unsigned int hist_entry_alloc(struct hist *hist, unsigned int words)
{
	hist->entry_words += words;
	return hist->entry_words - words;
}

static unsigned int max_words(struct hist_type type)
{
	if (type.kind == HIST_STACK)
		return STACK_WORDS(MAX_HIST_STACK);
	if (type.kind == HIST_STRING)
		return min(type.size, MAX_HIST_TEXT - 1) / sizeof(u64) + 1;
	return 1;
}

struct hist_step *hist_add_step(struct hist_parser *p, enum hist_op op, struct hist_type type)
{
	struct hist_step *step = &p->hist->steps[p->hist->nr_steps];
	int at = hist_frame_alloc(p, max_words(type));

	if (at < 0)
		return ERR_PTR(at);
	if (WARN_ON_ONCE(p->hist->nr_steps == p->max_steps))
		return ERR_PTR(-EINVAL);
	p->hist->nr_steps++;
	/*
	 * Copy the name: its event may be removed while another histogram still refers to
	 * this one.
	 */
	type.name = hist_sprintf(p, "%s", type.name);
	*step = (struct hist_step){ .op = op, .type = type, .at = at, .words = max_words(type) };
	return step;
}
