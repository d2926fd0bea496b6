// SPDX-License-Identifier: GPL-2.0
/* The blk tracer, and the text output of its records, in the format of blkparse. */

#include "output/record_type.h"
#include "tracers/blk/blk.h"

bool blk_trace_tracer_on __read_mostly;

/* The classic layout has columns of its own. */
static void apply_classic(struct trace_array *tr, bool on)
{
	assign_bit(OPT_CONTEXT_INFO, tr->options, !on);
}

struct trace_option blk_trace_options[] = {
	[BLK_OPT_CLASSIC]	= { "blk_classic", .top_only = true, .apply = apply_classic },
	[BLK_OPT_CGROUP]	= { IS_ENABLED(CONFIG_BLK_CGROUP) ? "blk_cgroup" : NULL,
				    .top_only = true },
	[BLK_OPT_CGROUP_NAME]	= { "blk_cgname", .top_only = true },
	{}
};

/* What a line shows at its end, after the sectors if it has any. */
enum tail { TASK, ERROR, ONLY_TASK, TASK_AND_COUNT, SECOND_HALF, ORIGIN, MESSAGE };

static const struct kind {
	const char *letter, *word;
	enum tail tail;
} message = { "m", "message", MESSAGE }, steps[] = {
	[__BLK_TA_QUEUE]	= { "Q", "queue" },
	[__BLK_TA_GETRQ]	= { "G", "getrq" },
	[__BLK_TA_INSERT]	= { "I", "insert" },
	[__BLK_TA_ISSUE]	= { "D", "issue" },
	[__BLK_TA_COMPLETE]	= { "C", "complete", ERROR },
	[__BLK_TA_REQUEUE]	= { "R", "requeue", ERROR },
	[__BLK_TA_FRONTMERGE]	= { "F", "frontmerge" },
	[__BLK_TA_BACKMERGE]	= { "M", "backmerge" },
	[__BLK_TA_BOUNCE]	= { "B", "bounce" },
	[__BLK_TA_SPLIT]	= { "X", "split", SECOND_HALF },
	[__BLK_TA_REMAP]	= { "A", "remap", ORIGIN },
	[__BLK_TA_PLUG]		= { "P", "plug", ONLY_TASK },
	[__BLK_TA_UNPLUG_IO]	= { "U", "unplug_io", TASK_AND_COUNT },
	[__BLK_TA_UNPLUG_TIMER]	= { "UT", "unplug_timer", TASK_AND_COUNT },
#if TRACE_HOST_HAS_BLKTRACE2
	[__BLK_TA_ZONE_PLUG]	= { "ZP", "zone_plug" },
	[__BLK_TA_ZONE_UNPLUG]	= { "ZU", "zone_unplug" },
#endif
};

static bool in_category(const struct blk_io_trace *rec, enum blktrace_cat category)
{
	return (rec->action >> BLK_TC_SHIFT | (rec->cpu & BLK_RECORD_CATEGORIES)) & category;
}

static const struct kind *kind_of(const struct blk_io_trace *rec)
{
	u8 step = rec->action;

	if (in_category(rec, BLK_TC_NOTIFY))
		return &message;
	return step < ARRAY_SIZE(steps) && steps[step].letter ? &steps[step] : NULL;
}

static unsigned int cgroup_len(const struct blk_io_trace *rec)
{
	return rec->action & __BLK_TA_CGROUP ? sizeof(u64) : 0;
}

static void print_rwbs(struct trace_seq *s, const struct blk_io_trace *rec)
{
	static const enum blktrace_cat marks[] = { BLK_TC_FUA, BLK_TC_AHEAD, BLK_TC_SYNC, BLK_TC_META };
	char letters[8] = "", *to = letters;

	if (in_category(rec, BLK_TC_FLUSH))
		*to++ = 'F';
	*to++ = in_category(rec, BLK_TC_DISCARD) ? 'D' : in_category(rec, BLK_TC_WRITE) ? 'W' :
		rec->bytes ? 'R' : 'N';
#if TRACE_HOST_HAS_BLKTRACE2
	if (in_category(rec, BLK_TC_WRITE_ZEROES))
		*to++ = 'Z';
#endif
	for (int i = 0; i < ARRAY_SIZE(marks); i++)
		if (in_category(rec, marks[i]))
			*to++ = "FASM"[i];
	trace_seq_printf(s, "%3s ", letters);
}

