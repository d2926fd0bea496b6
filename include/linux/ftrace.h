/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Callbacks on function entry (struct ftrace_ops), and the functions that the rest of the
 * kernel must call for the tracer. Documentation/trace/ftrace-uses.rst shows how to write
 * a callback.
 */
#ifndef _LINUX_FTRACE_H
#define _LINUX_FTRACE_H

#include <linux/trace_recursion.h>
#include <linux/trace_clock.h>
#include <linux/trace_host.h>
#include <linux/jump_label.h>
#include <linux/kallsyms.h>
#include <linux/linkage.h>
#include <linux/bitops.h>
#include <linux/ptrace.h>
#include <linux/ktime.h>
#include <linux/sched.h>
#include <linux/types.h>
#include <linux/init.h>
#include <linux/fs.h>

#include <asm/ftrace.h>

struct ftrace_hash;
struct ftrace_ops;
struct ftrace_regs;
struct module;

#ifdef CONFIG_FUNCTION_TRACER

#include <linux/ftrace_regs.h>

/* A callback. @ip is the call site, and @parent_ip is the traced function's return address. */
typedef void (*ftrace_func_t)(unsigned long ip, unsigned long parent_ip,
			      struct ftrace_ops *ops, struct ftrace_regs *fregs);

/* ftrace_ops.flags. The owner sets them before registering, unless noted. */
enum {
	/* The ops is registered. ftrace sets and clears this flag. */
	FTRACE_OPS_FL_ENABLED			= BIT(0),
	/* The ops may be freed once it is unregistered. */
	FTRACE_OPS_FL_DYNAMIC			= BIT(1),
	/* The callback needs ftrace_get_regs(). */
	FTRACE_OPS_FL_SAVE_REGS			= BIT(2),
	/* As SAVE_REGS, but register the ops even if the architecture cannot save them. */
	FTRACE_OPS_FL_SAVE_REGS_IF_SUPPORTED	= BIT(3),
	/* Run the callback under a recursion guard. */
	FTRACE_OPS_FL_RECURSION			= BIT(4),
	/* The callback may change the instruction pointer. At most one such ops per site. */
	FTRACE_OPS_FL_IPMODIFY			= BIT(5),
	/* Skip the callback wherever RCU is not watching. */
	FTRACE_OPS_FL_RCU			= BIT(6),
	/* kernel.ftrace_enabled cannot be cleared while this ops is registered. */
	FTRACE_OPS_FL_PERMANENT			= BIT(7),
	/* Set by register_ftrace_direct(). */
	FTRACE_OPS_FL_DIRECT			= BIT(8),
};

/* Every trampoline saves the arguments. */
#define FTRACE_OPS_FL_SAVE_ARGS	0

/* Commands to the ->ops_func of a direct call, about sharing a site with an IPMODIFY ops. */
enum ftrace_ops_cmd {
	FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_SELF,	/* the direct call is being added */
	FTRACE_OPS_CMD_ENABLE_SHARE_IPMODIFY_PEER,	/* the IPMODIFY ops is being added */
	FTRACE_OPS_CMD_DISABLE_SHARE_IPMODIFY_PEER,	/* the IPMODIFY ops was removed */
};

typedef int (*ftrace_ops_func_t)(TRACE_OPS_FUNC_PARAMS(struct ftrace_ops *ops, unsigned long ip,
						       enum ftrace_ops_cmd cmd));

/**
 * struct ftrace_ops - a callback on function entry; unused members must be zero
 * @func: the callback
 * @private: for the owner's use
 * @fast_entry: internal: a trampoline that does the work of @func by itself
 * @fast_data: internal: what that trampoline is given
 * @flags: FTRACE_OPS_FL_*
 * @ops_func: for a direct call, handles enum ftrace_ops_cmd
 * @direct_call: the target of a direct call
 * @trampoline: the start of the trampoline, in an ops from ftrace_ops_trampoline()
 * @filters: internal: the functions that are traced, or NULL for all
 * @cb: internal: the state of the ops while it is registered
 */
struct ftrace_ops {
	ftrace_func_t		func;
	void			*private;
	void			(*fast_entry)(void);
	void			*fast_data;
	unsigned long		flags;
	ftrace_ops_func_t	ops_func;
	unsigned long		direct_call;
	unsigned long		trampoline;
	struct ftrace_filters	*filters;
	struct ftrace_callback	*cb;
};

int register_ftrace_function(struct ftrace_ops *ops);
int unregister_ftrace_function(struct ftrace_ops *ops);

int ftrace_set_filter(struct ftrace_ops *ops, unsigned char *buf, int len, int reset);
int ftrace_set_notrace(struct ftrace_ops *ops, unsigned char *buf, int len, int reset);
int ftrace_set_filter_ip(struct ftrace_ops *ops, unsigned long ip, int remove, int reset);
int ftrace_set_filter_ips(struct ftrace_ops *ops, unsigned long *ips, unsigned int cnt,
			  int remove, int reset);
void ftrace_free_filter(struct ftrace_ops *ops);

