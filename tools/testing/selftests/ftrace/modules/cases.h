/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For a module made of test cases. Writing the name of one to the parameter
 * "run" runs it; the write fails if a check does, and dmesg says which.
 */
#ifndef _CASES_H
#define _CASES_H

#include <linux/module.h>

static bool failed;

static inline void check_same(long got, long wanted, const char *what, int line)
{
	if (got == wanted)
		return;
	pr_err("line %d: %s is %ld, not %ld\n", line, what, got, wanted);
	failed = true;
}

#define SAME(got, wanted) check_same((long)(got), (long)(wanted), #got, __LINE__)

/* The compiler must not see what it calls, nor leave the caller by a jump. */
#define CALL(function, args...) ({		\
	typeof(&function) __to = function;	\
	long __result;				\
						\
	OPTIMIZER_HIDE_VAR(__to);		\
	__result = __to(args);			\
	barrier();				\
	__result;				\
})

/* Code that is written in assembly. */
#define DECLARE_TRAMPOLINE(name) void name(void)

struct test_case {
	const char *name;
	void (*run)(void);
};

#define CASE(name) { #name, case_##name }

static inline int run_case(const char *name, const struct kernel_param *param)
{
	for (const struct test_case *one = param->arg; one->name; one++) {
		if (!sysfs_streq(name, one->name))
			continue;
		failed = false;
		one->run();
		return failed ? -EIO : 0;
	}
	return -ENOENT;
}

/* @table ends with an empty row. */
#define RUN_CASES(table) module_param_call(run, run_case, NULL, (void *)table, 0200)

#endif /* _CASES_H */