static void print_details(struct text_reader *reader, const struct blk_io_trace *rec, enum tail tail)
{
	struct trace_seq *s = &reader->iter.seq;
	const void *extra = (const void *)(rec + 1) + cgroup_len(rec);
	const struct blk_io_trace_remap *remap = extra;
	unsigned int sectors = rec->bytes >> SECTOR_SHIFT;
	char comm[TEXT_COMM_SIZE];

	trace_output_comm(reader, rec->pid, comm);
	switch (tail) {
	case TASK:
		if (in_category(rec, BLK_TC_PC))
			trace_seq_printf(s, "%u ", rec->bytes);
		else if (sectors)
			trace_seq_printf(s, "%llu + %u ", rec->sector, sectors);
		fallthrough;
	case ONLY_TASK:
		trace_seq_printf(s, "[%s]", comm);
		break;
	case ERROR:
		if (!in_category(rec, BLK_TC_PC))
			trace_seq_printf(s, sectors ? "%llu + %u " : "%llu ", rec->sector, sectors);
		trace_seq_printf(s, "[%u]", rec->error);
		break;
	case TASK_AND_COUNT:
		trace_seq_printf(s, "[%s] %llu", comm, get_unaligned_be64(extra));
		break;
	case SECOND_HALF:
		trace_seq_printf(s, "%llu / %llu [%s]", rec->sector, get_unaligned_be64(extra), comm);
		break;
	case ORIGIN:
		trace_seq_printf(s, "%llu + %u <- (%u,%u) %llu", rec->sector, sectors,
				 MAJOR(be32_to_cpu(remap->device_from)),
				 MINOR(be32_to_cpu(remap->device_from)),
				 get_unaligned_be64(&remap->sector_from));
		break;
	case MESSAGE: {
		unsigned int len = rec->pdu_len - cgroup_len(rec);

		trace_seq_text(s, extra, len - (len && ((const char *)extra)[len - 1] == '\n'), true);
	}
	}
	trace_seq_putc(s, '\n');
}

static void print_cgroup(struct text_reader *reader, const struct blk_io_trace *rec)
{
	u64 id = get_unaligned((const u64 *)(rec + 1));
	struct trace_seq *s = &reader->iter.seq;
	char path[NAME_MAX + 1] = "<...>";

	if (!option_on(reader->iter.tr, &blk_trace_options[BLK_OPT_CGROUP_NAME])) {
		trace_seq_printf(s, "%x,%x ", lower_32_bits(id), upper_32_bits(id));
		return;
	}
	if (!reader->atomic)
		cgroup_path_from_kernfs_id(id, path, sizeof(path));
	trace_seq_printf(s, "%s ", path);
}

static void print_blk_record(struct text_reader *reader, bool classic)
{
	struct trace_iterator *iter = &reader->iter;
	const struct blk_io_trace *rec = (const void *)iter->ent;
	const struct kind *kind = kind_of(rec);
	struct trace_seq *s = &iter->seq;

	if (!kind) {
		trace_seq_printf(s, "Unknown action %x\n", (u8)rec->action);
		return;
	}
	trace_seq_printf(s, "%3u,%-3u ", MAJOR(rec->device), MINOR(rec->device));
	if (classic)
		trace_seq_printf(s, "%2d %5llu.%09llu %5u ", iter->cpu, iter->ts / NSEC_PER_SEC,
				 iter->ts % NSEC_PER_SEC, rec->pid);
	else if (cgroup_len(rec))
		print_cgroup(reader, rec);
	trace_seq_printf(s, "%2s ", text_option(reader, OPT_VERBOSE) ? kind->word : kind->letter);
	print_rwbs(s, rec);
	print_details(reader, rec, kind->tail);
}

/* Print the record as a relay channel holds it, so that blkparse can read trace_pipe. */
static void print_binary(struct text_reader *reader)
{
	const struct blk_io_trace *rec = (const void *)reader->iter.ent;
	struct trace_seq *s = &reader->iter.seq;
	struct blk_io_trace head = *rec;

	head.magic = BLK_IO_TRACE_MAGIC | BLK_IO_TRACE_VERSION;
	head.sequence = 0;
	head.cpu &= BLK_RECORD_CPU;
	trace_output_bin_context(reader, trace_seq_putmem);
	trace_seq_putmem(s, &head, sizeof(head));
	trace_seq_putmem(s, rec + 1, rec->pdu_len);
}

static bool is_classic(const struct text_reader *reader)
{
	return option_on(reader->iter.tr, &blk_trace_options[BLK_OPT_CLASSIC]);
}

static bool blk_line(struct text_reader *reader)
{
	if (reader->iter.ent->type != RECORD_BLK)
		return false;
	if (is_classic(reader))
		print_blk_record(reader, true);
	else if (text_option(reader, OPT_BIN))
		print_binary(reader);
	else
		return false;
	return true;
}

static void blk_header(struct text_reader *reader)
{
	if (is_classic(reader))
		trace_seq_printf(&reader->iter.seq, "%s\n#%3s%6s%6s%12s%4s%4s\n",
				 "# DEV   CPU TIMESTAMP     PID ACT FLG", "|", "|", "|", "|", "|", "|");
}

static const struct text_style blk_style = { .header = blk_header, .line = blk_line };

static void print_blk(struct trace_iterator *iter, struct trace_event *event)
{
	print_blk_record(text_reader_of(iter), false);
}

DEFINE_RECORD_TYPE(blk, RECORD_BLK, .print = print_blk);

static int blk_tracer_start(struct trace_array *tr, struct refusal *why)
{
	WRITE_ONCE(blk_trace_tracer_on, true);
	return 0;
}

static void blk_tracer_stop(struct trace_array *tr)
{
	WRITE_ONCE(blk_trace_tracer_on, false);
}

static struct tracer blk_tracer = {
	.name = "blk",
	.start = blk_tracer_start,
	.stop = blk_tracer_stop,
	.options = blk_trace_options,
	.style = &blk_style,
	.top_only = true,
};

static int __init blk_tracer_init(void)
{
	return trace_register_tracer(&blk_tracer);
}
core_initcall(blk_tracer_init);