/* The global filters are set_ftrace_filter and set_ftrace_notrace of the top-level instance. */
void ftrace_set_global_filter(unsigned char *buf, int len, int reset);
void ftrace_set_global_notrace(unsigned char *buf, int len, int reset);
void ftrace_ops_set_global_filter(struct ftrace_ops *ops);

/* Return: all registers, or NULL if no ops on this site asked for them to be saved. */
static __always_inline struct pt_regs *ftrace_get_regs(struct ftrace_regs *fregs)
{
	return fregs ? arch_ftrace_get_regs(fregs) : NULL;
}

#define ftrace_regs_has_args(fregs)	true

/* A callback that does nothing. */
void ftrace_stub(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
		 struct ftrace_regs *fregs);

/* Call sites. */
unsigned long ftrace_location(unsigned long ip);
unsigned long ftrace_location_range(unsigned long start, unsigned long end);
int ftrace_text_reserved(const void *start, const void *end);
int ftrace_lookup_symbols(const char **sorted_syms, size_t cnt, unsigned long *addrs);

/* Trampolines, for unwinders and kallsyms. */
void ftrace_caller(void);
void ftrace_regs_caller(void);
struct ftrace_ops *ftrace_ops_trampoline(unsigned long addr);
bool is_ftrace_trampoline(unsigned long addr);
int ftrace_mod_get_kallsym(unsigned int symnum, unsigned long *value, char *type, char *name,
			   char *module_name, int *exported);

#ifndef FTRACE_ADDR
#define FTRACE_ADDR		((unsigned long)ftrace_caller)
#endif

/* Called as the text of the kernel and of modules is set up and freed. */
void ftrace_init(void);
void ftrace_free_init_mem(void);
void ftrace_module_init(struct module *mod);
void ftrace_module_enable(struct module *mod);
void ftrace_free_mem(struct module *mod, void *start, void *end);
void ftrace_release_mod(struct module *mod);

#ifdef CC_USING_PATCHABLE_FUNCTION_ENTRY
#define FTRACE_CALLSITE_SECTION	"__patchable_function_entries"
#else
#define FTRACE_CALLSITE_SECTION	"__mcount_loc"
#endif

/* Shut ftrace down until reboot. Safe in any context. */
void ftrace_kill(void);

/* kernel.ftrace_enabled */
extern int ftrace_enabled;

/* kexec clears ftrace_enabled around its jump. No text is patched. */
static inline int __ftrace_enabled_save(void)
{
	return xchg(&ftrace_enabled, 0);
}

static inline void __ftrace_enabled_restore(int enabled)
{
	WRITE_ONCE(ftrace_enabled, enabled);
}

#else /* !CONFIG_FUNCTION_TRACER */

/* Macros, since their callers' ftrace_ops are compiled out too. */
#define register_ftrace_function(ops)				({ 0; })
#define unregister_ftrace_function(ops)				({ 0; })
#define ftrace_set_filter(ops, buf, len, reset)			({ -ENODEV; })
#define ftrace_set_notrace(ops, buf, len, reset)		({ -ENODEV; })
#define ftrace_set_filter_ip(ops, ip, remove, reset)		({ -ENODEV; })
#define ftrace_set_filter_ips(ops, ips, cnt, remove, reset)	({ -ENODEV; })
#define ftrace_free_filter(ops)					do { } while (0)
#define ftrace_ops_set_global_filter(ops)			do { } while (0)

static inline unsigned long ftrace_location(unsigned long ip) { return 0; }
static inline int ftrace_text_reserved(const void *start, const void *end) { return 0; }
static inline bool is_ftrace_trampoline(unsigned long addr) { return false; }
static inline void ftrace_init(void) { }
static inline void ftrace_free_init_mem(void) { }
static inline void ftrace_module_init(struct module *mod) { }
static inline void ftrace_module_enable(struct module *mod) { }
static inline void ftrace_free_mem(struct module *mod, void *start, void *end) { }
static inline void ftrace_release_mod(struct module *mod) { }
static inline void ftrace_kill(void) { }
static inline int __ftrace_enabled_save(void) { return 0; }
static inline void __ftrace_enabled_restore(int enabled) { }

static inline int ftrace_lookup_symbols(const char **sorted_syms, size_t cnt, unsigned long *addrs)
{
	return -EOPNOTSUPP;
}

static inline int ftrace_mod_get_kallsym(unsigned int symnum, unsigned long *value, char *type,
					 char *name, char *module_name, int *exported)
{
	return -ERANGE;
}

#endif /* CONFIG_FUNCTION_TRACER */

/* Looks up the name of a module's init function after the init text has been freed. */
#if defined(CONFIG_FUNCTION_TRACER) && defined(CONFIG_MODULES)
int ftrace_mod_address_lookup(unsigned long addr, unsigned long *size, unsigned long *off,
			      char **modname, const unsigned char **modbuildid, char *sym);
#else
static inline int ftrace_mod_address_lookup(unsigned long addr, unsigned long *size,
					    unsigned long *off, char **modname,
					    const unsigned char **modbuildid, char *sym)
{
	return 0;
}
#endif

