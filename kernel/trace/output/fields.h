/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of an event, and reading them from a record. */
#ifndef _TRACE_OUTPUT_FIELDS_H
#define _TRACE_OUTPUT_FIELDS_H

#include <linux/err.h>
#include <linux/errname.h>
#include <linux/trace_events.h>
#include <linux/unaligned.h>

/* Further values of @filter_type, which only the fields of probes have. */
enum {
	FILTER_ERRNO = 64,	/* a signed number */
	FILTER_IPV4,		/* a u32, in the host's order */
	FILTER_IPV6,		/* 16 bytes, in the network's order */
};

extern const struct trace_event_fields trace_output_common_fields[];

#define for_each_field(field, table) for (field = (table); field->type; field++)

static inline const struct trace_event_fields *event_fields(const struct trace_event_call *call)
{
	return call->class->fields(call);
}

const struct trace_event_fields *trace_output_find_field(const struct trace_event_fields *table,
							 const char *name, size_t len);
const struct trace_event_fields *trace_output_find_copy(const struct trace_event_fields *table,
							const char *argument);
void trace_output_init_field(struct trace_event_fields *field);
void trace_output_fields(struct trace_iterator *iter, const char *name,
			 const struct trace_event_fields *table);
bool trace_output_event_fields(struct trace_iterator *iter, struct trace_event *event);
bool trace_output_has_stale_str(const struct trace_event_call *call, const void *record);

/* @size is 1, 2, 4 or 8. */
static __always_inline u64 load_number(const void *at, unsigned int size)
{
	if (size == 8)
		return get_unaligned((const u64 *)at);
	if (size == 4)
		return get_unaligned((const u32 *)at);
	return size == 2 ? get_unaligned((const u16 *)at) : *(const u8 *)at;
}

/* Such as "-ENOENT", or NULL if @value is not an errno with a name. */
static inline const char *errno_name(s64 value)
{
	return value < 0 && value >= -MAX_ERRNO ? errname(value) : NULL;
}

/* The bytes of a __data_loc or __rel_loc field whose word is at @offset. */
static __always_inline const void *dynamic_bytes(const void *record, unsigned int offset,
						 bool relative, unsigned int *len)
{
	u32 word = *(const u32 *)(record + offset);

	*len = word >> 16;
	return record + (u16)word + (relative ? offset + sizeof(word) : 0);
}

#endif /* _TRACE_OUTPUT_FIELDS_H */
