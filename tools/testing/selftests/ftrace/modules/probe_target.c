// SPDX-License-Identifier: GPL-2.0
/*
 * Functions to probe, whose parameters and results are known. Loading calls
 * probe_target_call() once, with the number 0. Parameters that can be written:
 *
 *	call=N		call it with N
 *	nest=N		call probe_target_nest() N deep
 *	sleepers=N	have N tasks all asleep in it, 100 deep, and then return
 *	namesake=N	call this module's check_kill_permission()
 *	api=1, api=0	make and remove two events by the kprobe_event_*() calls
 */
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/trace_events.h>

#define SLEEPER_DEPTH 100

struct probe_sample {
	u64 wide;			/* at 0 */
	struct probe_sample *next;	/* 8 */
	const char *label;		/* 16 */
	const char *words[3];		/* 24 */
	void *code;			/* 48 */
	s16 small[4];			/* 56 */
	char name[8];			/* 64 */
	unsigned int low : 3, high : 7;	/* 72 */
};

static int probe_target_nest(int depth, struct completion *gate);

static struct probe_sample second = { .wide = 2, .label = "second", .name = "two" };

static struct probe_sample probe_target_sample = {
	.wide = 0x8877665544332211, .next = &second, .label = "first",
	.words = { "one\nline", NULL, "" }, .code = probe_target_nest, .small = { 1, -2, 3, -4 },
	.name = "inline", .low = 5, .high = 99,
};

/* Or the compiler would call a copy of it that suits the caller. */
#define as_it_is(function) ({ typeof(&function) __f = function; OPTIMIZER_HIDE_VAR(__f); __f; })

static long probe_target_call(long number, struct probe_sample *sample, const char *text, int minus,
			      u8 fifth, long sixth, long seventh, long eighth, long ninth)
{
	return -number;
}

static DECLARE_COMPLETION(asleep);
static DECLARE_COMPLETION(done);

static int probe_target_nest(int depth, struct completion *gate)
{
	if (depth > 1) {
		as_it_is(probe_target_nest)(depth - 1, gate);
	} else if (gate) {
		complete(&asleep);
		wait_for_completion(gate);
	}
	barrier();
	return depth;
}

static int call(int number)
{
	as_it_is(probe_target_call)(number, &probe_target_sample, "text", -100, 5, 6, 7, 8, 9);
	return 0;
}

static int nest(int depth)
{
	as_it_is(probe_target_nest)(min(depth, SLEEPER_DEPTH), NULL);
	return 0;
}

/* The kernel has a function of this name too. */
static int check_kill_permission(int number)
{
	return 0;
}

static int sleeper(void *gate)
{
	as_it_is(probe_target_nest)(SLEEPER_DEPTH, gate);
	kthread_complete_and_exit(&done, 0);
}

static int sleepers(int wanted)
{
	DECLARE_COMPLETION_ONSTACK(gate);
	int started = 0;

	for (; started < wanted && !IS_ERR(kthread_run(sleeper, &gate, "sleeper")); started++)
		wait_for_completion(&asleep);
	complete_all(&gate);
	for (int i = 0; i < started; i++)
		wait_for_completion(&done);
	return started == wanted ? 0 : -ENOMEM;
}

#ifdef CONFIG_KPROBE_EVENTS
static int api(int make)
{
	static char buf[MAX_DYNEVENT_CMD_LEN];
	struct dynevent_cmd cmd;
	int err;

	if (!make)
		return kprobe_event_delete("api_in") ?: kprobe_event_delete("api_out");

	kprobe_event_cmd_init(&cmd, buf, 16);
	if (kprobe_event_gen_cmd_start(&cmd, "too_long", "probe_target_call") != -E2BIG ||
	    kprobe_event_gen_cmd_end(&cmd) != -E2BIG)
		return -EPROTO;

	kprobe_event_cmd_init(&cmd, buf, sizeof(buf));
	err = kprobe_event_gen_cmd_start(&cmd, "api_in", "probe_target_call", "n=$arg1:u8") ?:
	      kprobe_event_add_fields(&cmd, "t=+0($arg3):string", "m=$arg4:s32") ?:
	      kprobe_event_gen_cmd_end(&cmd);
	if (err)
		return err;
	kprobe_event_cmd_init(&cmd, buf, sizeof(buf));
	return kretprobe_event_gen_cmd_start(&cmd, "api_out", "probe_target_call") ?:
	       kprobe_event_add_field(&cmd, "r=$retval:s8") ?: kretprobe_event_gen_cmd_end(&cmd);
}
#else
static int api(int make)
{
	return -EOPNOTSUPP;
}
#endif

static int act(const char *text, const struct kernel_param *param)
{
	int (*action)(int number) = param->arg;
	int number;

	return kstrtoint(text, 0, &number) ?: action(number);
}

static const struct kernel_param_ops action_ops = { .set = act };
module_param_cb(call, &action_ops, call, 0200);
module_param_cb(nest, &action_ops, nest, 0200);
module_param_cb(sleepers, &action_ops, sleepers, 0200);
module_param_cb(namesake, &action_ops, check_kill_permission, 0200);
module_param_cb(api, &action_ops, api, 0200);

static int __init probe_target_init(void)
{
	return call(0);
}
module_init(probe_target_init);

static void __exit probe_target_exit(void)
{
}
module_exit(probe_target_exit);

MODULE_DESCRIPTION("Functions with known parameters, for probes");
MODULE_LICENSE("GPL");