/* Direct calls: a site calls the owner's own trampoline at @addr. */
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
int register_ftrace_direct(struct ftrace_ops *ops, unsigned long addr);
int unregister_ftrace_direct(struct ftrace_ops *ops, unsigned long addr, bool free_filters);
int modify_ftrace_direct(struct ftrace_ops *ops, unsigned long addr);
int modify_ftrace_direct_nolock(struct ftrace_ops *ops, unsigned long addr);
void ftrace_stub_direct_tramp(void);
#else
static inline int register_ftrace_direct(struct ftrace_ops *ops, unsigned long addr)
{
	return -ENODEV;
}

static inline int unregister_ftrace_direct(struct ftrace_ops *ops, unsigned long addr,
					   bool free_filters)
{
	return -ENODEV;
}

#define modify_ftrace_direct(ops, addr)		register_ftrace_direct(ops, addr)
#define modify_ftrace_direct_nolock(ops, addr)	register_ftrace_direct(ops, addr)
#endif

/* A direct call whose address has its top bit cleared is entered by a jump, with no return address. */
#define FTRACE_JMP_BIT		(IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_JMP) ? BIT(BITS_PER_LONG - 1) : 0)
#define ftrace_is_jmp(addr)	(!!(~(addr) & FTRACE_JMP_BIT))
#define ftrace_jmp_set(addr)	((addr) & ~FTRACE_JMP_BIT)
#define ftrace_jmp_get(addr)	((addr) | FTRACE_JMP_BIT)

/* Direct calls with a trampoline for each site, which BPF uses. */
struct ftrace_func_entry {
	struct hlist_node hlist;
	unsigned long ip, direct;
};

#ifdef CONFIG_HAVE_SINGLE_FTRACE_DIRECT_OPS
#define FTRACE_HASH_DEFAULT_BITS 10

struct ftrace_hash *alloc_ftrace_hash(int bits);
void free_ftrace_hash(struct ftrace_hash *hash);
void add_ftrace_hash_entry(struct ftrace_hash *hash, struct ftrace_func_entry *entry);
struct ftrace_func_entry *add_ftrace_hash_entry_direct(struct ftrace_hash *hash, unsigned long ip,
						       unsigned long direct);
struct ftrace_func_entry *ftrace_lookup_ip(struct ftrace_hash *hash, unsigned long ip);
unsigned long ftrace_hash_count(struct ftrace_hash *hash);
void ftrace_hash_remove(struct ftrace_hash *hash);

int update_ftrace_direct_add(struct ftrace_ops *ops, struct ftrace_hash *hash);
int update_ftrace_direct_del(struct ftrace_ops *ops, struct ftrace_hash *hash);
int update_ftrace_direct_mod(struct ftrace_ops *ops, struct ftrace_hash *hash, bool lock);
#endif

/* CALLER_ADDRn is the return address n frames up, or 0 if it cannot be found cheaply. */
#ifndef ftrace_return_address
#ifdef CONFIG_FRAME_POINTER
#define ftrace_return_address(n)	__builtin_return_address(n)
#else
#define ftrace_return_address(n)	0UL
#endif
#endif

#define CALLER_ADDR0	((unsigned long)__builtin_return_address(0))
#define CALLER_ADDR1	((unsigned long)ftrace_return_address(1))
#define CALLER_ADDR2	((unsigned long)ftrace_return_address(2))
#define CALLER_ADDR3	((unsigned long)ftrace_return_address(3))
#define CALLER_ADDR4	((unsigned long)ftrace_return_address(4))
#define CALLER_ADDR5	((unsigned long)ftrace_return_address(5))
#define CALLER_ADDR6	((unsigned long)ftrace_return_address(6))

/* The nearest of the last three callers that is not itself a locking function. */
static __always_inline unsigned long get_lock_parent_ip(void)
{
	if (!in_lock_functions(CALLER_ADDR0))
		return CALLER_ADDR0;
	return in_lock_functions(CALLER_ADDR1) ? CALLER_ADDR2 : CALLER_ADDR1;
}

#ifdef CONFIG_TRACING

/* The maximum size of a tracer's name, and the size of ftrace_dump_on_oops. */
#define MAX_TRACER_SIZE	100

void early_trace_init(void);
void trace_init(void);
void disable_trace_on_warning(void);
int ftrace_dump_on_oops_enabled(void);

#else /* !CONFIG_TRACING */

static inline void early_trace_init(void) { }
static inline void trace_init(void) { }
static inline void disable_trace_on_warning(void) { }

#endif /* CONFIG_TRACING */

#ifdef CONFIG_TRACE_PREEMPT_TOGGLE
void trace_preempt_on(unsigned long ip, unsigned long parent_ip);
void trace_preempt_off(unsigned long ip, unsigned long parent_ip);
#else
/* Macros, so that the callers' walk up the stack is compiled out as well. */
#define trace_preempt_on(ip, parent_ip)		do { } while (0)
#define trace_preempt_off(ip, parent_ip)	do { } while (0)
#endif

unsigned long arch_syscall_addr(int nr);

#include <linux/ftrace_graph.h>

#endif /* _LINUX_FTRACE_H */
