// SPDX-License-Identifier: GPL-2.0
/*
 * Makes synthetic events in each way that there is. Writing N to the parameter
 * "fire" records them in each way, and fails at the first answer that is wrong.
 */
#include <linux/module.h>
#include <linux/trace_events.h>

#define expect(what) ({							\
	bool __held = (what);						\
									\
	if (!__held)							\
		pr_err("synth_api: line %d: %s\n", __LINE__, #what);	\
	failed |= !__held;						\
})

#define ADDRESS(pointer) ((u64)(unsigned long)(pointer))

static bool failed;
static char buf[MAX_DYNEVENT_CMD_LEN];
static struct trace_event_file *plain, *varied;

static void fire_in_steps(u64 n)
{
	struct synth_event_trace_state state;

	expect(!synth_event_trace_start(plain, &state));
	expect(!synth_event_add_next_val(n, &state));
	expect(!synth_event_add_next_val(ADDRESS("in order"), &state));
	expect(synth_event_add_val("small", 1, &state) == -EINVAL);
	expect(!synth_event_add_next_val(0x17f, &state));
	expect(!synth_event_trace_end(&state));

	expect(!synth_event_trace_start(plain, &state));
	expect(!synth_event_add_val("text", ADDRESS("by name"), &state));
	expect(synth_event_add_next_val(1, &state) == -EINVAL);
	expect(!synth_event_add_val("n", n, &state));
	expect(!synth_event_trace_end(&state));
}

static int fire(const char *text, const struct kernel_param *param)
{
	unsigned long stack[] = { 2, (unsigned long)schedule, (unsigned long)kfree };
	u64 n, values[] = { ADDRESS("two\nlines"), 0, ADDRESS(stack), (__force u32)GFP_KERNEL };

	if (!plain || !varied || kstrtou64(text, 0, &n))
		return -EINVAL;
	expect(!synth_event_trace(plain, 3, n, ADDRESS("at once"), (u64)-3));
	expect(!synth_event_trace_array(varied, values, ARRAY_SIZE(values)));
	fire_in_steps(n);
	return failed ? -EIO : 0;
}
module_param_call(fire, fire, NULL, NULL, 0200);

static void check_refusals(void)
{
	struct synth_field_desc field = { "u8", "a" };
	struct dynevent_cmd cmd;

	expect(synth_event_create("plain", &field, 1, NULL) == -EEXIST);
	expect(synth_event_create("no-name", &field, 1, NULL) == -EINVAL);
	expect(synth_event_delete("absent") == -ENOENT);
	expect(synth_event_delete("plain") == -EBUSY);

	synth_event_cmd_init(&cmd, buf, 20);
	expect(!synth_event_gen_cmd_start(&cmd, "cut", NULL, "u8", "a"));
	expect(synth_event_add_field(&cmd, "float", "b") == -EINVAL);
	expect(synth_event_add_field(&cmd, "u8", "too_long_for_it") == -E2BIG);
	expect(synth_event_gen_cmd_end(&cmd) == -E2BIG);
}

static struct trace_event_file *hold(const char *name)
{
	struct trace_event_file *file = trace_get_event_file(NULL, "synthetic", name);

	expect(!IS_ERR(file));
	return IS_ERR(file) ? NULL : file;
}

/* "left" is not deleted, as by a careless module. */
static void synth_api_exit(void)
{
	if (plain)
		trace_put_event_file(plain);
	if (varied)
		trace_put_event_file(varied);
	expect(!synth_event_delete("plain") && !synth_event_delete("varied"));
}

static int __init synth_api_init(void)
{
	struct synth_field_desc fields[] = {
		{ "char[]", "text" }, { "char[]", "bad" }, { "long[]", "stack" }, { "gfp_t", "gfp" },
	};
	struct dynevent_cmd cmd;

	synth_event_cmd_init(&cmd, buf, sizeof(buf));
	expect(!synth_event_gen_cmd_start(&cmd, "plain", THIS_MODULE, "u64", "n"));
	expect(!synth_event_add_field_str(&cmd, "char text[16]"));
	expect(!synth_event_add_field(&cmd, "s8", "small"));
	expect(!synth_event_gen_cmd_end(&cmd));

	synth_event_cmd_init(&cmd, buf, sizeof(buf));
	expect(!synth_event_gen_cmd_array_start(&cmd, "varied", THIS_MODULE, fields, 1));
	expect(!synth_event_add_fields(&cmd, fields + 1, ARRAY_SIZE(fields) - 1));
	expect(!synth_event_gen_cmd_end(&cmd));
	expect(!synth_event_create("left", fields, 1, THIS_MODULE));

	plain = hold("plain");
	varied = hold("varied");
	check_refusals();
	if (failed)
		synth_api_exit();
	return failed ? -EINVAL : 0;
}

module_init(synth_api_init);
module_exit(synth_api_exit);
MODULE_DESCRIPTION("Selftest of the synth_event API");
MODULE_LICENSE("GPL");
